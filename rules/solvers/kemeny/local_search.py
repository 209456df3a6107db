"""Good orders, found by moving one candidate at a time. Nothing here is proven."""

import numpy as np

from rules.arrays import Ints
from rules.budget import Budget
from rules.kernels import kernel_beyond

_KICKS_PER_STEP = 200
"""The kicks in one kernel call. The time limit can be checked only between calls."""
_MOVES_PER_STEP = 20_000_000
"""The same for a descent, as sweeps times m²."""
_NEAR, _KICKS_NEAR, _SWEEPS_NEAR = 24, 12, 20
"""For `improved_near`: the places that it kicks, how often, and the most sweeps of a descent."""
_SMALL = 130
"""The margins and an order of ten candidates are fewer numbers than this."""


@kernel_beyond(_SMALL)
def cost_of(margins: Ints, order: Ints) -> int:
    """The total of the margins that an order goes against."""
    total = 0
    for place in range(len(order)):
        for earlier in range(place):
            total += max(0, margins[order[place], order[earlier]])
    return total


def by_score(margins: Ints) -> Ints:
    """A first guess: most head-to-head wins first."""
    return np.lexsort((-margins.sum(axis=1), -np.sign(margins).sum(axis=1)))


def improved(margins: Ints, order: Ints, kicks: int, seed: int, budget: Budget) -> Ints:
    """A local optimum no worse than `order`, after `kicks` tries at redoing a stretch of it.

    Out of time, it gives the best so far.
    """
    order = order.copy()
    _settle(margins, order, budget)
    for done in range(0, kicks, _KICKS_PER_STEP):
        if budget.remaining:
            _kick(margins, order, min(_KICKS_PER_STEP, kicks - done), seed + done + 1)
            _settle(margins, order, budget)
    return order


def improved_near(margins: Ints, orders: Ints, place: int) -> Ints:
    """A local optimum for each of many matrices, with most of the effort spent around one place."""
    orders, start = orders.copy(), max(0, place - _NEAR // 2)
    for seed, (matrix, order) in enumerate(zip(np.ascontiguousarray(margins), orders, strict=True)):
        _descend(matrix, order, 0, _SWEEPS_NEAR)
        _kick(matrix, order[start : start + _NEAR], min(len(order), _KICKS_NEAR), seed)
        if len(order) > _NEAR:
            _descend(matrix, order, 0, _SWEEPS_NEAR)
    return orders


def _settle(margins: Ints, order: Ints, budget: Budget) -> None:
    """Descend to a local optimum, or as far as time allows."""
    idle, sweeps = 0, _MOVES_PER_STEP // max(1, len(order)) ** 2
    while (idle := _descend(margins, order, idle, sweeps)[1]) < 2 and budget.remaining:
        pass


@kernel_beyond(_SMALL)
def _descend(margins: Ints, order: Ints, idle: int, sweeps: int) -> tuple[int, int]:
    """Move each candidate to their best place, until two sweeps in a row are `idle` or the
    `sweeps` are used up. Gives the total gain, and the idle sweeps at the end.

    Moves that gain nothing are made too: with few ballots they are the way across a plateau.
    """
    total = 0
    while idle < 2 and sweeps:
        idle, sweeps = idle + 1, sweeps - 1
        for start in range(len(order)):
            mover = order[start]
            row = margins[mover]
            best, target, gain = 0, start, 0
            for place in range(start - 1, -1, -1):
                gain += row[order[place]]
                if gain >= best:
                    best, target = gain, place
            gain = 0
            for place in range(start + 1, len(order)):
                gain -= row[order[place]]
                if gain > best:
                    best, target = gain, place
            step = 1 if target > start else -1
            for place in range(start, target, step):
                order[place] = order[place + step]
            order[target] = mover
            if best:
                total, idle = total + best, 0
    return total, idle


@kernel_beyond(_SMALL)
def _kick(margins: Ints, order: Ints, kicks: int, seed: int) -> None:
    """A stretch of an order can be redone alone: its cost against the rest stays the same."""
    m, state = len(order), seed % 2**20 * 2039 + 1
    for _ in range(kicks):
        state = _after(state)
        length = min(m, int(6 * 12 ** (state % 1000 / 1000)))
        state = _after(state)
        start = min(m - length, max(0, state % m - length // 2))
        stretch = order[start : start + length].copy()
        gain = 0
        for _ in range(length):
            state = _after(state)
            i, j = state % length, state // length % length
            low, high = min(i, j), max(i, j)
            mover = stretch[low]
            for place in range(low, high):
                gain -= margins[mover, stretch[place + 1]]
                stretch[place] = stretch[place + 1]
            stretch[high] = mover
        if gain + _descend(margins, stretch, 0, _MOVES_PER_STEP)[0] >= 0:
            for place in range(length):  # Assigning to a slice would take seconds to compile.
                order[start + place] = stretch[place]


@kernel_beyond(_SMALL)
def _after(state: int) -> int:
    """Lehmer's generator, which draws the same whether compiled or not."""
    return state * 48271 % (2**31 - 1)
