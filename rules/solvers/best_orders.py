"""An order of least cost and everyone who is first in one, as far as time allows."""

from dataclasses import dataclass

import numpy as np

from rules import majority
from rules.arrays import Ints
from rules.budget import Budget, OutOfTime
from rules.solvers import prefixes, subsets
from rules.solvers.ordering import Search

_SUBSET_CANDIDATES = 22


@dataclass(frozen=True)
class BestOrders:
    """`order` is within `gap` of the least cost. Unless `settled`, `firsts` may hold too many."""

    order: list[int]
    gap: int
    firsts: list[int]
    settled: bool


def best_orders(margins: Ints, budget: Budget, all_firsts: bool = True) -> BestOrders:
    """Solve each tier of the majority graph alone: every best order keeps the tiers in turn.

    Quick work on all tiers comes first, then the winners, and the proof of the lower places last.
    Without `all_firsts`, only one order is sought.
    """
    members = majority.tiers(margins)
    budget.report("Finding a good order")
    tiers = [_Tier(margins[np.ix_(tier, tier)], budget) for tier in members]
    if all_firsts:
        tiers[0].settle_firsts()
    for tier in tiers:
        tier.prove()
    order = [own[c] for own, tier in zip(members, tiers, strict=True) for c in tier.order]
    firsts = [members[0][c] for c in sorted(tiers[0].firsts)]
    return BestOrders(order, sum(tier.gap for tier in tiers), firsts, tiers[0].settled)


class _Tier:
    """A small tier is solved at once by the subset recursion, and a large one by a `Search`."""

    def __init__(self, margins: Ints, budget: Budget) -> None:
        self._margins = margins
        self._budget = budget
        self._search: Search | None = None
        self._order, self.firsts, self.settled = [0], {0}, True
        if len(margins) == 1 or (len(margins) <= _SUBSET_CANDIDATES and self._enumerate()):
            return
        search = Search(margins, budget)
        search.relax()
        if search.finished or len(margins) > subsets.MAX_CANDIDATES or not self._enumerate():
            self._search, self.settled = search, False
            self.firsts = set(np.flatnonzero(margins.sum(axis=1) >= 0).tolist())

    def _enumerate(self) -> bool:
        try:
            self._order, firsts = subsets.Subsets(self._margins, self._budget).best_order()
        except OutOfTime:
            return False
        self.firsts = set(firsts)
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

    def settle_firsts(self) -> None:
        """Narrow the winners down by ever costlier means."""
        if self._search is None:
            return
        self._budget.report("Proving who wins")
        self.firsts = {c for c in self.firsts if not self._is_preceded(c)}
        if self._are_alike():
            return
        possible, sure = prefixes.possible_firsts(self._margins, self._budget)
        self.firsts &= possible
        self.settled = sure
        if sure or self._are_alike():
            return
        self._test_each(self._search, thorough=False)
        if not self.settled:
            self.prove()
            self._test_each(self._search, thorough=True)

    def _are_alike(self) -> bool:
        """Whether those left have equal margins against everyone, and so must all be winners."""
        rows = self._margins[sorted(self.firsts)]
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
        for c in sorted(self.firsts):
            row = self._margins[c].tobytes()
            if row not in verdicts:
                verdicts[row] = self._matches(c, search, thorough)
            if verdicts[row] is False:
                self.firsts.remove(c)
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
