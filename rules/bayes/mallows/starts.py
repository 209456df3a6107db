"""The orders from which the sampler's chains start."""

import math
from functools import cached_property

import numpy as np

from rules.arrays import Ints
from rules.budget import Budget
from rules.solvers.kemeny import local_search
from rules.solvers.kemeny.ordering import Search

CHAINS = 32


class Starts:
    """Scattered local optima, with the `good` order in place of a quarter and of the poor ones."""

    def __init__(self, margins: Ints, good: Ints, seed: int, budget: Budget) -> None:
        self._margins, self.good, self._budget = margins, good, budget
        self.cost = local_search.cost_of(margins, good)
        self._optima: dict[int, Ints] = {}
        random = np.random.default_rng(seed)
        for number in range(CHAINS):
            budget.check()
            if number % 4:
                scattered = random.permutation(len(good))
                self._optima[number] = local_search.improved(margins, scattered, 0, 0, budget)

    def at(self, theta: float, seats: int) -> list[Ints]:
        """An order for each chain.

        A start so poor that m! orders like it would weigh nothing can only trap its chain. But
        if poor starts have other leaders and the good order cannot be proven, it may itself be a
        trap. They then stay, so that the chains' disagreement shows.
        """
        good, kept, rivals = self.good, {}, {}
        for number, start in self._optima.items():
            excess = local_search.cost_of(self._margins, start) - self.cost
            if theta * excess < math.lgamma(len(good) + 1) + 20:
                kept[number] = start
            elif set(start[:seats]) != set(good[:seats]):
                rivals[number] = start
        if rivals:
            good = self._search.order
            if theta * (self._search.cost - self._search.bound) > 1:
                kept |= rivals
        return [kept.get(number, good) for number in range(CHAINS)]

    @cached_property
    def _search(self) -> Search:
        search = Search(self._margins, self._budget, self.good)
        search.relax()
        return search
