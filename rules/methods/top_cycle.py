"""The top cycle: the smallest set whose members all beat everyone outside it."""

from dataclasses import dataclass

from rules.ballots import majority
from rules.ballots.tally import Tally
from rules.budget import Budget
from rules.prose.sentence import sentence
from rules.results.tiers import TierResult
from rules.settings import Settings, StatedSettings


@dataclass(frozen=True)
class CycleResult(TierResult):
    """The `winners` are the top cycle."""

    notes: str = sentence()

    def word(self) -> str:
        return f"{len(self.winners):,} in the top cycle" if self.tied else "Beats everyone"

    def describe(self, settings: StatedSettings) -> str:
        return self.notes


def top_cycle(tally: Tally, settings: Settings, budget: Budget) -> CycleResult:
    """Elect the whole top cycle, as a tie. It is one candidate only if they beat all. Costs m²."""
    return CycleResult.of(majority.tiers(tally.margins), tally, 1)
