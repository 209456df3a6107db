"""Who is first in a best order, where there are too many for the recursion."""

import numpy as np

from rules.arrays import Ints
from rules.budget import Budget
from rules.solvers.kemeny import prefixes
from rules.solvers.kemeny.ordering import Search


class FirstPlace:
    """Narrows the winners down by ever costlier means."""

    def __init__(self, margins: Ints, search: Search, budget: Budget) -> None:
        self._margins, self._search, self._budget = margins, search, budget
        self._possible = set(np.flatnonzero(margins.sum(axis=1) >= 0).tolist())
        self._costs: dict[bytes, int] = {}
        """The cost of an order that starts with a candidate, by their margins: twins share one."""

    def settle(self) -> tuple[set[int], bool]:
        """Those who are first in some best order, and whether that is final or may be too many."""
        settled = (
            self._by_moves()
            or (self._search.finished and self._test_each(thorough=False))
            or self._by_prefixes()
            or self._test_each(thorough=False)
        )
        if not settled:
            self._search.prove()
            settled = self._test_each(thorough=True)
        return self._possible, settled

    def _by_moves(self) -> bool:
        """Rule out each c who has some x above them in every best order, since swapping or moving
        them would gain."""
        w, moment = self._margins, self._budget.at_least(0.1)  # Worth spending even out of time.
        if self._search.finished:
            self._by_bound()
        for c in sorted(self._possible):
            if len(self._possible) == 1 or not moment.remaining:
                break
            rivals = np.flatnonzero(w[:, c] > 0)
            # Σ over other z of max(0, w[c,z] + w[z,x]). The terms for z = c and z = x are 0.
            if (2 * w[rivals, c] > np.maximum(0, w[c] - w[rivals]).sum(axis=1)).any():
                self._possible.remove(c)
        return self._are_alike()

    def _by_bound(self) -> None:
        self._possible &= set(self._search.possible_firsts().tolist())

    def _by_prefixes(self) -> bool:
        possible, _, sure = prefixes.possible_tops(self._margins, 1, self._budget)
        self._possible &= possible
        return sure or self._are_alike()

    def _are_alike(self) -> bool:
        """Whether those left have equal margins against everyone, and so must all be winners."""
        return len({self._margins[c].tobytes() for c in self._possible}) == 1

    def _test_each(self, thorough: bool) -> bool:
        """Put each contender first, and ask whether the rest can then match the best cost."""
        search, beaten, unknown = self._search, set[bytes](), set[bytes]()
        self._by_bound()
        self._note(search.order)
        for c in sorted(self._possible):
            row = self._margins[c].tobytes()
            if self._costs.get(row) != search.cost and row not in beaten and row not in unknown:
                verdict = self._matches(c, thorough)
                if not verdict:
                    (unknown if verdict is None else beaten).add(row)
            if row in beaten:
                self._possible.remove(c)
        # A match shows a winner only if the cost that it matched is the least.
        matched = {self._costs.get(self._margins[c].tobytes()) for c in self._possible}
        return matched == {search.bound} or self._are_alike()

    def _matches(self, c: int, thorough: bool) -> bool | None:
        """Whether an order that starts with c costs no more than the best. None if unknown."""
        if not self._budget.remaining:
            return None
        # Once c loses to nobody, an order costs at least as much as its part without c.
        unbeaten = self._margins.copy()
        unbeaten[c] = np.abs(unbeaten[c])
        unbeaten[:, c] = -unbeaten[c]
        target = self._search.cost - int(np.maximum(self._margins[:, c], 0).sum())
        trial = self._search.asking(unbeaten, target)
        (trial.prove if thorough else trial.relax)()
        if trial.cost <= target:
            order = np.append(c, trial.order[trial.order != c])
            self._note(order)
            self._search.offer(order)
            return True
        return False if trial.finished else None

    def _note(self, order: Ints) -> None:
        """Record its cost for whoever can rise to the top of this order without adding to it."""
        upward = np.tril(self._margins.take(order, axis=0).take(order, axis=1))
        cost = int(np.maximum(upward, 0).sum())
        for c, gain in zip(order.tolist(), upward.sum(axis=1).tolist(), strict=True):
            if gain >= 0:
                row = self._margins[c].tobytes()
                self._costs[row] = min(cost - gain, self._costs.get(row, cost))
