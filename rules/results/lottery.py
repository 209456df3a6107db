"""The result of a rule that gives each candidate a weight."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from rules.arrays import Floats, descending
from rules.ballots import majority
from rules.ballots.tally import Tally
from rules.prose import numbers
from rules.prose.sentence import sentence
from rules.results.differences import differs, out_of_order
from rules.results.result import Column, Result
from rules.settings import StatedSettings


@dataclass(frozen=True)
class LotteryResult(Result):
    """Each candidate's weight. The weights add up to 1, or are all 0 if time ran out first."""

    lottery: dict[str, float]
    notes: str = sentence()

    @classmethod
    def of(cls, tally: Tally, weights: Floats, winners: list[int], settled: bool = True) -> Self:
        """Rank by weight, and those of equal weight by their tier."""
        by_tier = [candidate for tier in majority.tiers(tally.margins) for candidate in tier]
        by_weight, chosen = [by_tier[i] for i in descending(weights[by_tier])], set(winners)
        ranking = tally.names(sorted(by_weight, key=lambda c: c not in chosen))
        return cls(
            winners=ranking[: len(winners)],
            tied=ranking[: len(winners)] if settled and winners[1:] else (),
            settled=settled,
            ranking=ranking,
            lottery=dict(zip(tally.candidates, weights.tolist(), strict=True)),
        )

    def word(self) -> str:
        if not self.settled:
            return "Out of time before the weights were known"
        among = f"A lottery among {len(self.winners):,}"
        return among if self.tied else "All the weight is on one candidate"

    def describe(self, settings: StatedSettings) -> str:
        return self.notes

    @property
    def columns(self) -> list[Column]:
        return [Column("weight", {name: numbers.weight(w) for name, w in self.lottery.items()})]

    def differences(self, found: Self, tally: Tally, seats: int) -> Iterator[str]:
        if found.settled and (self.settled or any(self.lottery.values())):
            yield from differs("the weight", self.lottery, found.lottery)
        if found.settled and self.settled:
            # Rounding may order those of equal weight, but not those who have none.
            yield from out_of_order(self.ranking, self.lottery, "weights")
            yield from differs("the end of the ranking", self._weightless, found._weightless)

    @property
    def _weightless(self) -> list[str]:
        return [name for name in self.ranking[len(self.winners) :] if not self.lottery[name]]
