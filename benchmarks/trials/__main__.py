"""The trials' command line."""

from collections.abc import Callable

import click

from benchmarks.trials import footprint, judging, kills, load, neighbours, outages, size, waits
from benchmarks.trials.installation import SET_UPS

TRIALS: dict[str, Callable[[str], None]] = {
    "load": load.voting,
    "judging": judging.dealing,
    "kills": kills.seeded,
    "points": kills.at_points,
    "outages": outages.each,
    "growth": size.growth,
    "neighbours": neighbours.each,
    "footprint": footprint.memory,
    "waits": waits.after_the_close,
}


@click.command()
@click.argument("name", type=click.Choice(list(TRIALS)))
@click.option(
    "--on", type=click.Choice(SET_UPS), multiple=True, default=SET_UPS, help="One set-up."
)
@click.option(
    "--voters",
    type=click.IntRange(load.FEWEST_VOTERS),
    help=f"Of `load`.  [default: {load.VOTERS:,}]",
)
def main(name: str, on: tuple[str, ...], voters: int | None) -> None:
    """Run a trial on each set-up, and print a Markdown table. A broken promise ends it."""
    if voters and name != "load":
        raise click.UsageError("Only `load` takes --voters.")
    for set_up in on:
        click.echo(f"\nOn {set_up}:\n")
        if voters:
            load.voting(set_up, voters)
        else:
            TRIALS[name](set_up)


if __name__ == "__main__":
    main()
