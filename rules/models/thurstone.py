"""Thurstone's model: each candidate has a quality, and each ballot orders noisy impressions."""

from rules import framework
from rules.ballots.tally import Tally
from rules.budget import Budget
from rules.models.model import Analyses, Model
from rules.models.truth import Truth, truth
from rules.prose import numbers
from rules.results.qualities import QualityResult
from rules.results.result import Result
from rules.settings import Settings, StatedSettings


class ThurstoneModel(Model):
    assumption = "each ballot orders noisy impressions of true qualities"

    def stated(self, settings: StatedSettings, result: Result) -> str:
        assert isinstance(result, QualityResult)
        return f"noise ≈ {numbers.steady(result.noise):.2g}, learned"

    def analyses(self, rule: str, tally: Tally, settings: Settings) -> Analyses:
        def true_places(budget: Budget) -> Truth:
            return truth(framework.thurstone(tally, budget), settings.seats, budget)

        yield "truth", true_places
