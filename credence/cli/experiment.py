"""`credence experiment`: the papers' experiments. Each imports what it needs only when it runs."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click
import numpy as np
from rich import box
from rich.console import Console
from rich.table import Table

from rules import RULES, InputError
from rules.tournaments.games import CYCLES

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FORMATS = (".png", ".svg", ".pdf")


def _figure_file(context: click.Context, option: click.Parameter, file: Path | None) -> Path | None:
    """Refuse a name that cannot be written before the work, and not after it."""
    if file and file.suffix.lower() not in _FORMATS:
        raise click.BadParameter(f"The name must end in one of {', '.join(_FORMATS)}.")
    if file and not file.parent.is_dir():
        raise click.BadParameter(f"There is no folder {click.format_filename(file.parent)}.")
    return file


_plot = click.option(
    "--plot",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    callback=_figure_file,
    help="Also draw a figure, as PNG, SVG or PDF.",
)
_seed = click.option("--seed", type=click.IntRange(0), default=0, help="For the draws.")


@click.group(context_settings={"show_default": True})
def experiment() -> None:
    """Run an experiment, and print its table."""


@experiment.command()
@click.option(
    "--profiles",
    type=click.IntRange(1),
    default=1_500,
    help="Profiles for each φ and number of ballots, under Condorcet's model.",
)
@click.option(
    "--mallows-profiles", type=click.IntRange(1), default=10_000, help="The same under Mallows'."
)
@_seed
@_plot
def asymptotics(profiles: int, mallows_profiles: int, seed: int, plot: Path | None) -> None:
    """How often the rules disagree as ballots grow."""
    from rules.experiments.asymptotics import PAIRS, PHIS, disagreements

    with Console(stderr=True).status("Counting profiles"):
        circle = list(disagreements("Condorcet", range(100, 2001, 100), profiles, seed))
        circle += disagreements("Condorcet", [10_000, 100_000], profiles, seed)
        mallows = list(disagreements("Mallows", [100, 2000], mallows_profiles, seed))
    symbols = [f"{RULES[a].symbol} ≠\n{RULES[b].symbol}" for a, b in PAIRS]
    for rows, digits in ((circle, 1), (mallows, 2)):
        by_size: dict[int, list[str]] = {}
        for pair in range(len(PAIRS)):
            for row in rows:
                share = f"{100 * row.differ[pair] / row.profiles:.{digits}f}"
                by_size.setdefault(row.ballots, []).append(share)
        _print(
            f"{rows[0].model} data: % of {rows[0].profiles:,} profiles with different winners",
            ["Ballots", *(f"{symbol}\nφ {phi}" for symbol in symbols for phi in PHIS)],
            ([f"{ballots:,}", *shares] for ballots, shares in by_size.items()),
        )
    if plot:
        from rules.experiments import plots

        _save(plots.asymptotics([row for row in circle if row.ballots <= 2000]), plot)


@experiment.command()
@click.option("--cycle", type=click.Choice(list(CYCLES)), default="three", help="The game to play.")
@click.option("--steps", type=click.IntRange(1), default=10**6, help="Steps of each run.")
@click.option("--runs", type=click.IntRange(1), default=101, help="Runs of each urn.")
@click.option(
    "--polls", type=click.IntRange(0), default=400, help="Polls of 10 and 50 options. 0 skips them."
)
@click.option(
    "--comparisons", type=click.IntRange(1, 10**8), default=2**17, help="The length of a poll."
)
@click.option(
    "--phi",
    type=click.FloatRange(0.001, 0.999),
    default=0.5,
    help="How noisy the polls' voters are.",
)
@_seed
@_plot
def urns(
    cycle: str,
    steps: int,
    runs: int,
    polls: int,
    comparisons: int,
    phi: float,
    seed: int,
    plot: Path | None,
) -> None:
    """Whether urns learn the optimal lottery, and how soon they find the best option."""
    from rules.experiments.polling import TARGET, curves
    from rules.tournaments.urns import URNS, run

    game = CYCLES[cycle].game
    try:
        with Console(stderr=True).status("Running the urns"):
            found = [[run(game, urn, steps, seed=seed + i) for i in range(runs)] for urn in URNS]
    except InputError as error:
        raise click.UsageError(str(error)) from None
    stops = found[0][0].steps
    marks = [10**power for power in range(1, 9) if 10**power < steps] + [steps]
    distances = np.median([[one.distance for one in own] for own in found], axis=1)
    _print(
        f"{CYCLES[cycle].title}: largest gap from the optimal strategy, median of {runs:,} runs",
        ["Steps", *URNS],
        (
            [f"{stops[at]:,}", *(f"{gap:.3f}" for gap in distances[:, at])]
            for at in np.searchsorted(stops, marks)
        ),
    )
    with Console(stderr=True).status("Polling"):
        polled = [c for m in (10, 50) if polls for c in curves(m, phi, polls, comparisons, seed)]
    if polled:
        _print(
            f"Finding the best option in {TARGET:.0%} of {polls:,} polls, with φ = {phi}",
            ["Options", "Method", "Comparisons", f"Right after {comparisons:,}"],
            (
                [str(c.options), c.method, _rounded(c.needed, comparisons), f"{c.right[-1]:.0%}"]
                for c in polled
            ),
        )
    if plot:
        from rules.experiments import plots

        _save(plots.urns([own[0] for own in found], polled), plot)


def _rounded(needed: int | None, most: int) -> str:
    return f"over {most:,}" if needed is None else f"{float(f'{needed:.2g}'):,.0f}"


def _print(title: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, padding=0)
    for heading in headings:
        table.add_column(heading, justify="left" if heading == "Method" else "right")
    for row in rows:
        table.add_row(*row)
    Console(highlight=False).print(title, table)


def _save(figure: "Figure", file: Path) -> None:
    try:
        figure.savefig(file)
    except OSError as error:
        raise click.FileError(click.format_filename(file), error.strerror) from None
