"""Kemeny, f_B¹ and f_B² side by side: each candidate's place, or their risk."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.contrib.humanize.templatetags.humanize import ordinal

from elections.display.standings import places
from rules.election.outcome import ContestOutcome
from rules.prose import numbers
from rules.registry import RULES, Rule
from rules.results.probabilities import ProbabilityResult
from rules.results.result import Result

_RULES = ("kemeny", "fb1", "fb2")
_LONGEST_WORD = 10


@dataclass(frozen=True)
class Cell:
    """A place or a risk, and whether the rule chooses this candidate."""

    text: str
    wins: bool = False


Row = tuple[str, str, list[Cell]]
"""A name, its short form, and a cell for each rule."""


@dataclass(frozen=True)
class Column:
    """One rule. Its `result` is None until it is counted."""

    rule: Rule
    result: Result | None
    outcome: ContestOutcome

    @property
    def official(self) -> bool:
        return self.rule.id == self.outcome.count.rule

    @property
    def figure(self) -> str:
        return "risk" if self._shows_risk else "place"

    @property
    def parameters(self) -> str:
        """What its model assumed or learned, such as φ."""
        model, known = self.rule.model, self._probabilities
        return model.stated(self.outcome.count.settings, known) if model and known else ""

    @property
    def claim(self) -> str:
        """What its probabilities are of. It completes “the probability that Ash …”."""
        return self.rule.model.claim(self.outcome.count.settings.seats) if self.rule.model else ""

    @property
    def leftover(self) -> str:
        """What the probabilities leave of 1, where the model gives that a meaning."""
        if not (self._probabilities and self.rule.model and self.rule.model.leftover):
            return ""
        rest = 1 - math.fsum(self._probabilities.probability.values())
        return numbers.percent(math.log(max(rest, 1e-300)), math.log(max(1 - rest, 1e-300)))

    @property
    def tiny_risk(self) -> str:
        """The leader's risk, where a percentage hides how small it is."""
        if not (known := self._probabilities) or known.error_bound:
            return ""
        leader = known.ranking[0]
        tiny = numbers.steady(known.probability[leader]) > 0.999
        return known.precise_risk(leader) if tiny else ""

    def cell(self, name: str) -> Cell:
        result, known = self.result, self._probabilities
        wins = bool(result and result.settled and name in result.winners)
        if known and self._shows_risk:
            risk = known.chance_against(name)
            return Cell(risk.replace("over ", ">").replace("under ", "<"), wins)
        if result and result.settled and not self._shows_risk:
            return Cell(str(ordinal(self._places[name])), wins)
        return Cell("–")

    @property
    def _shows_risk(self) -> bool:
        """Only one candidate can be unbeaten, so f_B² has no risk for each of several seats."""
        return bool(self.rule.model and self.rule.model.covers(self.outcome.count.settings.seats))

    @property
    def _probabilities(self) -> ProbabilityResult | None:
        result = self.result
        return result if isinstance(result, ProbabilityResult) and result.error_bound < 1 else None

    @cached_property
    def _places(self) -> dict[str, int]:
        assert self.result
        return places(
            self.outcome.count, self.result.ranking, self.result.winners, self.result.tied
        )


class SideBySide:
    """An official rule with a model of its own joins the three.

    `leaders` are the candidates who are shown where there is no room for all.
    """

    def __init__(
        self, outcome: ContestOutcome, leaders: Sequence[str], short: Mapping[str, str]
    ) -> None:
        self._order, self._leaders, self._short = outcome.count.order, leaders, short
        usual = list(_RULES)
        if outcome.rule.gives_qualities and outcome.contest:  # Judging leaves some of them out.
            usual = [rule for rule in usual if rule in outcome.contest.beside]
        shown = dict.fromkeys([*usual, outcome.count.rule] if outcome.rule.model else usual)
        self.columns = [Column(RULES[r], outcome.count.results.get(r), outcome) for r in shown]

    @property
    def has_official(self) -> bool:
        return any(each.official for each in self.columns)

    @property
    def has_long_names(self) -> bool:
        """Whether some word of a name is too wide to stand beside three figures on a phone."""
        return any(
            len(word) > _LONGEST_WORD for label in self._short.values() for word in label.split()
        )

    @property
    def all(self) -> list[Row]:
        return self._rows(self._order)

    @property
    def leaders(self) -> list[Row]:
        """With whomever one of these rules elects outright."""
        chosen = (name for each in self.columns if each.result for name in each.result.outright)
        return self._rows(list(dict.fromkeys([*self._leaders, *chosen])))

    def _rows(self, names: Sequence[str]) -> list[Row]:
        return [
            (name, self._short[name], [column.cell(name) for column in self.columns])
            for name in names
        ]
