"""The top cycle: the smallest set whose members all beat everyone outside it."""

from rules.ballots import majority
from rules.ballots.tally import Tally
from rules.budget import Budget
from rules.results.tiers import PlacesResult, from_tiers
from rules.settings import Settings


def top_cycle(tally: Tally, settings: Settings, budget: Budget) -> PlacesResult:
    """Elect the whole top cycle, as a tie. It is one candidate only if they beat all. Costs m²."""
    tiers = majority.tiers(tally.margins)
    notes = f"{len(tiers[0]):,} in the top cycle" if tiers[0][1:] else "Beats everyone"
    return from_tiers(tiers, tally, 1, notes)
