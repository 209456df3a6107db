"""Condorcet's model: each pair has a true winner, and the true wins may run in a circle."""

from collections.abc import Callable
from functools import partial

from rules import limits
from rules.ballots.tally import Tally
from rules.bayes.condorcet import Condorcet
from rules.bayes.posterior import Posterior
from rules.budget import Budget
from rules.framework.beliefs import UNIFORM, Noise
from rules.models.mallows import MallowsAnalyses, MallowsModel
from rules.models.model import Estimate
from rules.models.truth import Truth


class CondorcetAnalyses(MallowsAnalyses):
    """Only the curve is its own. True places and the fit need a true order, as in Mallows'."""

    curve_candidates = limits.MAX_CANDIDATES

    def _noise(self, budget: Budget) -> Noise:
        return Noise.of(None, Condorcet(self._tally, budget).log_likelihood, UNIFORM, budget)

    def _across_phi(self, budget: Budget, tally: Tally, seats: int) -> Callable[[float], Posterior]:
        return partial(Condorcet(tally, budget.share(1)).posterior, seats=seats)


class CondorcetModel(MallowsModel):
    """φ has the same meaning as in Mallows' model, for each pair by itself."""

    leftover = "nobody beats everyone"
    analyst = CondorcetAnalyses

    def covers(self, seats: int) -> bool:
        """Only one candidate can beat all the others."""
        return seats == 1

    def claim(self, seats: int) -> str:
        return "truly beats every other candidate"

    def heading(self, seats: int) -> str:
        return "unbeaten"

    def second_estimate(self, truth: Truth | None) -> Estimate | None:
        return None
