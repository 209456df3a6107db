"""A lower bound on the cost of any order, from the linear relaxation with triangle cuts.

Candidates are numbered in a good order, and x[i, j] = 1, for i < j, means that the pair is
reversed. An x is an order exactly when 0 ≤ x[i,j] + x[j,k] − x[i,k] ≤ 1 for all i < j < k.

The relaxation is solved by the proximal method of multipliers, with one coordinate step for each
cut in turn. A step takes nanoseconds, and any multipliers at all give a valid bound, so there is no
need to converge: the costs are integers, and a bound within 1 of an order proves it.
"""

import numpy as np

from rules.arrays import Floats, Ints
from rules.budget import Budget
from rules.kernels import kernel

_PASSES = 20
"""Passes over all the cuts in one round of tightening."""
_STEPS_PER_CALL = 3_000_000
"""The cuts and pairs that one kernel call visits. The time limit is checked between calls."""
_VIOLATED = 1e-3
"""A triangle inequality must be violated by more than this to become a cut."""


class Relaxation:
    """The cuts found so far, with their multipliers.

    A cut is a row (ij, jk, ik, side): three flat indexes into x, and +1 for the upper side of the
    inequality or −1 for the lower.
    """

    def __init__(self, margins: Ints) -> None:
        self.size = len(margins)
        self.costs = np.triu(margins, 1).astype(float).ravel()
        self.constant = float(np.tril(np.maximum(margins, 0)).sum())
        self.cuts = np.empty((0, 4), np.int64)
        self._multipliers = np.empty(0)
        self._step = 1 / np.abs(margins[margins != 0]).mean()
        self.reduced_costs = self.costs.copy()
        self._unclipped = -self._step * self.costs
        self.bound = 0.0

    @property
    def x(self) -> Floats:
        """The fractional solution."""
        return np.clip(self._unclipped, 0, 1)

    def tighten(self, budget: Budget | None = None) -> None:
        """Swap idle cuts for violated ones, and improve the multipliers as far as time allows."""
        budget = budget or Budget()
        binding = self._multipliers > 0
        cuts = np.vstack([self.cuts[binding], violated_cuts(self.x, self.size)])
        if not budget.remaining:
            return
        multipliers = np.zeros(len(cuts))
        multipliers[: binding.sum()] = self._multipliers[binding]
        unique = distinct(cuts, self.size)
        self.cuts, self._multipliers = cuts[unique], multipliers[unique]
        state = self.cuts, self._multipliers, self._unclipped, self.reduced_costs, self._step
        stride = max(1, _STEPS_PER_CALL // (len(self.cuts) + len(self.costs)))
        for done in range(0, _PASSES, stride):
            if budget.remaining:
                _ascend(*state, min(stride, _PASSES - done))
        # Worked out afresh, so that the bound owes nothing to rounding in earlier steps.
        pushes = (self._multipliers * self.cuts[:, 3])[:, None] * [1, 1, -1]
        pushed = np.bincount(self.cuts[:, :3].ravel(), pushes.ravel(), len(self.costs))
        self.reduced_costs = self.costs + pushed
        paid = self._multipliers[self.cuts[:, 3] > 0].sum()
        self.bound = float(self.constant + np.minimum(self.reduced_costs, 0).sum() - paid)


def distinct(cuts: Ints, size: int) -> Ints:
    """The index of each different cut's first occurrence."""
    keys = (cuts[:, 0] * size**2 + cuts[:, 1]) * 2 + (cuts[:, 3] > 0)
    return np.unique(keys, return_index=True)[1]


def rounded(x: Floats, size: int) -> Ints:
    """The order by each candidate's fractional number of others above them."""
    reversals = x.reshape(size, size)
    return np.argsort(
        np.arange(size) + reversals.sum(axis=1) - reversals.sum(axis=0), kind="stable"
    )


@kernel
def violated_cuts(x: Floats, size: int) -> Ints:
    """For each pair (i, k) and each side, one of the most violated triangles."""
    # Whole numbers let the compiler vectorise the search for the largest and the smallest.
    one = 2**13
    rows = (x.reshape(size, size) * one + 0.5).astype(np.int16)
    columns = rows.T.copy()
    cuts = np.empty((size * size, 4), np.int64)
    # Most pairs are not reversed at all. Row i has none after last[i], nor column k before top[k].
    last, top = np.zeros(size, np.int64), np.full(size, size)
    for i in range(size):
        for k in range(i + 1, size):
            if rows[i, k]:
                last[i], top[k] = k, min(i, top[k])
    found = 0
    for i in range(size):
        for k in range(i + 2, size):
            if not rows[i, k] and last[i] < top[k]:
                continue
            first, second = rows[i, i + 1 : k], columns[k, i + 1 : k]
            highest, lowest = np.int16(0), np.int16(2 * one)
            for j in range(len(first)):
                both = np.int16(first[j] + second[j])
                highest, lowest = max(highest, both), min(lowest, both)
            for side in (1, -1):
                edge = rows[i, k] + (one if side > 0 else 0)
                worst = highest - edge if side > 0 else edge - lowest
                if worst > _VIOLATED * one:
                    # Starting from a scattered place spreads the cuts over many pairs.
                    j = (i * 7919 + k * 104729 + found * 31) % len(first)
                    while side * (first[j] + second[j] - edge) < 0.9 * worst:
                        j = (j + 1) % len(first)
                    j += i + 1
                    cuts[found, 0], cuts[found, 1] = i * size + j, j * size + k
                    cuts[found, 2], cuts[found, 3] = i * size + k, side
                    found += 1
    return cuts[:found]


@kernel
def _ascend(
    cuts: Ints, multipliers: Floats, z: Floats, reduced: Floats, step: float, passes: int
) -> None:
    """x is z clipped to [0, 1], and z is the last x less `step` times the reduced costs."""
    for _ in range(passes):
        for cut in range(len(cuts)):
            ij, jk, ik, side = cuts[cut, 0], cuts[cut, 1], cuts[cut, 2], cuts[cut, 3]
            total = min(1.0, max(0.0, z[ij])) + min(1.0, max(0.0, z[jk]))
            violation = side * (total - min(1.0, max(0.0, z[ik])) - 0.5) - 0.5
            change = max(-multipliers[cut], violation / (3 * step))
            multipliers[cut] += change
            for pair, push in ((ij, side * change), (jk, side * change), (ik, -side * change)):
                reduced[pair] += push
                z[pair] -= step * push
        for pair in range(len(z)):
            z[pair] = min(1.0, max(0.0, z[pair])) - step * reduced[pair]
