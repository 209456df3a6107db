"""How sure a result is: each candidate's chance, and what they come to in a figure and in words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rules.analyses.chances import chances
from rules.analyses.leads import lead
from rules.analyses.stability import Stability
from rules.counts.report import Report, check_counted
from rules.documents import Document, parse
from rules.errors import InputError
from rules.models.model import Estimate
from rules.models.truth import Truth
from rules.prose import numbers
from rules.prose.language import gettext
from rules.prose.values import Brief, described
from rules.registry import RULES, model_for
from rules.results.probabilities import ProbabilityResult
from rules.results.result import Result

GRADES = ("certain", "clear", "likely", "close", "open", "disputed", "tied")
UNSURE = ("close", "open")
"""The grades of a winner who is the likeliest, but not by much."""
_FLOORS = {"clear": 95, "likely": 80, "close": 60, "open": 0}
"""The least whole percentage of each grade."""


@dataclass(frozen=True)
class Confidence(Brief):
    """The chance of still taking a seat if many more voters like these were asked.

    `chances` has it for every candidate, and sums to the seats. `value` is that of the `least_sure`
    winner, and `likelier` names the losers who have more. The win is `narrow` if its lead is a
    small share of the ballots. If the lead is wide and yet unsure, that is down to `few_ballots`.
    `stability` is the chance of the very same winners. `probability` is a model's figure for the
    least probable winner, where there is one. It plays no part in the rest, except under a rule
    with qualities, whose chances are its model's own.
    """

    value: float
    grade: str
    probability: float | None
    stability: float
    chances: dict[str, float]
    least_sure: str
    likelier: tuple[str, ...]
    narrow: bool
    few_ballots: bool

    @property
    def words(self) -> str:
        """The grade as a phrase."""
        if self.few_ballots:
            return gettext("Too few ballots to be sure")
        return {
            "certain": gettext("There was no other candidate"),
            "clear": gettext("A clear result"),
            "likely": gettext("A fairly clear result"),
            "close": gettext("A close result"),
            "open": gettext("It could easily have gone another way"),
            "disputed": gettext("With more voters, someone else would be likelier to win"),
            "tied": gettext("These ballots do not single out a winner"),
        }[self.grade]

    @property
    def percent(self) -> str:
        """The `value` to the nearest whole number, which is as precise as it is."""
        return self._shown(self.value)

    def percent_of(self, name: str) -> str:
        """The same for any candidate who was counted."""
        return self._shown(self.chances[name])

    def _shown(self, chance: float) -> str:
        whole = _whole_percent(chance)
        if self.grade == "certain" or 0 < whole < 100:
            return numbers.percentage(str(whole))
        bound = gettext("over {percentage}") if whole else gettext("under {percentage}")
        return bound.format(percentage=numbers.percentage("99" if whole else "1"))


@dataclass(frozen=True)
class _Explained:
    """The parts of an explanation that bear on the confidence."""

    stability: dict[str, Stability]
    truth: Truth | None = None


def confidence(document: Document, rule: str) -> Confidence | None:
    """How sure a rule's winners are, from an explained document or an election's results.

    None if they are not settled, or if it has not been worked out.
    """
    if not isinstance(document, Mapping):
        raise InputError(
            f"Pass an explained document, not {described(document)}. Use "
            "rules.explain(outcome, rule).added_to(outcome.document())."
        )
    if document.get("confidence") and document.get("rule") == rule:
        return parse(Confidence, document["confidence"])
    # In the API's answer, the explanation stands under `analysis`.
    part = (document.get("analysis") or document).get("explanation")
    is_stated = isinstance(rule, str) and rule in RULES and RULES[rule].gives_qualities
    if not (part or (is_stated and not document.get("selection"))):
        return None
    report, explained = parse(Report, document), parse(_Explained, part or {"stability": {}})
    check_counted(rule, report.results)
    found = explained.stability.get(rule) or Stability.stated_by(report.results[rule])
    return confidence_in(report, rule, found, explained.truth)


def confidence_in(
    report: Report,
    rule: str,
    found: Stability | None,
    truth: Truth | None = None,
    elected: Sequence[str] = (),
    selected: Result | None = None,
) -> Confidence | None:
    """The same, from typed values. Where a lot has decided a tie, pass those who were `elected`.

    Under restrictions, pass who was `selected`, in place of the rule's own result.
    """
    result = selected or report.results.get(rule)
    if not (found and result and result.settled and result.winners):
        return None
    of, winners = chances(report, result, found), elected or result.winners
    weakest = min(reversed(winners), key=of.__getitem__)
    value, losers = of[weakest], [name for name in of if name not in result.winners]
    losers.sort(key=of.__getitem__, reverse=True)
    # Chances that only noise would part are level already.
    likelier = tuple(name for name in losers if _whole_percent(of[name]) > _whole_percent(value))
    is_tie = bool(result.tied) if selected else len(result.winners) > report.settings.seats
    ahead = lead(report, result, weakest, losers[0]) if losers and not is_tie else None
    grade = _grade(value) if ahead else "tied" if is_tie else "certain"
    grade = "disputed" if likelier else grade
    return Confidence(
        value,
        grade,
        None if selected else _probability(report, rule, truth, winners),
        found.share,
        of,
        weakest,
        likelier,
        narrow=bool(ahead and ahead.is_narrow),
        few_ballots=bool(ahead and ahead.is_wide_on_few_ballots and grade in UNSURE),
    )


def _probability(
    report: Report, rule: str, truth: Truth | None, winners: Sequence[str]
) -> float | None:
    """From the count or its analysis. A proportional count does not seek the best, and has none."""
    seats = report.settings.seats
    modelled, model = model_for(rule, seats)
    result, estimates = report.results.get(modelled), [model.second_estimate(truth)]
    if isinstance(result, ProbabilityResult):
        estimates.insert(0, Estimate(result.probability, result.error_bound))
    known = [each for each in estimates if each and each.error < 1]
    if not known or (seats > 1 and RULES[rule].proportional):
        return None
    best = min(known, key=lambda each: each.error)
    return min(best.probability[name] for name in winners)


def _whole_percent(chance: float) -> int:
    return round(round(100 * chance, 7))


def _grade(value: float) -> str:
    """The grade of the figure as it is shown, so that the words and the figure agree."""
    return next(grade for grade, floor in _FLOORS.items() if _whole_percent(value) >= floor)
