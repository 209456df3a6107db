"""`credence experiment judging`: how much work it takes to find the best entries."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

import click
from rich.console import Console

from credence.cli.experiment.output import plot_option, print_table, save, seed_option

if TYPE_CHECKING:
    from rules.experiments.judging import Series


@click.command()
@click.option("--juries", type=click.IntRange(0), default=40, help="Of each kind. 0 skips them.")
@click.option("--polls", type=click.IntRange(0), default=300, help="Of each kind. 0 skips them.")
@seed_option
@plot_option
def judging(juries: int, polls: int, seed: int, plot: Path | None) -> None:
    """How soon juries and pairwise polls find the best, and whether their chances are honest."""
    from rules.experiments import judging

    if not (juries or polls):
        raise click.UsageError("With no juries and no polls there is nothing to measure.")
    with Console(stderr=True).status("Judging"):
        sound, flawed, polled = judging.measure(juries, polls, seed)
    top = f"the true top {judging.SEATS} of {judging.ENTRIES} entries"
    for title, work, found in (
        (f"Share found of {top}, in {juries:,} juries", "Looks", sound),
        ("The same, with flawed judges", "Looks", flawed),
        (f"How often {polls:,} polls find the best of {judging.OPTIONS}", "Answers", polled),
    ):
        if found:
            _print(title, work, found)
    if plot:
        from rules.experiments import plots

        save(plots.judging(sound, flawed, polled), plot)


def _print(title: str, work: str, found: list["Series"]) -> None:
    from rules.experiments.judging import Score

    marks = sorted({score.work for each in found for score in each.scores})

    def cell(score: Score | None) -> str:
        if score is None:
            return ""
        claimed = "" if math.isnan(score.claimed) else f" ({100 * score.claimed:.0f})"
        return f"{100 * score.found:.0f}{claimed}"

    rows = []
    for each in found:
        by_work = {score.work: score for score in each.scores}
        stop = f"{cell(each.stop)} at {each.stop.work:,.0f}" if each.stop else ""
        rows.append([each.name, *(cell(by_work.get(mark)) for mark in marks), stop])
    headings = ["Method", *(f"{mark:,.0f}" for mark in marks), "As advised"]
    print_table(f"{title}: percent (and claimed), by {work.lower()}", headings, rows)
