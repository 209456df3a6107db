"""Whether a table's numbers behave like ranks."""

from collections import Counter
from collections.abc import Collection, Sequence

from rules.formats.tables.top import Top

_ROWS = 200
_MOST_STRAYS = 4


def is_order(numbers: Sequence[float]) -> bool:
    """Whether these are 1, 2, 3 and so on, each once."""
    return sorted(numbers) == list(range(1, len(numbers) + 1))


def is_ranking(numbers: Sequence[float], candidates: int) -> bool:
    """Whether these are ranks from 1, with any ties written in a usual way.

    >>> [is_ranking(n, 4) for n in ([1, 2, 2, 3], [1, 2, 2, 4], [1, 4, 4, 4], [1, 3, 3, 5])]
    [True, True, True, False]
    """
    ranks, before = sorted(numbers), 0.0
    for place, rank in enumerate(ranks, 1):
        mean = place + (ranks.count(rank) - 1) / 2 if rank % 1 or rank > place else place
        if rank not in (before, before + 1, place, mean) and not (
            place > 1 and 0 <= rank - candidates <= 1
        ):
            return False
        before = rank
    return ranks[0] >= 1


def in_rows(top: Top, columns: Sequence[int]) -> list[dict[int, float]]:
    """The first rows' numbers by column, leaving out any 0 and any row that has none."""
    numeric = [at for at in columns if at in top.numbers]
    rows = zip(*(top.numbers[at][:_ROWS] for at in numeric), strict=True)
    found = ({at: n for at, n in zip(numeric, row, strict=True) if n} for row in rows)
    return [row for row in found if row]


def ordered(top: Top, columns: Sequence[int]) -> float:
    """The share of rows in which these columns hold an order."""
    rows = in_rows(top, columns)
    return sum(is_order(list(row.values())) for row in rows) / max(1, len(rows))


def fit(top: Top, column: int, others: Collection[int], most: int = 0) -> tuple[float, int]:
    """The share of a column's numbers that the others leave room for, and how many fill a gap."""
    fitting, gaps = [], 0
    for row in in_rows(top, [column, *others]):
        if rank := row.pop(column, None):
            rest = list(row.values())
            ties_last = rest.count(rank) > 1 and rank == max(rest)
            fitting.append(rank <= max(most, len(others) + 1) and (rank not in rest or ties_last))
            gaps += fitting[-1] and rank < max(rest, default=0)
    return sum(fitting) / max(1, len(fitting)), gaps


def strays(top: Top, columns: Sequence[int]) -> list[int]:
    """The few columns that keep breaking what would otherwise be an order in nearly every row."""
    kept, found = list(columns), list[int]()
    first = _misfits(top, kept)
    while ordered(top, kept) < 0.9:
        worst, times = max(_misfits(top, kept).items(), key=lambda pair: pair[1], default=(0, 0))
        if times < max(3, 0.4 * len(in_rows(top, [worst]))) or len(found) == _MOST_STRAYS:
            return []
        kept.remove(worst)
        found.append(worst)
    stand_out = all(first[at] > max((first[k] for k in kept), default=0) for at in found)
    return sorted(found) if len(kept) > 1 and (stand_out or len(found) > 1) else []


def _misfits(top: Top, columns: Sequence[int]) -> Counter[int]:
    found = Counter[int]()
    for row in in_rows(top, columns):
        uses = Counter(row.values())
        found.update(at for at, n in row.items() if uses[n] > 1 or n > len(row))
    return found
