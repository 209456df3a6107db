"""Tables with a column for each candidate, or for each candidate and rank."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import median

from rules.formats.tables import headings, orders
from rules.formats.tables.cells import TICKS, number
from rules.formats.tables.headings import BOOKKEEPING, MAYBE_COUNTS, NO_CANDIDATE, is_other_data
from rules.formats.tables.mapping import Column, TableMapping
from rules.formats.tables.recognisers import judges
from rules.formats.tables.recognisers.exports import Label, labels
from rules.formats.tables.top import Top

_MOST_GRADES = 12
_MOST_TO_SPLIT = 100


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


def of_candidates(top: Top) -> Iterator[TableMapping]:
    """Each question with a column for each candidate, and the same read with one for each judge."""
    free = {at for at in range(top.width) if not NO_CANDIDATE.within(top.headings[at])}
    questions = defaultdict[tuple[str, str], dict[int, str]](dict)
    for at, label in labels(top).items():
        if not label.rank and at in free:
            questions[label.source, label.question][at] = label.name
    for (_, question), names in questions.items():
        filled = [at for at in names if top.words[at]]
        numeric = 2 * sum(at in top.numbers for at in names) > len(filled)
        graded = 0 < len({text for at in filled for text in top.words[at]}) <= _MOST_GRADES
        if len(names) > 1 and (numeric or graded):
            for run in _runs(top, list(names)):
                cut = _end_of_question([names[at] for at in run])
                title = question if len(run) == len(names) else names[run[0]][:cut].rstrip(" -[]")
                roles = _candidates({at: names[at][cut:] for at in run})
                yield TableMapping(top, roles, title, sure=numeric)
            free.difference_update(names)
    columns = _plain(top, sorted(free))
    for run in _runs(top, columns) if columns else []:
        is_named = any(not BOOKKEEPING.within(top.headings[at]) for at in run)
        sure = is_named and orders.ordered(top, run) > 0.5 and not top.is_headed_by_data
        yield TableMapping(top, _candidates(dict.fromkeys(run, "")), sure=sure)
    yield from judges.in_columns(top, columns)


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
    other = {at for at in headed if is_other_data(top.headings[at])}
    own = set(headed) - other or other
    usual = sorted(max(sizes[at]) for at in own)[(len(own) - 1) // 2]
    own = {at for at in own if median(sizes[at]) <= max(len(headed), 2 * usual)}
    serial = {at for at in own if top.is_serial(at) and len(sizes[at]) == len(top.rows) > 3}
    found = own - other - serial
    for at in sorted(other | serial)[:_MOST_TO_SPLIT]:
        share, gaps = orders.fit(top, at, own - {at}, len(headed))
        # “Ward” is a candidate only if its ranks are missing elsewhere, “Day Trip” if they fit.
        question = top.headings[at].endswith("?")
        if share > 0.75 and (
            gaps or not (question or BOOKKEEPING.makes_up(top.headings[at], MAYBE_COUNTS))
        ):
            found.add(at)
    # An empty column among or beside these is a candidate whom nobody ranked.
    empty = {at for at in free if top.headings[at] and not top.words[at]}
    empty = {at for at in empty if not is_other_data(top.headings[at])}
    while beside := {at for at in empty - found if at - 1 in found or at + 1 in found}:
        found |= beside
    return sorted(found) if len(found) > 1 else []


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
