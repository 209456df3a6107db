"""Who can be on top in a best order, shown from the top places alone.

A start of an order is dropped if some move would improve it however the rest is ordered, or if
another start of the same candidates costs less. This often settles the winners when the lower
places are far from proven.
"""

from dataclasses import dataclass

import numpy as np

from rules.arrays import Ints
from rules.budget import Budget

_MAX_STARTS = 4_000
"""The most starts of orders that are extended before giving up."""
_MAX_CELLS = 200_000_000
"""Lowers that limit for many candidates, since extending a start reads up to m² margins."""
_MAX_HELD = 10_000_000
"""The most starts times candidates in one layer, which take about 250 MB."""


@dataclass
class _Start:
    """The cheapest known ways to put one set of candidates on top."""

    cost: int
    some: frozenset[int]
    """Those who take a seat in one of these ways."""
    every: frozenset[int]
    """Those who take a seat in all of them."""
    left: Ints
    """The candidates not yet placed."""
    gains: Ints
    """What each of them would gain by rising from the next place to their best place above it."""


def possible_tops(
    margins: Ints, seats: int, budget: Budget
) -> tuple[frozenset[int], frozenset[int], bool]:
    """Everyone who may be in the top `seats` of a best order, those who must be, and whether
    both lists are exact."""
    m = len(margins)
    some, every = frozenset(range(m)), frozenset[int]()
    layer = [_Start(0, every, every, np.arange(m), np.zeros(m, np.int64))]
    allowance = min(_MAX_STARTS, _MAX_CELLS // m**2)
    while (allowance := allowance - len(layer)) > 0:
        following: dict[bytes, _Start] = {}
        for start in layer:
            if not budget.remaining or len(following) * m > _MAX_HELD:
                return some, every, False
            for longer in _extended(margins, start, seats):
                known = following.setdefault(longer.left.tobytes(), longer)
                if longer.cost < known.cost:
                    following[longer.left.tobytes()] = longer
                elif longer.cost == known.cost:
                    known.some |= longer.some
                    known.every &= longer.every
                    known.gains = np.maximum(known.gains, longer.gains)
        layer = list(following.values())
        if m - len(layer[0].left) >= seats:
            some = frozenset.union(*(start.some for start in layer))
            every = frozenset.intersection(*(start.every for start in layer))
            # Some best order begins with one of these starts, and any of its equals can stand in.
            if all((start.some, start.every) == (some, every) for start in layer):
                return some, every, True
    return some, every, False


def _extended(margins: Ints, start: _Start, seats: int) -> list[_Start]:
    among = margins[np.ix_(start.left, start.left)]
    defeats = np.maximum(among, 0).sum(axis=0)
    # The next candidate must gain neither by rising nor by dropping to last.
    nexts = np.flatnonzero((among.sum(axis=1) >= 0) & (start.gains == 0))
    # Someone further down loses at most their defeats by rising to just below the next.
    gains = start.gains - among[nexts]
    sound = (gains <= defeats - np.maximum(among[nexts], 0)).all(axis=1)
    seating = len(margins) - len(start.left) < seats
    return [
        _Start(
            start.cost + int(defeats[c]),
            start.some | {int(start.left[c])} if seating else start.some,
            start.every | {int(start.left[c])} if seating else start.every,
            np.delete(start.left, c),
            np.delete(np.maximum(row, 0), c),
        )
        for c, row in zip(nexts[sound], gains[sound], strict=True)
    ]
