"""An order of least cost and everyone who takes a seat in one, as far as time allows."""

from dataclasses import dataclass

import numpy as np

from rules.arrays import Ints
from rules.ballots import majority
from rules.budget import Budget, OutOfTime
from rules.solvers.kemeny import prefixes
from rules.solvers.kemeny.ordering import Search
from rules.solvers.kemeny.top_places import TopPlaces
from rules.solvers.mallows import subsets
from rules.solvers.mallows.top_sets import TopSets

_SUBSET_CANDIDATES = 22
"""A tier of up to this many candidates goes straight to the subset recursion."""


@dataclass(frozen=True)
class BestOrders:
    """`order` is within `gap` of the least cost.

    `tops` take a seat in some best order, and `tied` are those of them who do not in all. Unless
    `settled`, both may hold too many.
    """

    order: list[int]
    gap: int
    tops: list[int]
    tied: list[int]
    settled: bool


def best_orders(margins: Ints, budget: Budget, seats: int = 1) -> BestOrders:
    """Solve each tier of the majority graph alone: every best order keeps the tiers in turn.

    Quick work on all tiers comes first, then the winners, and the proof of the lower places last.
    With no seats, only one order is sought.
    """
    members = majority.tiers(margins)
    budget.report("ordering")
    tiers, left = [], seats
    for own in members:
        tiers.append(_Tier(margins[own].take(own, axis=1), min(max(left, 0), len(own)), budget))
        left -= len(own)
    for tier in tiers:
        tier.settle()
    for tier in tiers:
        tier.prove()
    pairs = list(zip(members, tiers, strict=True))
    order = [own[c] for own, tier in pairs for c in tier.order]
    safe = {own[c] for own, tier in pairs for c in tier.safe}
    tied = [own[c] for own, tier in pairs for c in sorted(tier.tops - tier.safe)]
    tops = [c for c in order if c in safe] + tied
    gap, settled = sum(tier.gap for tier in tiers), all(tier.settled for tier in tiers)
    return BestOrders(order, gap, tops, tied if len(tops) > seats else [], settled)


class _Tier:
    """A small tier is solved at once by the subset recursion, and a large one by a `Search`.

    Of its members, `tops` may take one of its seats, and `safe` are known to in every best order.
    """

    def __init__(self, margins: Ints, seats: int, budget: Budget) -> None:
        self._margins = margins
        self._seats = seats
        self._budget = budget
        self._search: Search | None = None
        self._order = [0]
        self.settled = seats in (0, len(margins))
        self.tops = set(range(len(margins) if seats else 0))
        self.safe = set(range(seats if self.settled else 0))
        if len(margins) == 1 or (len(margins) <= _SUBSET_CANDIDATES and self._enumerate()):
            return
        search = Search(margins, budget)
        search.relax()
        if search.finished or len(margins) > subsets.MAX_CANDIDATES or not self._enumerate():
            self._search = search

    def _enumerate(self) -> bool:
        recursion = TopSets(self._margins, self._seats, self._budget)
        try:
            least = recursion.least_costs()
            self._order, firsts = recursion.best_order(least)
            if self._seats == 1:
                self.tops = set(firsts)
            elif not self.settled:
                inside, outside = np.split(recursion.costs_from(least) == least[-1], 2)
                self.tops = set(np.flatnonzero(inside).tolist())
                self.safe = set(np.flatnonzero(~outside).tolist())
        except OutOfTime:
            return False
        self.settled = True
        return True

    @property
    def order(self) -> list[int]:
        return self._search.order.tolist() if self._search else self._order

    @property
    def gap(self) -> int:
        return self._search.cost - self._search.bound if self._search else 0

    def prove(self) -> None:
        if self._search:
            self._search.prove()

    def settle(self) -> None:
        if self._search is None or self.settled:
            return
        self._budget.report("proving-winners")
        if self._seats == 1:
            self._settle_firsts(self._search)
        else:
            places = TopPlaces(self._margins, self._seats, self._search, self._budget)
            self.tops, self.safe, self.settled = places.settle()

    def _settle_firsts(self, search: Search) -> None:
        """Narrow the winners down by ever costlier means."""
        hopeful = np.flatnonzero(self._margins.sum(axis=1) >= 0).tolist()
        moment = self._budget.at_least(0.1)  # Worth spending even out of time.
        self.tops = {c for c in hopeful if not (moment.remaining and self._is_preceded(c))}
        if self._are_alike():
            return
        possible, _, sure = prefixes.possible_tops(self._margins, 1, self._budget)
        self.tops &= possible
        self.settled = sure
        if sure or self._are_alike():
            return
        self._test_each(search, thorough=False)
        if not self.settled:
            self.prove()
            self._test_each(search, thorough=True)

    def _are_alike(self) -> bool:
        """Whether those left have equal margins against everyone, and so must all be winners."""
        rows = self._margins[sorted(self.tops)]
        self.settled = bool((rows == rows[0]).all())
        return self.settled

    def _is_preceded(self, c: int) -> bool:
        """Whether some x is above c in every best order, as swapping or moving them would gain."""
        w = self._margins
        rivals = np.flatnonzero(w[:, c] > 0)
        # Σ over other z of max(0, w[c,z] + w[z,x]). The terms for z = c and z = x are 0.
        between = np.maximum(0, w[c] - w[rivals]).sum(axis=1)
        return bool((2 * w[rivals, c] > between).any())

    def _test_each(self, search: Search, thorough: bool) -> None:
        """Put each contender first, and ask whether the rest can then match the best cost."""
        verdicts: dict[bytes, bool | None] = {}  # By row of margins: twins share one test.
        cost = search.cost
        for c in sorted(self.tops):
            row = self._margins[c].tobytes()
            if row not in verdicts:
                verdicts[row] = self._matches(c, search, thorough)
            if verdicts[row] is False:
                self.tops.remove(c)
        # A match shows a winner only if the cost that it matched is the least.
        if not self._are_alike():
            self.settled = search.bound == cost and None not in verdicts.values()

    def _matches(self, c: int, search: Search, thorough: bool) -> bool | None:
        """Whether an order that starts with c costs no more than the best. None if unknown."""
        if search.order[0] == c:
            return True
        if not self._budget.remaining:
            return None
        others = search.order[search.order != c]
        target = search.cost - int(np.maximum(self._margins[:, c], 0).sum())
        rest = self._margins[np.ix_(others, others)]
        trial = Search(rest, self._budget, np.arange(len(others)), target)
        if thorough:
            trial.prove()
        else:
            trial.relax()
        search.offer(np.append(c, others[trial.order]))
        return trial.cost <= target if trial.finished else None
