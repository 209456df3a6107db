"""Whether the header ends where the mapping says."""

from collections.abc import Iterator

from rules.formats.options import Ambiguous
from rules.formats.tables.body import StatedRows, ask_about_row
from rules.formats.tables.cells import is_number, word
from rules.formats.tables.checks.common import candidates_in
from rules.formats.tables.headings import RANKS, rank_in
from rules.formats.tables.mapping import TableMapping


def ballots_in_header(mapping: TableMapping) -> Iterator[Ambiguous]:
    top, names = mapping.top, candidates_in(mapping)
    again = [word(h) in top.words[at] for at, h in enumerate(top.headings) if at not in top.numbers]
    if any(again) and top.is_headed_by_data:
        choices = {"0": "there is no header", str(top.header_rows): "it holds headings"}
        yield Ambiguous(
            "This row is taken as the header, but looks like a ballot.", "header_rows", choices
        )
    for line, cells in top.sheet.sample[: max(0, top.start - 1)]:
        used = [(at, cells[at]) for at in mapping.columns if at < len(cells) and cells[at]]
        alike = [is_number(c) if at in top.numbers else word(c) in names for at, c in used]
        if sum(alike) > 1 and all(alike):
            choices = {str(top.header_rows): "the rows down to there are no ballots"}
            choices["0"] = "there is no header"
            doubt = (
                f"This row is above the header in line {top.header_rows}, but looks like a ballot."
            )
            yield Ambiguous(doubt, "header_rows", choices, line=line)


def header_among_ballots(mapping: TableMapping, stated: StatedRows) -> Iterator[Ambiguous]:
    """Sorting can move a header down, and joining two files can bring in another."""
    top, ranks = mapping.top, mapping.having("rank")
    texts = (text for at in ranks if at not in top.numbers for text in top.words[at])
    headings = {t for t in texts if RANKS.within(t) and (rank := rank_in(t)) and rank.plain}
    for line, cells in top.sheet.sample[top.start :] if len(headings) > 1 else ():
        own = [word(cells[at]) for at in ranks if at < len(cells)]
        if (
            cells not in top.head
            and own[1:]
            and headings.issuperset(own)
            and stated.uses(line) is None
        ):
            yield ask_about_row("This row looks like a header.", line)
