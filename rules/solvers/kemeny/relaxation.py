"""A lower bound on the cost of any order, from a linear relaxation with cuts.

It is solved by the proximal method of multipliers, with one coordinate step for each cut in turn.
A step takes nanoseconds, and any multipliers at all give a valid bound, so there is no need to
converge: the costs are integers, and a bound within 1 of an order proves it.
"""

import copy
import math
from collections.abc import Mapping
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rules.arrays import Floats, Ints
from rules.budget import Budget
from rules.kernels import kernel
from rules.solvers.kemeny import cuts, odd_cycles, triangles
from rules.solvers.kemeny.cuts import Cuts

_PASSES = 20
"""Passes over all the cuts in one round of tightening."""
_STEPS_PER_CALL = 10_000_000
"""The terms and pairs that one kernel call visits. The time limit is checked between calls."""
_FRACTIONAL = 0.02
"""An x must be this far from 0 and 1 to count as fractional."""

Columns = NDArray[np.uint32]


class Relaxation:
    """The cuts found so far, and a fractional order `x`. `cuts.py` says how pairs are indexed.

    Only the `pairs` that are reversed or in some cut are held, since all others stay at 0. Those
    that a branch has decided come first. No order that keeps those decisions costs less than
    `bound`, and `least` is that bound rounded up, exactly.
    """

    def __init__(self, margins: Ints) -> None:
        self._size, self._costs = len(margins), margins.ravel()
        self.pairs = np.flatnonzero(np.triu(margins < 0))
        self.x = np.ones(len(self.pairs))
        self._reduced = self._costs[self.pairs].astype(float)
        self._constant = -int(self._costs[self.pairs].sum())
        self._decided = 0
        self._cuts = cuts.no_cuts()
        self._step = 0.6 * (len(self.pairs) + 1) / (self._constant + 1)
        self._rounds = 0
        self.bound, self.least = 0.0, 0

    @property
    def terms(self) -> int:
        """The terms of all cuts, which the memory is in proportion to."""
        return len(self._cuts.pairs)

    def tighten(self, budget: Budget, thorough: bool = False) -> None:
        """Swap idle cuts for violated ones, and improve the multipliers as far as time allows.

        If `thorough`, it also seeks cuts of odd cycles, which take several rounds' time to find.
        """
        self._rounds += 1
        renewed = self._renewed_cuts(thorough)
        if not budget.remaining:
            return
        self._cuts = renewed
        self.pairs, self.x, columns = _gathered(
            self.pairs, self.x, self._decided, self._costs, renewed.pairs
        )
        costs = self._costs[self.pairs]
        state = renewed, columns, costs, self.x, self._decided
        stride = max(1, _STEPS_PER_CALL // (len(columns) + len(costs) + 1))
        x, multipliers = self.x.copy(), renewed.multipliers.copy()
        for done in range(0, _PASSES, stride):
            if budget.remaining:
                _ascend(*state, self._step, min(stride, _PASSES - done))
        self._balance(self.x - x, renewed.multipliers - multipliers)
        total, scale, self._reduced = _bound(*state)
        self.bound, self.least = self._constant + total / scale, self._constant - -total // scale

    def _balance(self, x_moves: Floats, multiplier_moves: Floats) -> None:
        """Shift the step in favour of the side that has further to go, whatever the costs' scale.

        A longer step moves x faster, and the multipliers more slowly.
        """
        ours, theirs = (math.sqrt(moves @ moves) for moves in (x_moves, multiplier_moves))
        ratio = (ours + 1e-9) / (theirs * self._step + 1e-9)
        self._step = min(1e3, max(1e-15, self._step * min(10, max(0.1, ratio)) ** 0.1))

    def _renewed_cuts(self, thorough: bool) -> Cuts:
        shares = cuts.shares_of(self.pairs, self.x, self._size)
        found = triangles.violated(shares, self.pairs, self._rounds)
        ends = np.arange(1, len(found) + 1)
        if thorough:
            fractional = self.pairs[np.abs(self.x - 0.5) < 0.5 - _FRACTIONAL]
            runs, run_ends = odd_cycles.violated(shares, fractional, self._rounds)
            found, ends = np.vstack([found, runs]), np.append(ends, run_ends + len(found))
        return cuts.renewed(self._cuts, found, ends, shares)

    def rounded(self) -> Ints:
        """The order by each candidate's fractional number of others above them."""
        down, up = (np.bincount(c, self.x, self._size) for c in divmod(self.pairs, self._size))
        return np.argsort(np.arange(self._size) + down - up, kind="stable")

    def leads(self) -> Floats:
        """[a, b] is the least that putting b above a adds to the bound."""
        reduced = np.triu(self._costs.reshape(self._size, -1)).astype(float)
        reduced.flat[self.pairs] = self._reduced
        return np.maximum(reduced - reduced.T, 0)

    def most_doubtful(self) -> tuple[int, bool] | None:
        """A fractional pair on which much of the bound rests, and whether it is nearer reversed."""
        loads = np.repeat(self._cuts.multipliers, np.diff(self._cuts.starts))
        load = np.bincount(self._cuts.pairs, loads, self._size**2)[self.pairs]
        doubts = np.minimum(self.x, 1 - self.x) * (load + 1e-9)
        if not doubts.any():
            return None
        return int(self.pairs[doubts.argmax()]), bool(self.x[doubts.argmax()] > 0.5)

    def recosted(self, margins: Ints) -> "Relaxation":
        """One for other margins, which starts from these cuts: they hold whatever the costs."""
        other = Relaxation(margins)
        ratio = (np.abs(margins).sum() + 1) / (np.abs(self._costs).sum() + 1)
        added = np.setdiff1d(other.pairs, self.pairs, assume_unique=True)
        other.pairs, other.x = np.append(self.pairs, added), np.append(self.x, np.ones(len(added)))
        other._reduced = other._costs[other.pairs].astype(float)
        other._cuts = self._cuts._replace(multipliers=self._cuts.multipliers * ratio)
        other._step = self._step / ratio
        return other

    def deciding(self, reversals: Mapping[int, bool]) -> Self:
        """A copy for the orders that reverse, or do not reverse, each of these pairs."""
        branch, others = copy.copy(self), ~np.isin(self.pairs, list(reversals))
        branch.pairs = np.append(list(reversals), self.pairs[others])
        branch.x = np.append(list(reversals.values()), self.x[others])
        branch._decided = len(reversals)
        return branch


@kernel
def _gathered(
    pairs: Ints, x: Floats, decided: int, costs: Ints, terms: Columns
) -> tuple[Ints, Floats, Columns]:
    """The pairs that must now be held, their x, and the place among them of each term's pair."""
    places, count = np.zeros(len(costs), np.uint32), 0  # Counted from 1.
    room = min(len(costs), len(pairs) + len(terms))
    held, values = np.empty(room, np.int64), np.zeros(room)
    for column in range(len(pairs)):
        pair = pairs[column]
        if column < decided or x[column] > 0 or costs[pair] < 0:
            held[count], values[count] = pair, x[column]
            count += 1
            places[pair] = count
    columns = np.empty(len(terms), np.uint32)
    for term in range(len(terms)):
        if not places[terms[term]]:
            held[count] = terms[term]
            count += 1
            places[terms[term]] = count
        columns[term] = places[terms[term]] - 1
    return held[:count], values[:count], columns


@kernel
def _ascend(
    cuts: Cuts, columns: Columns, costs: Ints, x: Floats, decided: int, step: float, passes: int
) -> None:
    """Improve the multipliers and x. Within a pass, x is z clipped to [0, 1], and z is the last x
    less the reduced costs. Costs and multipliers are here multiplied by `step`.
    """
    starts, _, weights, limits, multipliers = cuts
    reduced, z, rates = np.empty(len(x)), np.empty(len(x)), np.empty(len(limits))
    for column in range(len(x)):
        reduced[column] = costs[column] * step if column >= decided else (0.5 - x[column]) * np.inf
    for cut in range(len(limits)):
        multipliers[cut] *= step
        squares = 0.0
        for term in range(starts[cut], starts[cut + 1]):
            reduced[columns[term]] += multipliers[cut] * weights[term]
            squares += weights[term] * weights[term]
        rates[cut] = 1 / squares
    for _pass in range(passes):
        for column in range(len(x)):
            z[column] = x[column] - reduced[column]
        for cut in range(len(limits)):
            # Unsigned indexes spare a test for negative ones.
            terms = range(np.uint64(starts[cut]), np.uint64(starts[cut + 1]))
            violation = -float(limits[cut])
            for at in terms:
                violation += weights[at] * min(1.0, max(0.0, z[columns[at]]))
            change = max(-multipliers[cut], violation * rates[cut])
            multipliers[cut] += change
            for at in terms:
                z[columns[at]] -= change * weights[at]
        for column in range(decided, len(x)):
            reduced[column] = x[column] - z[column]
            x[column] = min(1.0, max(0.0, z[column]))
    for cut in range(len(limits)):
        multipliers[cut] /= step


@kernel
def _bound(
    cuts: Cuts, columns: Columns, costs: Ints, x: Floats, decided: int
) -> tuple[int, int, Floats]:
    """The least that reversing pairs can add to the cost, as a fraction, and the reduced costs.

    The multipliers are rounded to whole numbers of a small unit, so the arithmetic is exact.
    """
    starts, _, weights, limits, multipliers = cuts
    largest = 1.0  # No sum below is larger than this many units.
    for cost in costs:
        largest += abs(cost)
    for cut in range(len(limits)):
        largest += multipliers[cut] * abs(limits[cut])
        for term in range(starts[cut], starts[cut + 1]):
            largest += multipliers[cut] * abs(weights[term])
    fits = largest < 2.0**61
    scale = 1 << int(61 - math.log2(largest)) if fits else 1
    reduced, total = np.empty(len(costs), np.int64), 0
    for column in range(len(costs)):
        reduced[column] = costs[column] * scale
    for cut in range(len(limits) if fits else 0):
        multiplier = int(multipliers[cut] * scale)
        total -= multiplier * limits[cut]
        for term in range(starts[cut], starts[cut + 1]):
            reduced[columns[term]] += multiplier * weights[term]
    plain = np.empty(len(costs))
    for column in range(len(costs)):
        if x[column] if column < decided else reduced[column] < 0:
            total += reduced[column]
        plain[column] = reduced[column] / scale
    return total, scale, plain
