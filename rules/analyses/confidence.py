"""How sure a result is: each candidate's chance, and what they come to in a figure and in words."""

from collections.abc import Mapping
from dataclasses import dataclass

from rules.analyses.explanation import Explanation
from rules.counts.report import Report, check_counted
from rules.documents import Document, parse
from rules.errors import InputError
from rules.prose.values import Brief, described

GRADES = {
    "certain": "There was no other candidate",
    "clear": "A clear result",
    "likely": "A fairly clear result",
    "close": "A close result",
    "open": "It could easily have gone another way",
    "disputed": "With more voters, someone else would be likelier to win",
    "tied": "These ballots do not single out a winner",
}
_FEW_BALLOTS = "Clear as far as it goes, but on few ballots"
_FLOORS = {"clear": 95, "likely": 80, "close": 60, "open": 0}
"""The least whole percentage of each grade."""


@dataclass(frozen=True)
class Confidence(Brief):
    """The chance of still taking a seat if many more voters like these were asked.

    `chances` has it for every candidate, and sums to the seats. `value` is that of the least sure
    winner, and `likelier` names the losers who have more. The win is `narrow` if its lead is a
    small share of the ballots. `stability` is the share of reweighted counts with the same
    winners. `probability` is a model's figure for the least sure winner, where there is one.
    """

    value: float
    grade: str
    probability: float | None
    stability: float
    chances: dict[str, float]
    likelier: tuple[str, ...]
    narrow: bool

    @property
    def few_ballots(self) -> bool:
        """Whether a wide lead is unsure only because so few voted."""
        return self.grade in ("close", "open") and not self.narrow

    @property
    def words(self) -> str:
        """The grade as a phrase."""
        return _FEW_BALLOTS if self.few_ballots else GRADES[self.grade]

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
            return f"{whole}%"
        return "over 99%" if whole else "under 1%"


def confidence(document: Document, rule: str) -> Confidence | None:
    """How sure a rule's winners are, from an explained document. None if they are not settled."""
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
    if not found or not result.settled:
        return None
    if len(report.candidates) == 1:
        return Confidence(
            1.0, "certain", 1.0, 1.0, dict.fromkeys(report.candidates, 1.0), (), False
        )
    doubt, even = 1 / (ballots + 1), seats / len(report.candidates)
    chances = {c: (1 - doubt) * found.elected.get(c, 0) + doubt * even for c in result.ranking}
    weakest = min(result.winners, key=chances.__getitem__)
    value = chances[weakest]
    losers = [name for name in chances if name not in result.winners]
    likelier = tuple(name for name in losers if chances[name] > value + 0.03)
    rival = max(losers or result.winners, key=chances.__getitem__)
    lead = report.preferring(weakest, rival) - report.preferring(rival, weakest)
    grade = "tied" if len(result.winners) > seats else "disputed" if likelier else _grade(value)
    return Confidence(value, grade, None, found.share, chances, likelier, lead <= 0.1 * ballots)


def _whole_percent(chance: float) -> int:
    return round(round(100 * chance, 7))


def _grade(value: float) -> str:
    """The grade of the figure as it is shown, so that the words and the figure agree."""
    return next(grade for grade, floor in _FLOORS.items() if _whole_percent(value) >= floor)
