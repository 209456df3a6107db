"""The trials' command line."""

import click

from benchmarks.trials import footprint, judging, kills, load, neighbours, outages, size
from benchmarks.trials.installation import SET_UPS

TRIALS = {
    "load": load.voting,
    "judging": judging.dealing,
    "kills": kills.seeded,
    "points": kills.at_points,
    "outages": outages.each,
    "growth": size.growth,
    "neighbours": neighbours.each,
    "footprint": footprint.memory,
}


@click.command()
@click.argument("name", type=click.Choice(list(TRIALS)))
@click.option(
    "--on", type=click.Choice(SET_UPS), multiple=True, default=SET_UPS, help="One set-up."
)
def main(name: str, on: tuple[str, ...]) -> None:
    """Run a trial on each set-up, and print a Markdown table. A broken promise ends it."""
    for set_up in on:
        click.echo(f"\nOn {set_up}:\n")
        TRIALS[name](set_up)


if __name__ == "__main__":
    main()
