"""Each candidate's probability and risk under the model, and their share of the recounts."""

import math
from dataclasses import dataclass
from functools import cached_property

from rules.election.outcome import ContestOutcome, Probabilities
from rules.prose import numbers

LEADERS = 15


@dataclass(frozen=True)
class Bar:
    """Figures as text, and as percentages of a bar's length."""

    name: str
    wins: bool
    probability: str
    risk: str
    probability_length: str
    risk_length: str
    stability: str
    stability_length: str


class Bars:
    def __init__(self, outcome: ContestOutcome, shown: Probabilities) -> None:
        self.rule, self.model, self._result = shown.rule, shown.model, shown.result
        self.claim = shown.model.claim(outcome.count.settings.seats)
        self.notes = shown.result.describe(outcome.count.settings)
        self.stability, self._starred = outcome.stability, outcome.starred

    @cached_property
    def all(self) -> list[Bar]:
        return list(map(self._bar, self._result.ranking))

    @property
    def leaders(self) -> list[Bar]:
        return [bar for place, bar in enumerate(self.all) if place < LEADERS or bar.wins]

    @property
    def leftover(self) -> str:
        """What the probabilities leave of 1."""
        rest = 1 - math.fsum(self._result.probability.values())
        return numbers.percent(math.log(max(rest, 1e-300)), math.log(max(1 - rest, 1e-300)))

    @property
    def tiny_risk(self) -> str:
        """The leader's risk, where a percentage hides how small it is."""
        result, leader = self._result, self._result.ranking[0]
        tiny = numbers.steady(result.probability[leader]) > 0.999
        return result.precise_risk(leader) if tiny and not result.error_bound else ""

    def _bar(self, name: str) -> Bar:
        result = self._result
        stability = self.stability.elected.get(name, 0) if self.stability else 0
        return Bar(
            name,
            name in self._starred,
            result.chance(name),
            result.chance_against(name),
            numbers.share(result.probability[name]),
            numbers.share(1 - result.probability[name]),
            numbers.rough(stability),
            numbers.share(stability),
        )
