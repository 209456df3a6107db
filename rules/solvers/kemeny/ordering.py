"""The search for one order of least cost, with a proof."""

import copy
import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from rules.arrays import Ints
from rules.budget import Budget
from rules.kernels import kernel
from rules.solvers.kemeny import local_search
from rules.solvers.kemeny.relaxation import Relaxation
from rules.solvers.mallows.subsets import Subsets

_ROUNDS_PER_STEP = 5
"""A step of the proof seeks odd cycles once, tightens this often, and rounds the solution."""
_TRIANGLES_STALL, _ROOT_STALL, _BRANCH_STALL = (8, 0.9), (6, 0.9), (2, 0.75)
"""Work has stalled when so many rounds, or steps, leave more than this share of the gap."""
_MAX_KEPT_TERMS = 5_000_000
"""Bounds the relaxations that waiting branches keep to start from, to about 150 MB."""
_SUBSET_CANDIDATES = 10
"""Up to this many, the subset recursion gives a good order sooner than a search."""


@dataclass
class _Branch:
    """The orders that reverse, or do not reverse, each of some pairs. None costs below `least`."""

    reversals: dict[int, bool]
    least: int
    relaxation: Relaxation
    """Until its first step, that of a branch which holds this one."""
    gaps: list[float] = field(default_factory=list)
    """What the bound fell short by after each step."""


def good_order(margins: Ints, budget: Budget) -> Ints:
    """An order that is usually best, in a fraction of a second and with no proof."""
    if len(margins) <= _SUBSET_CANDIDATES:
        recursion = Subsets(margins, Budget())
        return np.array(recursion.best_order(recursion.least_costs())[0])
    search = Search(margins, budget)
    search.relax(rounds=min(20, 400_000 // margins.size))
    return search.order


class Search:
    """The best `order` found, its `cost`, and a `bound` that no order's cost is below."""

    def __init__(self, margins: Ints, budget: Budget, start: Ints | None = None) -> None:
        self._budget = budget
        start = local_search.by_score(margins) if start is None else start
        self._numbering = local_search.improved(margins, start, 0, 0, budget)
        self._target: int | None = None
        self._begin(margins, np.arange(len(margins)))

    def _begin(self, margins: Ints, order: Ints) -> None:
        self._margins = margins[self._numbering].take(self._numbering, axis=1)
        # Every cost is a multiple of this unit, so a bound within one unit is a proof.
        self._unit = _common_factor(self._margins)
        if self._unit > 1:
            self._margins //= self._unit
        self._best, self._cost = order, local_search.cost_of(self._margins, order)
        self._bound = self._tries = 0

    def asking(self, margins: Ints, target: int) -> Self:
        """A search of similar margins, which only asks whether some order costs `target` or less.

        It starts from this one's order and cuts.
        """
        trial = copy.copy(self)
        trial._begin(margins, self._best)
        trial._target = target // trial._unit
        trial._try(self._best, kicks=0)
        if not trial.finished:
            trial._root = self._root.recosted(trial._margins)
        return trial

    @cached_property
    def _root(self) -> Relaxation:
        return Relaxation(self._margins)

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

    @property
    def _slack(self) -> float:
        """The most that a best order can add to the relaxation's bound, with room for rounding."""
        return (self._cost - self._root.bound) * (1 + 1e-9) + 1e-6 + 1e-12 * self._cost

    def possible_firsts(self) -> Ints:
        """Those whom the relaxation does not keep from being first in a best order."""
        return self._numbering[self._root.leads().sum(axis=0) <= self._slack]

    def places(self) -> tuple[Ints, Ints]:
        """Bounds on each candidate's highest and lowest place in any best order, counted from 0."""
        m, leads, slack = len(self._best), self._root.leads(), self._slack
        above, below = (
            (np.sort(side, axis=1).cumsum(axis=1) > slack).sum(axis=1) for side in (leads.T, leads)
        )
        own = np.argsort(self._numbering)
        return above[own], m - 1 - below[own]

    def offer(self, order: Ints) -> None:
        """Take an order that was found elsewhere, if it is better."""
        self._try(np.argsort(self._numbering)[order], kicks=0)

    def relax(self, rounds: int = 1_000) -> None:
        """The quick stage: triangle cuts, with solutions rounded to orders, until they stall."""
        gaps: list[float] = []
        while self._goes_on and len(gaps) < rounds and not _has_stalled(gaps, *_TRIANGLES_STALL):
            self._root.tighten(self._budget)
            self._bound = max(self._bound, self._root.least)
            gaps.append(self._wanted + 1 - self._root.bound)
            if len(gaps) % 3 == 0 and self._goes_on:
                self._round_off(self._root, kicks=len(self._best) // 4)

    def prove(self) -> None:
        """The slow stage, which ends only when `finished` or out of time.

        It adds cuts of odd cycles. Where those stall too, it branches on a pair, depth first.
        """
        self.relax()
        if not self._goes_on:
            return
        first_gap = self._cost - self._bound
        branches = [_Branch({}, self._bound, self._root)]
        while self._goes_on:
            if branches[-1].least > self._wanted:
                branches.pop()
            else:
                self._advance(branches)
            self._bound = min([self._wanted + 1, *(branch.least for branch in branches)])
            if self._target is None and not self.finished:
                done = 1 - (self._cost - self._bound) / first_gap
                self._budget.report("proving-order", done, self.cost - self.bound)

    def _advance(self, branches: list[_Branch]) -> None:
        """Take one step on the last branch, and split it if it has stalled."""
        branch = branches[-1]
        if branch.reversals and not branch.gaps:
            branch.relaxation = branch.relaxation.deciding(branch.reversals)
        relaxation = branch.relaxation
        for done in range(_ROUNDS_PER_STEP):
            relaxation.tighten(self._budget, thorough=done == 0)
            branch.least = max(branch.least, relaxation.least)
            if branch.least > self._wanted or not self._budget.remaining:
                return
        self._round_off(relaxation, kicks=len(self._best) // 2)
        branch.gaps.append(self._wanted + 1 - relaxation.bound)
        stalled = _has_stalled(branch.gaps, *(_BRANCH_STALL if branch.reversals else _ROOT_STALL))
        if stalled and (doubt := relaxation.most_doubtful()):
            pair, likely = doubt
            branches.pop()
            has_room = len(branches) * relaxation.terms <= _MAX_KEPT_TERMS
            kept = relaxation if has_room else branches[-1].relaxation
            branches.append(_Branch(branch.reversals | {pair: not likely}, branch.least, kept))
            branches.append(_Branch(branch.reversals | {pair: likely}, branch.least, relaxation))

    def _round_off(self, relaxation: Relaxation, kicks: int) -> None:
        self._try(relaxation.rounded(), kicks)
        if self._tries % 3 == 2:
            self._try(self._best, kicks)

    def _try(self, order: Ints, kicks: int) -> None:
        self._tries += 1
        order = local_search.improved(self._margins, order, kicks, self._tries, self._budget)
        cost = local_search.cost_of(self._margins, order)
        if cost <= self._cost:
            self._best, self._cost = order, cost


@kernel
def _common_factor(margins: Ints) -> int:
    """The greatest common divisor, or 1 if all are 0. It seldom has to read far."""
    factor = 0
    for margin in margins.flat:
        if margin and (not factor or margin % factor):
            factor = math.gcd(factor, margin)
            if factor == 1:
                break
    return factor or 1


def _has_stalled(gaps: list[float], patience: int, share: float) -> bool:
    return len(gaps) > patience and min(gaps[-patience:]) > share * min(gaps[:-patience])
