"""Judging sheets: a column for each judge, or a row for each judge and entry."""

from collections.abc import Iterator
from itertools import permutations

from rules.formats.options import Ambiguous
from rules.formats.tables import orders
from rules.formats.tables.cells import count_in
from rules.formats.tables.headings import (
    BOOKKEEPING,
    ENTRIES,
    JUDGES,
    RANKS,
    SCORES,
    VOTERS,
    Vocabulary,
    is_other_data,
    rank_in,
)
from rules.formats.tables.mapping import Column, TableMapping, ask, named
from rules.formats.tables.top import Top

_GRADES = Vocabulary("grade|mark")
_FAULTS = Vocabulary("penalt(y|ies)|faults?|errors?|strokes|deductions?")
_MOST_COLUMNS = 8


def may_be_counts(top: Top, columns: list[int]) -> bool:
    """Whether the headings may be numbers of voters, as in textbooks. 1, 2, 3 only number them."""
    headings = [top.headings[at] for at in sorted(columns)]
    numbered = all(heading == str(n) for n, heading in enumerate(headings, 1))
    return not numbered and all(map(count_in, headings))


def meanings(top: Top, columns: list[int]) -> dict[str, str]:
    """The ways to take each column for a ranking."""
    weighted = {"judge:heading": "each column stands for as many voters as its heading says"}
    single = {"judge": "each column is one voter's ranking"}
    return weighted | single if may_be_counts(top, columns) else single


def in_columns(top: Top, columns: list[int]) -> Iterator[TableMapping]:
    """Entries down the side. This looks just like voters down the side, so it is never sure.

    `columns` are those that may be candidates. With no sign of judges, there is no doubt to raise.
    """
    headings = top.headings
    judges = [at for at in top.numbers if JUDGES.within(headings[at])]
    # A judge may happen to rank the entries in the order of the rows.
    in_order = [at for at in top.numbers if at and headings[at] and top.is_serial(at)]
    in_order = [at for at in in_order if not is_other_data(headings[at])]
    columns = judges if len(judges) > 1 else sorted({*columns, *in_order})
    unique = [
        at
        for at in sorted(set(range(top.width)).difference(columns))
        if len(top.words[at]) == top.words[at].total() >= max(2, len(top.rows) - 2)
    ]
    if len(columns) < 2 or not unique:
        return
    entry = min(unique, key=lambda at: (at in top.numbers, not ENTRIES.within(headings[at])))
    side, is_text = headings[entry], entry not in top.numbers
    across = [list(row.values()) for row in orders.in_rows(top, columns)]
    down = [list(filter(None, top.numbers.get(at, []))) for at in columns]
    are_rankings = 2 * sum(orders.is_ranking(row, len(columns)) for row in across) > len(across)
    about_voters = side.lower() != "name" and (BOOKKEEPING.within(side) or JUDGES.within(side))
    signs = (
        all(JUDGES.within(headings[at]) or VOTERS.within(headings[at]) for at in columns),
        ENTRIES.within(side) and (is_text or not are_rankings),
        all(map(orders.is_order, down)) and not all(map(orders.is_order, across)),
        is_text and not are_rankings and not about_voters,
    )
    doubt = Ambiguous(
        "Each column may be one judge's ranks or scores, with a row for each entry.",
        "format",
        {
            "by-judge": "each column is a judge, and each row an entry",
            "by-candidate": "each column is a candidate, and each row a ballot",
        },
    )
    roles = {entry: Column("entry")} | dict.fromkeys(columns, Column("judge"))
    yield TableMapping(top, roles, sure=False, doubt=doubt if any(signs) else None)


def in_rows(top: Top) -> Iterator[TableMapping]:
    """`judge, entry, rank`: a row for each entry that each judge or voter placed."""
    headings = top.headings
    placing = [at for at in top.numbers if _heads_places(headings[at])]
    repeating = [at for at, texts in enumerate(top.words) if 0 < len(texts) < texts.total()]
    repeating = [at for at in repeating if at not in placing and not headings[at].endswith("?")]
    repeating.sort(key=lambda at: at in top.numbers)
    voters = [at for kind in (JUDGES, VOTERS) for at in repeating if kind.within(headings[at])]
    entries = [at for at in repeating if at not in voters and ENTRIES.within(headings[at])]
    names = [
        at
        for at in repeating
        if at not in top.numbers and 2 * len(top.words[at]) <= len(top.rows) + 2
    ]
    either = [*dict.fromkeys(voters + entries + names)][:_MOST_COLUMNS]
    # Each judge has each entry once. A column that is headed as one of the two is not the other.
    pairs = [
        (voter, entry)
        for voter, entry in permutations(either, 2)
        if voter in (voters or either) and entry in (entries or either) and entry not in voters
        if _once_each(top, voter, entry)
    ] or list(zip(voters[:1], entries[:1], strict=False))
    sure = bool(voters or entries) and (bool(voters and entries) or len(pairs) == 1)
    for voter, entry in pairs[: 1 if sure else 2]:
        whose = {voter: Column("voter"), entry: Column("entry")}
        doubt = None if sure else _which_is_the_entry(top, pairs[:2])
        for at in placing:
            scores = SCORES.within(headings[at]) and not any(
                v.within(headings[at]) for v in (RANKS, _FAULTS)
            )
            title = headings[at] if placing[1:] else ""
            roles = whose | {at: Column("number")}
            yield TableMapping(top, roles, title, "highest" if scores else None, sure, doubt)
        criteria = [at for at in top.numbers if at not in whose and not is_other_data(headings[at])]
        if criteria and not placing and JUDGES.within(headings[voter]):
            doubt = ask(
                f"Each row seems to be one judge on one entry, by {named(top, *criteria)}.",
                criteria,
                {"number": "add these up", "candidate": "no: these are the candidates"},
            )
            roles = whose | dict.fromkeys(criteria, Column("number"))
            yield TableMapping(top, roles, sure=False, doubt=doubt)


def _heads_places(heading: str) -> bool:
    worded = RANKS.within(heading) or SCORES.within(heading) or _GRADES.is_all_of(heading)
    return worded and not rank_in(heading) and "[" not in heading


def _once_each(top: Top, voter: int, entry: int) -> bool:
    return len({(row[voter], row[entry]) for row in top.rows}) == len(top.rows)


def _which_is_the_entry(top: Top, pairs: list[tuple[int, int]]) -> Ambiguous:
    choices = {f"{at + 1}=entry": f"{named(top, at)} is what is judged" for _, at in pairs}
    return Ambiguous("Each row seems to be one judge on one entry.", "columns", choices)
