"""The search for one order of least cost, with a proof."""

import math

import numpy as np

from rules.arrays import Floats, Ints
from rules.budget import Budget
from rules.solvers.kemeny import integer, local_search, triangles

_PATIENCE = 25
"""Rounds in which the relaxation's gap must shrink by a twentieth, or it has stalled."""

_MAX_INTEGER_CUTS = 25_000
"""With more, HiGHS would prove nothing in any time worth waiting."""


def good_order(margins: Ints, budget: Budget) -> Ints:
    """An order that is usually best, in a fraction of a second and with no proof."""
    search = Search(margins, budget)
    search.relax(rounds=min(20, 400_000 // margins.size))
    return search.order


class Search:
    """The best `order` found, its `cost`, and a `bound` that no order's cost is below.

    With a `target`, the only question is whether some order costs that or less.
    """

    def __init__(
        self, margins: Ints, budget: Budget, start: Ints | None = None, target: int | None = None
    ) -> None:
        self._budget = budget
        start = local_search.by_score(margins) if start is None else start
        self._numbering = local_search.improved(margins, start, len(margins) // 4, 0, budget)
        # Every cost is a multiple of this unit, so a bound within one unit is a proof.
        self._unit = int(np.gcd.reduce(margins, axis=None)) or 1
        self._margins = margins[self._numbering].take(self._numbering, axis=1)
        if self._unit > 1:
            self._margins //= self._unit
        self._target = None if target is None else target // self._unit
        self._best = np.arange(len(margins))
        self._cost = local_search.cost_of(self._margins, self._best)
        self._bound = 0
        self._rounds = 0
        self._relaxation: triangles.Relaxation | None = None
        self._cuts = np.empty((0, 4), np.int64)

    @property
    def order(self) -> Ints:
        """The best order found."""
        return self._numbering[self._best]

    @property
    def cost(self) -> int:
        """The total of the margins that `order` goes against."""
        return self._cost * self._unit

    @property
    def bound(self) -> int:
        """No order costs less."""
        return self._bound * self._unit

    @property
    def finished(self) -> bool:
        """Whether the order is proven, or the question of the target is answered."""
        return self._bound > self._wanted or self._cost <= self._wanted

    @property
    def _goes_on(self) -> bool:
        return not self.finished and self._budget.remaining > 0

    @property
    def _wanted(self) -> int:
        """The cost to reach: the target if there is one, or else one below the best so far."""
        return self._cost - 1 if self._target is None else self._target

    def places(self) -> tuple[Ints, Ints]:
        """Bounds on each candidate's highest and lowest place in any best order, counted from 0.

        Going against a pair's reduced cost adds that much to the relaxation's bound, and a best
        order costs no more than this one.
        """
        m, relaxation = len(self._best), self._relaxation
        reduced = relaxation.reduced_costs.reshape(m, m) if relaxation else np.triu(self._margins)
        slack = (self._cost - (relaxation.bound if relaxation else 0)) * (1 + 1e-9)
        slack += 1e-6 + 1e-12 * self._cost
        leads = np.maximum(reduced - reduced.T, 0)
        above, below = (
            (np.sort(side, axis=1).cumsum(axis=1) > slack).sum(axis=1) for side in (leads.T, leads)
        )
        own = np.argsort(self._numbering)
        return above[own], m - 1 - below[own]

    def offer(self, order: Ints) -> None:
        """Take an order that was found elsewhere, if it is better."""
        self._try(np.argsort(self._numbering)[order], kicks=0)

    def relax(self, rounds: int = 1_000) -> None:
        """The quick stage: cutting planes, with each solution rounded, until they stall."""
        gaps: list[float] = []
        while self._goes_on and len(gaps) < rounds:
            relaxation = self._round()
            gaps.append(min([self._wanted + 1 - relaxation.bound, *gaps[-1:]]))
            if len(gaps) > _PATIENCE and gaps[-1] > 0.95 * gaps[-_PATIENCE]:
                break

    def prove(self) -> None:
        """The slow stage, which ends only when `finished` or out of time."""
        self.relax()
        first_gap = self._cost - self._bound
        for _ in range(3 * _PATIENCE):  # A better order makes the proof far shorter.
            if self._goes_on:
                self._round(kicks=len(self._best))
                self._report(first_gap)
        hopeful = True
        while self._goes_on:
            if hopeful and len(self._cuts) <= _MAX_INTEGER_CUTS:
                hopeful = self._branch(first_gap)
            else:
                self._round(kicks=len(self._best))
                self._report(first_gap)

    def _branch(self, first_gap: int) -> bool:
        """Run one integer program. True if it gave an x, and with that new cuts or a new order."""
        assert self._relaxation
        for news in integer.within(self._wanted, self._relaxation, self._cuts, self._budget):
            self._raise_bound(news.bound)
            self._report(first_gap)
            if news.x is not None:
                self._keep(triangles.violated_cuts(news.x, len(self._best)))
                self._round_off(news.x, kicks=len(self._best))
                return True
        return False

    def _report(self, first_gap: int) -> None:
        if self._target is None and not self.finished:
            done = 1 - (self._cost - self._bound) / first_gap
            self._budget.report("proving-order", done, self.cost - self.bound)

    def _round(self, kicks: int = 0) -> triangles.Relaxation:
        relaxation = self._relaxation = self._relaxation or triangles.Relaxation(self._margins)
        relaxation.tighten(self._budget)
        self._rounds += 1
        self._raise_bound(relaxation.bound)
        if not self._budget.remaining:
            return relaxation
        if self._rounds > 3 and len(self._cuts) <= _MAX_INTEGER_CUTS:
            self._keep(relaxation.cuts)
        if not self.finished and (kicks or self._rounds % 3 == 0):
            self._round_off(relaxation.x, kicks or len(self._best) // 4)
        return relaxation

    def _keep(self, cuts: Ints) -> None:
        cuts = np.vstack([self._cuts, cuts])
        self._cuts = cuts[triangles.distinct(cuts, len(self._best))]

    def _round_off(self, x: Floats, kicks: int) -> None:
        self._try(triangles.rounded(x, len(self._best)), kicks)
        if self._rounds % 4 == 0:
            self._try(self._best, kicks)

    def _try(self, order: Ints, kicks: int) -> None:
        order = local_search.improved(self._margins, order, kicks, self._rounds, self._budget)
        cost = local_search.cost_of(self._margins, order)
        if cost <= self._cost:
            self._best, self._cost = order, cost

    def _raise_bound(self, bound: float) -> None:
        if bound > self._bound:
            self._bound = max(self._bound, math.ceil(bound - 1e-6 - 1e-12 * bound))
