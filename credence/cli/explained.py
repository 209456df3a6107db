"""An outcome's analyses, for the terminal."""

from collections.abc import Iterator

from rich import box
from rich.console import RenderableType, group
from rich.table import Table
from rich.text import Text

from rules import RULES, Confidence, Explanation
from rules.election.outcome import ContestOutcome
from rules.models.truth import Truth
from rules.prose.numbers import phi_value, rough, steady
from rules.prose.words import listed

_LEADERS = 8


@group()
def explained(outcome: ContestOutcome, found: Explanation) -> Iterator[RenderableType]:
    """What `--explain` adds to the report of the count."""
    yield Text(f"How sure is {outcome.rule.label}?", style="bold")
    if outcome.confidence:
        basis = "under the model" if outcome.qualities else "with many more voters"
        yield _chances(outcome.confidence, outcome.count.settings.seats, basis)
    yield _confidence(outcome, found)
    if found.truth:
        yield _places(found.truth)
    for sentence in _sentences(found):
        yield Text(sentence)
    for warning in found.warnings:
        yield Text.assemble(("Warning: ", "yellow"), warning.message)
    yield Text()


def _chances(sure: Confidence, seats: int, basis: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD)
    table.add_column("Candidate", overflow="fold")
    table.add_column(f"Chance {basis}", justify="right")
    by_chance = sorted(sure.chances, key=sure.chances.__getitem__, reverse=True)
    for name in by_chance[: seats + _LEADERS - 1]:
        table.add_row(Text(name), sure.percent_of(name))
    return table


def _confidence(outcome: ContestOutcome, found: Explanation) -> Table:
    table = Table("Rule", "Probability", "Stability", "Confidence", box=box.SIMPLE_HEAD)
    for rule in outcome.count.results:
        sure, stability = outcome.confidence_under(rule), found.stability.get(rule)
        table.add_row(
            RULES[rule].label,
            rough(sure.probability) if sure and sure.probability is not None else "",
            rough(stability.share) if stability else "",
            f"{sure.percent}. {sure.words}" if sure else "",
        )
    return table


def _places(truth: Truth) -> Table:
    error = f", to ±{truth.error:.0%}" if truth.error else ""
    table = Table(title=f"True place{error}", box=box.SIMPLE_HEAD, padding=(0, 0, 0, 1))
    table.add_column("Candidate", overflow="fold")
    leaders = truth.leaders[:_LEADERS]
    for heading in (*range(1, len(leaders) + 1), "Mean"):
        table.add_column(str(heading), justify="right", no_wrap=True)
    for name, row in zip(leaders, truth.places, strict=False):
        mean = f"{steady(truth.expected_rank[name]):.1f}"
        table.add_row(Text(name), *map(rough, row[:_LEADERS]), mean)
    return table


def _sentences(found: Explanation) -> Iterator[str]:
    if truth := found.truth:
        yield f"Least expected rank: {listed(truth.least_expected_rank)}."
        yield f"Ranking closest to the truth, on average: {listed(truth.ranking)}."
    if curve := found.curve:
        low, high = map(phi_value, curve.supported)
        reigns = "; ".join(
            f"{listed(each.winners)} for φ from {phi_value(each.low)} to {phi_value(each.high)}"
            for each in curve.stretches
        )
        yield f"{RULES[curve.rule].symbol} elects {reigns or 'nobody clearly at any φ'}."
        yield f"The ballots support φ from {low} to {high}."
        if curve.least_regret:
            yield f"Least regret over φ: {listed(curve.least_regret)}."
    if found.fit:
        yield f"Mallows' model {'fits' if found.fit.fits else 'does not fit'} these ballots."
    if found.unfinished:
        names = listed([name.replace("_", " ") for name in found.unfinished])
        yield f"Cut short: {names}. A longer --time-limit may do it."
