"""A result document as tables for the terminal."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import RenderableType, group
from rich.table import Table
from rich.text import Text

from rules import RULES
from rules.counts.outcome import Document
from rules.wording import prose

_ROWS = 20


@group()
def report(document: Document, title: str, format: str) -> Iterator[RenderableType]:
    """The winners, each candidate's figures, and the warnings."""
    source = document["source"]
    yield Text(f"{title} ({source})" if title else source, style="bold")
    seats = document["settings"]["seats"]
    yield Text(
        f"{prose.counted(document['ballots'], 'ballot')}, "
        f"{prose.counted(len(document['candidates']), 'candidate')}"
        f"{f', {seats:,} seats' if seats > 1 else ''}. "
        f"{prose.UNRANKED_MEANS[document['settings']['unranked']]} Format: {format}."
    )
    yield _winners(document)
    yield _candidates(document)
    for rule, result in document["results"].items():
        if result.get("rounds"):
            yield _rounds(RULES[rule].label, result["rounds"])
    for warning in document["warnings"]:
        yield Text.assemble(("Warning: ", "yellow"), warning["message"])
    yield Text()


def _winners(document: Document) -> Table:
    table = Table(
        "Rule",
        "Winners" if document["settings"]["seats"] > 1 else "Winner",
        "Notes",
        box=box.SIMPLE_HEAD,
    )
    for rule, result in document["results"].items():
        notes = prose.method_notes(result, document["settings"])
        table.add_row(RULES[rule].label, Text(prose.verdict(result)), Text(notes))
    return table


def _place(result: prose.ResultPart, name: str) -> str:
    if name in result["tied"]:
        return f"={len(result['winners']) - len(result['tied']) + 1}"
    return str(result["ranking"].index(name) + 1)


def _number(value: float) -> str:
    """Whole numbers in full, and others to two decimal places."""
    return f"{value:,.0f}" if value == int(value) else f"{value:,.2f}"


def _rounds(label: str, rounds: Sequence[prose.ResultPart]) -> Table:
    """A row for each round, which fits a terminal however many rounds there are."""
    table = Table("Round", "Votes", "Exhausted", "Then", title=label, box=box.SIMPLE_HEAD)
    for number, figures in list(enumerate(rounds, 1))[-_ROWS:]:
        leaders = sorted(figures["votes"].items(), key=lambda item: -item[1])
        votes = prose.listed([f"{name} {_number(n)}" for name, n in leaders], most=8)
        table.add_row(
            str(number), Text(votes), _number(figures["exhausted"]), Text(figures["action"])
        )
    if len(rounds) > _ROWS:
        table.caption = f"The last {_ROWS} of {len(rounds):,} rounds. --json gives all."
    return table


def _candidates(document: Document) -> Table:
    results = document["results"]
    order = (results.get("fb1") or next(iter(results.values())))["ranking"]
    shown = order[:_ROWS]
    columns: dict[str, list[str]] = {}
    for rule, result in results.items():
        symbol = RULES[rule].symbol
        if "probability" in result:
            columns[f"{symbol}\nprobability"] = [prose.chance(result, name) for name in shown]
            columns[f"{symbol}\nrisk"] = [prose.risk(result, name) for name in shown]
        elif "score" in result:
            columns[f"{symbol}\nscore"] = [_number(result["score"][name]) for name in shown]
        elif "lottery" in result:
            weights = [result["lottery"].get(name, 0) for name in shown]
            columns[f"{symbol}\nweight"] = [f"{weight:.3g}" for weight in weights]
        else:
            columns[f"{symbol}\nplace"] = [_place(result, name) for name in shown]
    table = Table(box=box.SIMPLE_HEAD, padding=(0, 0, 0, 1))
    table.add_column("Candidate", overflow="fold")
    for heading in columns:
        table.add_column(heading, justify="right", no_wrap=True)
    for name, *cells in zip(shown, *columns.values(), strict=True):
        table.add_row(Text(name), *cells)
    if len(order) > _ROWS:
        table.caption = f"The first {_ROWS} of {len(order):,}. --json gives all."
    return table
