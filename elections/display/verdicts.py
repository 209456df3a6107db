"""Each rule's answer, side by side."""

from dataclasses import dataclass

from elections.display.workings import workings
from rules.election.outcome import ContestOutcome
from rules.prose.words import listed
from rules.registry import RULES, Rule
from rules.results.probabilities import ProbabilityResult


@dataclass(frozen=True)
class Verdict:
    """`winner` is empty while it is still being counted."""

    rule: Rule
    official: bool
    winner: str = ""
    notes: str = ""
    probability: str = ""
    has_workings: bool = False


def verdict(outcome: ContestOutcome, rule: str) -> Verdict:
    """By one of the count's own rules, or by one that the analysis compared."""
    row, settings = RULES[rule], outcome.count.settings
    official, result = rule == outcome.count.rule, outcome.all_results.get(rule)
    if result is None:
        return Verdict(row, official)
    probability = ""
    one_winner = result.settled and settings.seats == 1
    if one_winner and isinstance(result, ProbabilityResult) and result.error_bound < 1:
        probability = result.chance(result.winners[0])
    winner = listed(result.tied, "or") if row.shortlist and result.tied else result.verdict
    has_workings = workings(result) is not None
    return Verdict(row, official, winner, result.describe(settings), probability, has_workings)
