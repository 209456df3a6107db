"""An outcome as tables for the terminal."""

from collections.abc import Iterator, Mapping, Sequence

from rich import box
from rich.console import RenderableType, group
from rich.table import Table
from rich.text import Text

from rules import RULES
from rules.analyses.findings import Findings
from rules.election.count import ContestCount
from rules.election.outcome import ContestOutcome
from rules.prose import words
from rules.prose.numbers import steady
from rules.results.result import Column, Result
from rules.transfers.result import TransferResult
from rules.transfers.rounds import Round

_ROWS = 20


@group()
def report(outcome: ContestOutcome, title: str, format: str) -> Iterator[RenderableType]:
    """The winners, each candidate's figures, and the count's warnings."""
    count, seats = outcome.count, outcome.count.settings.seats
    yield Text(f"{title} ({count.source})" if title else count.source, style="bold")
    yield Text(
        f"{words.counted(count.ballots, 'ballot')}, "
        f"{words.counted(len(count.candidates), 'candidate')}"
        f"{f', {seats:,} seats' if seats > 1 else ''}. "
        f"{words.UNRANKED_MEANS[count.settings.unranked]} Format: {format}."
    )
    yield _winners(count)
    # Qualities and their intervals take a table's width by themselves.
    rated = {rule: r for rule, r in count.results.items() if RULES[rule].gives_qualities}
    for results in (rated, {rule: r for rule, r in count.results.items() if rule not in rated}):
        if results:
            yield _candidates(count, results)
    for rule, result in count.results.items():
        if isinstance(result, TransferResult) and result.rounds:
            yield _rounds(RULES[rule].label, result.rounds)
    for warning in outcome.warnings:
        if warning.code not in Findings.CODES:
            yield Text.assemble(("Warning: ", "yellow"), warning.message)
    yield Text()


def _winners(count: ContestCount) -> Table:
    heading = "Winners" if count.settings.seats > 1 else "Winner"
    table = Table("Rule", heading, "Notes", box=box.SIMPLE_HEAD)
    for rule, result in count.results.items():
        notes = result.describe(count.settings)
        table.add_row(RULES[rule].label, Text(result.verdict), Text(notes))
    return table


def _number(value: float) -> str:
    """Whole numbers in full, and others to two decimal places."""
    return f"{value:,.0f}" if value == int(value) else f"{steady(value):,.2f}"


def _rounds(label: str, rounds: Sequence[Round]) -> Table:
    """A row for each round, which fits a terminal however many rounds there are."""
    table = Table("Round", "Votes", "Exhausted", "Then", title=label, box=box.SIMPLE_HEAD)
    for number, each in list(enumerate(rounds, 1))[-_ROWS:]:
        leaders = sorted(each.votes.items(), key=lambda item: -item[1])
        votes = words.listed([f"{name} {_number(n)}" for name, n in leaders], most=8)
        table.add_row(str(number), Text(votes), _number(each.exhausted), Text(each.action))
    if len(rounds) > _ROWS:
        table.caption = f"The last {_ROWS} of {len(rounds):,} rounds. --json gives all."
    return table


def _places(result: Result, names: Sequence[str]) -> Column:
    """For a rule with no figures. An equals sign marks a tie."""
    cells = {n: f"{'=' if n in result.tied else ''}{result.place_of(n)}" for n in names}
    return Column("place", cells)


def _candidates(count: ContestCount, results: Mapping[str, Result]) -> Table:
    names = count.order[:_ROWS]
    table = Table(box=box.SIMPLE_HEAD, padding=(0, 0, 0, 1))
    table.add_column("Candidate", overflow="fold")
    columns = []
    for rule, result in results.items():
        for column in result.columns or [_places(result, names)]:
            heading = f"{RULES[rule].symbol}\n{column.heading}"
            table.add_column(heading, justify="right", no_wrap=True)
            columns.append(column)
    for name in names:
        table.add_row(Text(name), *(column.cells[name] for column in columns))
    if len(count.order) > _ROWS:
        table.caption = f"The first {_ROWS} of {len(count.order):,}. --json gives all."
    return table
