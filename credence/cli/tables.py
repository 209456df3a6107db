"""A result document as tables for the terminal."""

from collections.abc import Iterator

from rich import box
from rich.console import RenderableType, group
from rich.table import Table
from rich.text import Text

from rules import RULES, prose
from rules.outcome import Document

_ROWS = 20


@group()
def report(document: Document, title: str) -> Iterator[RenderableType]:
    """The winners, each candidate's figures, and the warnings."""
    source = document["source"]
    yield Text(f"{title} ({source})" if title else source, style="bold")
    yield Text(
        f"{prose.counted(document['ballots'], 'ballot')}, "
        f"{prose.counted(len(document['candidates']), 'candidate')}. "
        f"{prose.UNRANKED_MEANS[document['settings']['unranked']]}"
    )
    yield _winners(document)
    yield _candidates(document)
    for warning in document["warnings"]:
        yield Text.assemble(("Warning: ", "yellow"), warning["message"])
    yield Text()


def _winners(document: Document) -> Table:
    table = Table("Rule", "Winner", "Notes", box=box.SIMPLE_HEAD)
    for rule, result in document["results"].items():
        notes = prose.method_notes(result, document["settings"])
        table.add_row(RULES[rule].label, Text(prose.verdict(result)), notes)
    return table


def _place(result: prose.ResultPart, name: str) -> str:
    tied = result["settled"] and result["winners"][1:] and name in result["winners"]
    return "=1" if tied else str(result["ranking"].index(name) + 1)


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
            columns[f"{symbol}\nscore"] = [f"{result['score'][name]:,}" for name in shown]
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
