"""Runs each interface at each size, and prints the one table."""

import tempfile
from dataclasses import replace
from pathlib import Path

import click

from benchmarks.features import api, command, library, pages
from benchmarks.features.inputs import LARGE, SMALL, Inputs
from benchmarks.features.rows import Row, Stopwatch
from benchmarks.measuring import heading, row
from benchmarks.trials.installation import SQLITE, installed
from rules import warming

INTERFACES = {"Library": library.use, "Command": command.use, "API": api.use, "Page": pages.use}


@click.command()
@click.option("--seed", default=1, help="Makes other ballots.")
@click.option("--only", type=click.Choice(list(INTERFACES)), multiple=True, default=INTERFACES)
def main(seed: int, only: tuple[str, ...]) -> None:
    """Time every feature once, on a small input and on a large one, after a practice run."""
    warming.compile_all()
    sizes = (replace(SMALL, ballots=20), SMALL, LARGE)
    watches = {name: [Stopwatch() for _ in sizes] for name in only}
    with (
        installed(SQLITE) as site,
        tempfile.TemporaryDirectory() as scratch,
    ):
        for turn, size in enumerate(sizes):
            inputs = Inputs(size, seed + turn, Path(scratch, str(turn)))
            for name in only:
                site.settle()
                INTERFACES[name](site, inputs, watches[name][turn])
    heading("Seconds, small / large", *only)
    for feature in Row:
        row(feature, *(_cell(feature, watches[name][1:]) for name in only))


def _cell(feature: Row, watches: list[Stopwatch]) -> str:
    times = [watch.seconds[feature] for watch in watches if feature in watch.seconds]
    return " / ".join(
        f"{max(float(f'{seconds:.2g}'), 0.001):.3f}".rstrip("0").rstrip(".") for seconds in times
    )


if __name__ == "__main__":
    main()
