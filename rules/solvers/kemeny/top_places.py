"""Who is in the top K places of a best order, where there are too many for the recursion."""

import numpy as np

from rules.arrays import Ints
from rules.budget import Budget
from rules.solvers.kemeny import prefixes
from rules.solvers.kemeny.ordering import Search


class TopPlaces:
    """Two questions for each candidate: does some best order have them inside, and some outside?

    In `_possible` and `_shown`, row 0 is for inside the top places and row 1 for outside. An entry
    is possible until a bound rules it out, and shown once a best order is found that has it.
    """

    def __init__(self, margins: Ints, seats: int, search: Search, budget: Budget) -> None:
        self._margins, self._seats, self._search, self._budget = margins, seats, search, budget
        self._twins = np.unique(margins, axis=0, return_inverse=True)[1].ravel()
        self._possible = np.ones((2, len(margins)), bool)
        self._shown = np.zeros_like(self._possible)

    def settle(self) -> tuple[set[int], set[int], bool]:
        """Those in the top of some best order, those in the top of all, and whether that is final.

        If it is not, the first set may hold too many and the second too few.
        """
        self._bound()
        settled = self._is_decided() or self._test_each(thorough=False) or self._by_prefixes()
        if not settled:
            self._search.prove()
            self._bound()
            settled = self._is_decided() or self._test_each(thorough=True)
        inside, outside = self._possible
        return set(np.flatnonzero(inside).tolist()), set(np.flatnonzero(~outside).tolist()), settled

    def _bound(self) -> None:
        highest, lowest = self._search.places()
        self._possible &= [highest < self._seats, lowest >= self._seats]

    def _is_decided(self) -> bool:
        """Whether the seats in doubt must go to all in doubt, or to none, or to twins alone."""
        inside, outside = self._possible
        if inside.sum() == self._seats:
            outside &= ~inside
        elif (~outside).sum() == self._seats:
            inside &= ~outside
        return len(set(self._twins[inside & outside].tolist())) <= 1

    def _by_prefixes(self) -> bool:
        some, every, sure = prefixes.possible_tops(self._margins, self._seats, self._budget)
        everyone = np.arange(len(self._margins))
        self._possible &= [np.isin(everyone, list(some)), ~np.isin(everyone, list(every))]
        return sure or self._is_decided()

    def _test_each(self, thorough: bool) -> bool:
        if not self._search.finished:
            return False
        self._show(self._search.order)
        for side, c in np.argwhere(self._possible).tolist():
            if self._is_decided():
                break
            is_open = self._possible[side, c] and not self._shown[side, c]
            if is_open and not self._test(side, c, thorough):
                return False
        return True

    def _show(self, order: Ints) -> None:
        for side, part in enumerate(np.split(order, [self._seats])):
            self._shown[side] |= np.isin(self._twins, self._twins[part])

    def _test(self, side: int, c: int, thorough: bool) -> bool:
        """Seek a best order with c on one side. False if that stays unknown.

        Each place that c is from that end of the order costs 1 more, and the margins are scaled
        so that a best order with c on that side costs less than any other order does.
        """
        if not self._budget.remaining:
            return False
        m, unit = len(self._margins), int(np.gcd.reduce(self._margins, axis=None)) or 1
        scale, push = (m - self._seats, -1) if side else (self._seats, 1)
        plain = self._margins // unit * scale
        margins = plain.copy()
        margins[c] += push
        margins[:, c] -= push
        # A push against a margin lessens the cost of reversing that pair, in place of adding to
        # the cost of keeping it.
        opposed = int((plain[c] * push < 0).sum())
        target = self._search.cost // unit * scale + scale - 1 - opposed
        trial = self._search.asking(margins, target)
        (trial.prove if thorough else trial.relax)()
        if trial.cost <= target:
            self._show(trial.order)
        elif trial.finished:
            self._possible[side, self._twins == self._twins[c]] = False
        return trial.finished
