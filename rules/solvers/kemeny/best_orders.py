"""An order of least cost and everyone who takes a seat in one, as far as time allows."""

from dataclasses import dataclass

import numpy as np

from rules.arrays import Ints
from rules.ballots import majority
from rules.budget import Budget, OutOfTime
from rules.solvers.kemeny.first_place import FirstPlace
from rules.solvers.kemeny.ordering import Search
from rules.solvers.kemeny.top_places import TopPlaces
from rules.solvers.mallows import subsets
from rules.solvers.mallows.top_sets import TopSets

_SUBSET_CANDIDATES = 22
"""The subset recursion takes at most a few hundredths of a second for this many candidates."""
_FEW = 11
"""In a larger election, a search is tried first on a tier of more than this many."""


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
    everyone = majority.tiers(margins)
    budget.report("ordering")
    direct = (
        _SUBSET_CANDIDATES if len(margins) <= _SUBSET_CANDIDATES else min(_FEW, _SUBSET_CANDIDATES)
    )
    order: list[int] = []
    safe: set[int] = set()
    tiers: list[tuple[int, list[int], _Tier]] = []
    for own in everyone:
        open_seats = min(max(seats - len(order), 0), len(own))
        if len(own) > 1:
            among = margins.take(own, axis=0).take(own, axis=1)
            tiers.append((len(order), own, _Tier(among, open_seats, budget, len(own) <= direct)))
        elif open_seats:
            safe.update(own)
        order += own
    for _, _, tier in tiers:
        tier.settle()
    tied: list[int] = []
    for start, own, tier in tiers:
        tier.prove()
        order[start : start + len(own)] = [own[c] for c in tier.order]
        safe.update(own[c] for c in tier.safe)
        tied += [own[c] for c in sorted(tier.tops - tier.safe)]
    tops = [c for c in order if c in safe] + tied
    gap, settled = sum(tier.gap for *_, tier in tiers), all(tier.settled for *_, tier in tiers)
    return BestOrders(order, gap, tops, tied if len(tops) > seats else [], settled)


class _Tier:
    """A small tier is solved at once by the subset recursion, and a large one by a `Search`.

    Of its members, `tops` may take one of its seats, and `safe` are known to in every best order.
    """

    def __init__(self, margins: Ints, seats: int, budget: Budget, is_small: bool) -> None:
        self._margins = margins
        self._seats = seats
        self._budget = budget
        self._search: Search | None = None
        self._order: list[int] = []
        self.settled = seats in (0, len(margins))
        self.tops = set(range(len(margins) if seats else 0))
        self.safe = set(range(seats if self.settled else 0))
        if is_small and self._enumerate():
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
            firsts = FirstPlace(self._margins, self._search, self._budget)
            self.tops, self.settled = firsts.settle()
        elif len(self._margins) > _SUBSET_CANDIDATES or not self._enumerate():
            places = TopPlaces(self._margins, self._seats, self._search, self._budget)
            self.tops, self.safe, self.settled = places.settle()
