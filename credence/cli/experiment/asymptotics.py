"""`credence experiment asymptotics`: the first paper's section 6.1."""

from pathlib import Path

import click
from rich.console import Console

from credence.cli.experiment.output import plot_option, print_table, save, seed_option
from rules import RULES


@click.command()
@click.option(
    "--profiles",
    type=click.IntRange(1),
    default=1_500,
    help="Profiles for each φ and number of ballots, under Condorcet's model.",
)
@click.option(
    "--mallows-profiles", type=click.IntRange(1), default=10_000, help="The same under Mallows'."
)
@seed_option
@plot_option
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
        print_table(
            f"{rows[0].model} data: % of {rows[0].profiles:,} profiles with different winners",
            ["Ballots", *(f"{symbol}\nφ {phi}" for symbol in symbols for phi in PHIS)],
            ([f"{ballots:,}", *shares] for ballots, shares in by_size.items()),
        )
    if plot:
        from rules.experiments import plots

        save(plots.asymptotics([row for row in circle if row.ballots <= 2000]), plot)
