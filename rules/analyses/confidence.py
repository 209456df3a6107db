"""The one figure for how sure a result is, from the model's probability and from stability."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from rules.analyses.explanation import Explanation
from rules.counts.report import Report, check_counted
from rules.documents import Document, parse
from rules.errors import InputError
from rules.models.model import Estimate
from rules.prose.values import described
from rules.registry import RULES, model_for
from rules.results.probabilities import ProbabilityResult

GRADES = {
    "certain": "There was no other candidate",
    "clear": "A clear result",
    "likely": "A fairly clear result",
    "close": "A close result",
    "open": "It could easily have gone another way",
    "disputed": "Steady under this rule, though the model favours someone else",
}
_FLOORS = {"clear": 95, "likely": 80, "close": 60, "open": 0}
"""The least whole percentage of each grade."""
_FEW = 30
"""The ballots at which stability gets half its discount. Fitted with `rules.calibration`."""


@dataclass(frozen=True)
class Confidence:
    """`value` is no more than the model's `probability` or than `stability`.

    With several seats, `probability` is that of the least sure winner. It is None for a
    proportional count, which does not try to elect the best.
    """

    value: float
    grade: str
    probability: float | None
    stability: float

    @property
    def words(self) -> str:
        """The grade as a phrase."""
        return GRADES[self.grade]

    @property
    def percent(self) -> str:
        """Rounded down to a whole number, which is as precise as it is."""
        if self.value < 1 and round(self.value, 9) > 0.99:
            return "over 99%"
        return f"{whole}%" if (whole := _whole_percent(self.value)) else "under 1%"


def confidence(document: Document, rule: str) -> Confidence | None:
    """How sure a rule's winners are, from an explained document.

    None if they are tied or not settled, or if either figure is missing.
    """
    if not isinstance(document, Mapping):
        raise InputError(
            f"Pass an explained document, not {described(document)}. Use "
            "rules.explain(outcome, rule).added_to(outcome.document())."
        )
    # In the API's answer, the explanation stands under `analysis`.
    part = (document.get("analysis") or document).get("explanation")
    if not part:
        return None
    report = parse(Report, document)
    check_counted(rule, report.results)
    return confidence_in(report, parse(Explanation, part), rule)


def confidence_in(report: Report, explanation: Explanation, rule: str) -> Confidence | None:
    """The same, from typed values."""
    result, seats, ballots = report.results[rule], report.settings.seats, report.ballots
    found = explanation.stability.get(rule)
    if not found or not result.settled or len(result.winners) != seats:
        return None
    if len(report.candidates) == 1:
        return Confidence(1.0, "certain", 1.0, 1.0)
    steady = _discounted(found.share, found.reweightings, ballots)
    if seats > 1 and RULES[rule].proportional:
        # A few ballots that all agree are perfectly stable, which proves little. So the figure is
        # capped by Laplace's rule of succession.
        value = min(steady, (ballots + 1) / (ballots + 2))
        return Confidence(value, _grade(value), None, found.share)
    estimate = _best_estimate(report, explanation, rule)
    if estimate is None:
        return None
    chances, error = estimate.probability, estimate.error
    weakest = min(chances[name] for name in result.winners)
    rival = max(chance for name, chance in chances.items() if name not in result.winners)
    value = max(0.0, min(steady, weakest - error))
    disputed = rival > weakest + 2 * error + 1e-9 and _whole_percent(steady) >= _FLOORS["likely"]
    return Confidence(value, "disputed" if disputed else _grade(value), weakest, found.share)


def _discounted(share: float, reweightings: int, ballots: int) -> float:
    """Stability flatters whoever leads on few ballots, and no number of reweightings shows 100%."""
    share = min(share, (share * reweightings + 0.5) / (reweightings + 1))
    return share * (1 - (1 - share) * _FEW / (_FEW + ballots))


def _whole_percent(value: float) -> int:
    """Rounded down, except that 0.8 less a last bit is still 80."""
    return math.floor(round(100 * value, 7))


def _grade(value: float) -> str:
    """The grade of the figure as it is shown, so that the words and the figure agree."""
    return next(grade for grade, floor in _FLOORS.items() if _whole_percent(value) >= floor)


def _best_estimate(report: Report, explanation: Explanation, rule: str) -> Estimate | None:
    """Each candidate's probability of deserving a seat, from the count or from its analysis."""
    modelled, model = model_for(rule, report.settings.seats)
    result, estimates = report.results.get(modelled), [model.second_estimate(explanation.truth)]
    if isinstance(result, ProbabilityResult):
        estimates.insert(0, Estimate(result.probability, result.error_bound))
    known = [each for each in estimates if each and each.error < 1]
    return min(known, key=lambda each: each.error, default=None)
