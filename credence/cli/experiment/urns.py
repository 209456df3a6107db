"""`credence experiment urns`: what repeated comparisons learn."""

from pathlib import Path

import click
import numpy as np
from rich.console import Console

from credence.cli.experiment.output import plot_option, print_table, save, seed_option
from rules import InputError
from rules.tournaments.games import CYCLES


@click.command()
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
@seed_option
@plot_option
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
    print_table(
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
        print_table(
            f"Finding the best option in {TARGET:.0%} of {polls:,} polls, with φ = {phi}",
            ["Options", "Method", "Comparisons", f"Right after {comparisons:,}"],
            (
                [str(c.options), c.method, _rounded(c.needed, comparisons), f"{c.right[-1]:.0%}"]
                for c in polled
            ),
        )
    if plot:
        from rules.experiments import plots

        save(plots.urns([own[0] for own in found], polled), plot)


def _rounded(needed: int | None, most: int) -> str:
    return f"over {most:,}" if needed is None else f"{float(f'{needed:.2g}'):,.0f}"
