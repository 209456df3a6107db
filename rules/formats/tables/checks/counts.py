"""Whether a row or a column stands for more than one ballot."""

import math
from collections.abc import Iterator

from rules.formats.options import Ambiguous
from rules.formats.tables import orders
from rules.formats.tables.cells import count_in
from rules.formats.tables.checks.common import OTHER_DATA, as_count
from rules.formats.tables.headings import BOOKKEEPING, MAYBE_COUNTS, NO_CANDIDATE, Vocabulary
from rules.formats.tables.layouts import layout_of
from rules.formats.tables.mapping import TableMapping, ask, named
from rules.formats.tables.recognisers import judges

_SUMS = Vocabulary("total|sum|size|^(number|num|no|#|points)$")
_FEW_ROWS = 12


def unused_counts(mapping: TableMapping, free: list[int]) -> Iterator[Ambiguous]:
    top = mapping.top
    for at in free:
        heading = top.headings[at]
        values = [n for n in top.numbers.get(at, []) if n is not None]
        if all(figures := list(map(count_in, top.filled[at]))):
            values = [int(each.replace(",", "")) for each in figures]
        if not values or set(values) <= {0, 1} or not as_count(mapping, at):
            continue
        if NO_CANDIDATE.within(heading):
            continue
        if not MAYBE_COUNTS.within(heading):
            sums = _SUMS.within(heading) and not _is_row_sum(mapping, at)
            if (BOOKKEEPING.within(heading) and not sums) or _numbers_the_rows(mapping, at):
                continue
            whole = len(values) == len(top.rows) and not any(n % 1 for n in values)
            shares = any(math.isclose(sum(values), total, rel_tol=0.02) for total in (1, 100))
            if not (whole or shares) or len(set(values)) == 1 or _is_log_of_single_votes(mapping):
                continue
        doubt = f"{named(top, at)} is not used, but may say how many ballots each row stands for."
        yield ask(doubt, [at], as_count(mapping, at) | OTHER_DATA)


def counts_in_headings(mapping: TableMapping) -> Iterator[Ambiguous]:
    top, columns = mapping.top, mapping.having("judge")
    if columns and mapping.given.isdisjoint(columns) and judges.may_be_counts(top, columns):
        yield ask("The headings may be numbers of voters.", columns, judges.meanings(top, columns))


def _is_row_sum(mapping: TableMapping, at: int) -> bool:
    rows = orders.in_rows(mapping.top, [at, *mapping.having("candidate")])
    return all(abs(2 * row.get(at, 0) - sum(row.values())) < 1e-6 for row in rows)


def _is_log_of_single_votes(mapping: TableMapping) -> bool:
    """A table of totals would have each result once, and would not say who voted."""
    single = _has_equal_rows(mapping) or mapping.having("voter")
    return layout_of(mapping) == "pairwise" and bool(single)


def _numbers_the_rows(mapping: TableMapping, at: int) -> bool:
    """A few totals may happen to run 1, 2, 3, or all be in the thousands."""
    top = mapping.top
    if at not in top.numbers or not top.is_serial(at):
        return False
    in_front = at < min(mapping.own) and top.numbers[at][0] in (0, 1)
    return in_front or len(top.rows) > _FEW_ROWS or _has_equal_rows(mapping)


def _has_equal_rows(mapping: TableMapping) -> bool:
    rows = {tuple(row[at] for at in mapping.columns) for row in mapping.top.rows}
    return len(rows) < len(mapping.top.rows)
