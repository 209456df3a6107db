"""The Mallows posterior by the recursion over all subsets."""

import math
from functools import partial

from rules.bayes.mallows.learning import ROUGH, integrated, learn
from rules.bayes.mallows.likelihood import Mallows
from rules.bayes.posterior import Contrast, Posterior, log_odds_of, shortlist_for
from rules.budget import Budget
from rules.results.probabilities import ALWAYS_EXACT
from rules.solvers.mallows import few
from rules.solvers.mallows.gaps import order_gap
from rules.solvers.mallows.subsets import Subsets
from rules.solvers.mallows.top_sets import TopSets

_FEW = 10
"""Up to this many candidates, the weights are computed at every φ and not interpolated."""
_EXACT = 1e-9
"""An integral over φ that has converged this far is reported as exact."""
_INTERPOLATED = 1e-5
"""The tolerance with more than `ALWAYS_EXACT` candidates, where each value of φ is costly.

It is tightened if the leaders are closer than this.
"""


class ExactMallows:
    """Time m·2^m and memory 2^m for each value of φ."""

    def __init__(self, model: Mallows, budget: Budget, seats: int = 1) -> None:
        self._model = model
        self._budget = budget
        self._seats = seats
        margins = model.margins
        self._subsets = TopSets(margins, seats, budget) if seats > 1 else Subsets(margins, budget)

    def posterior(self, phi: float | None, rough: bool = False) -> Posterior:
        """The probability that each candidate is on top, at φ or with φ integrated out."""
        m, seats = len(self._model.margins), self._seats
        if phi is None and m <= _FEW:
            weights = partial(few.log_weights, self._model.margins, seats, budget=self._budget)
            (_, logs, phi), error = integrated(self._model, weights, self._budget), 0.0
        elif phi is None:
            costs = self._subsets.first_costs()
            log_weights = partial(self._subsets.log_weights, least=costs.min())
            tolerance = ROUGH if rough else _EXACT if m <= ALWAYS_EXACT else _INTERPOLATED
            logs, phi, error = learn(
                self._model, log_weights, costs, tolerance, self._budget, seats
            )
        else:
            self._subsets.reporting = True
            logs, error = self._subsets.log_weights(-math.log(phi)), 0.0
        log_odds = log_odds_of(logs, seats)
        shortlist = shortlist_for(seats, log_odds, abs(logs.max()), error)
        if error <= _EXACT:
            return Posterior(log_odds, phi, shortlist, self)
        return Posterior(log_odds, phi, shortlist, self, "interpolated", error)

    def residues(self, candidates: list[int], phi: int, prime: int) -> list[int]:
        """The candidates' total weights modulo a prime."""
        residues = self._subsets.residues(phi, prime)
        return [residues[c] for c in candidates]

    def contrast(self, a: int, b: int) -> Contrast:
        """The orders with a on top, less those with b on top."""
        least = self._subsets.least_costs()
        expand = partial(
            order_gap, self._model.margins, least, self._seats, a, b, budget=self._budget
        )
        return Contrast(expand, self._model.log_likelihood)
