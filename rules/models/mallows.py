"""Mallows' model: each ballot is a noisy view of one true order, and φ is the noise."""

from collections.abc import Callable
from functools import partial

from rules import framework
from rules.arrays import Ints
from rules.ballots.tally import Tally
from rules.bayes.mallows import methods
from rules.bayes.mallows.likelihood import Mallows
from rules.bayes.posterior import Posterior
from rules.budget import Budget
from rules.framework.beliefs import Noise
from rules.models.curve import Curve, curve
from rules.models.fit import Fit, fit
from rules.models.model import Analyses, Estimate, Model
from rules.models.truth import Truth, truth
from rules.results.probabilities import BayesResult
from rules.results.result import Result
from rules.settings import Settings, StatedSettings
from rules.solvers.kemeny.ordering import good_order


class MallowsAnalyses:
    """The analyses of one count, which learn φ only once between them."""

    curve_candidates = 60
    """The most who take part in the curve."""

    def __init__(self, rule: str, tally: Tally, settings: Settings) -> None:
        self._rule, self._tally, self._settings = rule, tally, settings
        self._learned: framework.Belief | None = None

    def truth(self, budget: Budget) -> Truth:
        return truth(self._belief(self._settings.phi, budget), self._settings.seats, budget)

    def fit(self, budget: Budget) -> Fit:
        phi = self._belief(None, budget).noise.mean
        return fit(self._tally, self._settings, self._order(budget), phi, budget)

    def curve(self, budget: Budget) -> Curve:
        supported, order = self._noise(budget).supported, self._order(budget)
        posteriors, size = partial(self._across_phi, budget), self.curve_candidates
        return curve(
            self._rule, self._tally, self._settings, order, supported, size, posteriors, budget
        )

    def _noise(self, budget: Budget) -> Noise:
        return self._belief(None, budget).noise

    def _across_phi(self, budget: Budget, tally: Tally, seats: int) -> Callable[[float], Posterior]:
        return methods.across_phi(Mallows(tally), seats, budget.share(1))

    def _belief(self, phi: float | None, budget: Budget) -> framework.Belief:
        if phi is not None:
            return framework.mallows(self._tally, phi, budget=budget.share(1))
        if self._learned is None:
            self._learned = framework.mallows(self._tally, None, budget=budget.share(1))
        return self._learned

    def _order(self, budget: Budget) -> Ints:
        order = good_order(self._tally.margins, budget)
        budget.check()
        return order


class MallowsModel(Model):
    assumption = "each ballot is an imperfect view of one true ranking"
    parameters = ("phi",)
    analyst = MallowsAnalyses

    def stated(self, settings: StatedSettings, result: Result) -> str:
        assert isinstance(result, BayesResult)
        return result.noise(settings)

    def analyses(self, rule: str, tally: Tally, settings: Settings) -> Analyses:
        analyst = self.analyst(rule, tally, settings)
        yield "truth", analyst.truth
        if tally.wins.any():
            yield "fit", analyst.fit
            yield "curve", analyst.curve

    def second_estimate(self, truth: Truth | None) -> Estimate | None:
        return Estimate(truth.seat_probability, truth.error) if truth else None
