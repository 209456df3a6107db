"""Tables whose cells hold numbers: grids of candidates or of ticks, and judging sheets."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product
from statistics import median

from rules.formats.options import Ambiguous
from rules.formats.tables import headings, orders
from rules.formats.tables.cells import TICKS, number
from rules.formats.tables.headings import BOOKKEEPING, ENTRIES, JUDGES, MAYBE_COUNTS, SCORES, VOTERS
from rules.formats.tables.mapping import Column, TableMapping, ask, named
from rules.formats.tables.recognisers.exports import OURS, Label, labels
from rules.formats.tables.top import Top

_MOST_GRADES = 12
_MOST_TO_SPLIT = 100


def ours(top: Top) -> Iterator[TableMapping]:
    """Ballots that Credence exported."""
    if names := {at: label.name for at, label in labels(top).items() if label.source == OURS}:
        yield TableMapping(top, _candidates(names), best="lowest")


def ticks(top: Top) -> Iterator[TableMapping]:
    """Each question with a column of 0 and 1 for every candidate and rank."""
    known, questions = labels(top), defaultdict[str, dict[int, Column]](dict)
    for at, heading in enumerate(top.headings):
        ticked = sum(
            times for text, times in top.words[at].items() if text[:1] in "01x" or text in TICKS
        )
        if 2 * ticked >= top.words[at].total() and (label := _tick(heading, known.get(at))):
            questions[label.question][at] = Column("tick", label.rank, label.name)
    for question, columns in questions.items():
        names = Counter(column.detail for column in columns.values())
        ranks = Counter(column.rank for column in columns.values())
        if min(names.values()) > 1 and min(ranks.values()) > 1:
            yield TableMapping(top, columns, re.sub(r" *\((Number of|Vote For).*", "", question))


def _tick(heading: str, label: Label | None) -> Label | None:
    if label and label.rank:
        return label
    rank = headings.rank_in(heading)
    words = map(re.escape, rank.rest.split()) if rank else ()
    name = re.search(r"[\W_]+".join(words), heading, re.IGNORECASE)
    return Label("", "", name[0], rank.rank) if rank and name and name[0] else None


def grids(top: Top) -> Iterator[TableMapping]:
    """Each question with a column for each candidate, and the same read with one for each judge."""
    questions = defaultdict[tuple[str, str], dict[int, str]](dict)
    for at, label in labels(top).items():
        if not label.rank:
            questions[label.source, label.question][at] = label.name
    taken: set[int] = set()
    for (_, question), names in questions.items():
        numeric = 2 * sum(at in top.numbers for at in names) > sum(
            bool(top.words[at]) for at in names
        )
        graded = 0 < len(set().union(*(top.words[at] for at in names))) <= _MOST_GRADES
        if len(names) > 1 and (numeric or graded):
            for run in _runs(top, list(names)):
                cut = _end_of_question([names[at] for at in run])
                title = question if len(run) == len(names) else names[run[0]][:cut].rstrip(" -[]")
                yield TableMapping(
                    top, _candidates({at: names[at][cut:] for at in run}), title, sure=numeric
                )
            taken.update(names)
    columns = _plain(top, [at for at in range(top.width) if at not in taken])
    for run in _runs(top, columns) if columns else []:
        is_named = any(not BOOKKEEPING.within(top.headings[at]) for at in run)
        sure = is_named and orders.ordered(top, run) > 0.5 and not top.is_headed_by_data
        yield TableMapping(top, _candidates(dict.fromkeys(run, "")), sure=sure)
    yield from _columns_of_judges(top, columns)


def _end_of_question(names: list[str]) -> int:
    """Where the names really start, if their question had a bracket or a dash of its own."""
    ends = (mark.end() for mark in re.finditer(r"\] \[| - ", names[0]))
    return max((end for end in ends if all(n[:end] == names[0][:end] for n in names)), default=0)


def _candidates(names: dict[int, str]) -> dict[int, Column]:
    return {at: Column("candidate", detail=name) for at, name in names.items()}


def _plain(top: Top, free: list[int]) -> list[int]:
    """The columns that may be candidates under their bare names."""
    numeric = [at for at in free if at in top.numbers]
    headed = [at for at in numeric if top.headings[at]]
    if 2 * len(headed) <= len(set(numeric) - {0}) or (top.is_headed_by_data and not _in_order(top)):
        return []  # A title, or a row of groups, does not reach over the columns.
    sizes = {at: [n for n in top.numbers[at] if n is not None] or [1] for at in headed}
    other = [at for at in headed if _is_other_data(top.headings[at])]
    own = [at for at in headed if at not in other] or other
    usual = sorted(max(sizes[at]) for at in own)[(len(own) - 1) // 2]
    own = [at for at in own if median(sizes[at]) <= max(len(headed), 2 * usual)]
    serial = [at for at in own if _counts_rows(top, at) and len(top.rows) > 3]
    own = [at for at in own if at not in serial or orders.fit(top, at, set(own) - {at})[0] > 0.75]
    # “No” or “Ward” is a candidate if its numbers are the ranks that the others leave out.
    fits = {at: orders.fit(top, at, set(own) - {at}) for at in other}
    found = {at for at in own if at not in other} | {
        at for at, (share, gaps) in fits.items() if share > 0.75 and gaps
    }
    if not found:
        return []
    # An empty column among or beside these is a candidate whom nobody ranked.
    empty = {at for at in free if top.headings[at] and not top.words[at]}
    empty = {at for at in empty if not _is_other_data(top.headings[at])}
    while beside := {at for at in empty - found if {at - 1, at + 1} & found}:
        found |= beside
    return sorted(found) if len(found) > 1 else []


def _counts_rows(top: Top, at: int) -> bool:
    return len(top.rows) > 2 and top.is_serial(at) and None not in top.numbers[at]


def _is_other_data(heading: str) -> bool:
    numbered = re.fullmatch(r"\D+ ?\d+", heading) and VOTERS.within(heading)
    return (BOOKKEEPING.within(heading) or MAYBE_COUNTS.within(heading)) and not numbered


def _in_order(top: Top) -> bool:
    """Numbers may be names if they run in order, or could not be ranks."""
    numbers = [n for n in map(number, filter(None, top.headings)) if n is not None]
    return len(numbers) > 1 and (numbers == sorted(set(numbers)) or min(numbers) > top.width)


def _runs(top: Top, columns: list[int]) -> list[list[int]]:
    """Columns split into several questions, if each part holds an order and the whole does not."""
    if len(top.rows) > 2 and len(columns) <= _MOST_TO_SPLIT and orders.ordered(top, columns) < 0.25:
        cuts = [n for n in range(2, len(columns) - 1) if orders.ordered(top, columns[:n]) >= 0.8]
        rest = _runs(top, columns[cuts[-1] :]) if cuts else []
        if rest and all(orders.ordered(top, run) >= 0.8 for run in rest):
            return [columns[: cuts[-1]], *rest]
    return [columns]


def _columns_of_judges(top: Top, columns: list[int]) -> Iterator[TableMapping]:
    """Entries down the side. This looks just like voters down the side, so it is never sure."""
    judges = [at for at in top.numbers if JUDGES.within(top.headings[at])]
    # A judge may happen to rank the entries in the order of the rows.
    in_order = [at for at in top.numbers if at and _counts_rows(top, at) and top.headings[at]]
    in_order = [at for at in in_order if not _is_other_data(top.headings[at])]
    columns = judges if len(judges) > 1 else sorted({*columns, *in_order})
    unique = [
        at
        for at, texts in enumerate(top.words)
        if at not in columns and len(texts) == texts.total() >= max(2, len(top.rows) - 2)
    ]
    unique.sort(key=lambda at: (at in top.numbers, not ENTRIES.within(top.headings[at])))
    if len(columns) < 2 or not unique:
        return
    side = top.headings[unique[0]]
    down = [[n for n in top.numbers.get(at, []) if n] for at in columns]
    across = [list(row.values()) for row in orders.in_rows(top, columns)]
    are_rankings = 2 * sum(orders.is_ranking(row, len(columns)) for row in across) > len(across)
    signs = (
        all(JUDGES.within(top.headings[at]) or VOTERS.within(top.headings[at]) for at in columns),
        ENTRIES.within(side) and (unique[0] not in top.numbers or not are_rankings),
        all(map(orders.is_order, down)) and not are_rankings,
        not are_rankings
        and not any(v.within(side) for v in (BOOKKEEPING, JUDGES))
        and unique[0] not in top.numbers,
    )
    doubt = Ambiguous(
        "Each column may be one judge's or voter's, with a row for each entry.",
        "format",
        {
            "by-judge": "each column is a judge, and each row an entry",
            "by-candidate": "each column is a candidate, and each row a ballot",
        },
    )
    roles = {unique[0]: Column("entry")} | dict.fromkeys(columns, Column("judge"))
    yield TableMapping(top, roles, sure=False, doubt=doubt if any(signs) else None)


def rows_of_judges(top: Top) -> Iterator[TableMapping]:
    """`judge, entry, rank`: a row for each entry that each judge or voter placed."""
    repeating = [at for at, texts in enumerate(top.words) if 0 < len(texts) < texts.total()]
    repeating.sort(key=lambda at: at in top.numbers)
    placing = [
        at
        for at in top.numbers
        if headings.RANKS.within(top.headings[at]) or SCORES.within(top.headings[at])
        if not headings.rank_in(top.headings[at]) and "[" not in top.headings[at]
    ]
    others = [at for at in repeating if at not in placing]
    voters = [at for v in (JUDGES, VOTERS) for at in others if v.within(top.headings[at])]
    voters = [at for at in voters if not top.headings[at].endswith("?")]
    entries = [at for at in others if at not in voters and ENTRIES.within(top.headings[at])]
    names = [at for at in others if at not in (*voters, *top.numbers) and top.headings[at]]
    names = [at for at in names if 2 * len(top.words[at]) <= len(top.rows) + 2]
    pairs = [pair for pair in product(voters[:3], entries or names) if _once_each(top, pair)]
    # Without a heading that says so, only one column may look like the entries.
    if not (voters and (entries or len({entry for _, entry in pairs}) == 1)):
        return
    voter, entry = pairs[0] if pairs else (voters[0], entries[0])
    whose = {voter: Column("voter"), entry: Column("entry")}
    criteria = [
        at for at in top.numbers if at not in whose and not _is_other_data(top.headings[at])
    ]
    if criteria and not placing and JUDGES.within(top.headings[voter]):
        doubt = ask(
            f"Each row seems to be one judge on one entry, by {named(top, *criteria)}.",
            criteria,
            {"number": "add these up", "candidate": "no: these are the candidates"},
        )
        yield TableMapping(
            top, whose | dict.fromkeys(criteria, Column("number")), sure=False, doubt=doubt
        )
    for at in placing:
        roles = whose | {at: Column("number")}
        heading = top.headings[at]
        scores = SCORES.within(heading) and not headings.RANKS.within(heading)
        title = heading if placing[1:] else ""
        yield TableMapping(top, roles, title, "highest" if scores else None)


def _once_each(top: Top, columns: tuple[int, int]) -> bool:
    return len({tuple(row[at] for at in columns) for row in top.rows}) == len(top.rows)
