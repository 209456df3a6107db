"""What is worked out after a count: what its result rests on, and what other rules would say."""

from dataclasses import dataclass, field, replace

from rules.analyses.explanation import Explanation, explain
from rules.analyses.stability import Stability
from rules.ballots import majority
from rules.ballots.edits import without
from rules.ballots.profile import Profile
from rules.ballots.tally import Tally
from rules.counts.outcome import Outcome
from rules.counts.progress import Watch
from rules.counts.report import Results
from rules.counts.run import count
from rules.election.count import ContestCount
from rules.registry import RULES
from rules.settings import Settings

_COMPARISONS_SHARE = 0.25
"""The part of the time that is kept for the other rules."""


@dataclass(frozen=True)
class Analysis:
    """It decides nothing, so no winner waits for it and no record holds it."""

    explanation: Explanation
    comparisons: Results = field(default_factory=Results)


def outcome_of(official: ContestCount, profile: Profile) -> Outcome:
    """A stored count that has evidence, together with the contest's ballots again."""
    stated = official.settings
    settings = Settings(stated.given_phi, stated.unranked, seats=stated.seats)
    tally = Tally.of(without(profile, official.struck), settings.unranked)
    if official.selection:
        unfillable = official.selection.restrictions.seats - stated.seats
        settings = replace(settings, unfillable=unfillable)
    return with_selection(Outcome(tally, settings, official.results), official)


def with_selection(outcome: Outcome, counted: ContestCount) -> Outcome:
    """The outcome as its confidence needs it: with a count's restrictions, and whom they seat."""
    if not (counted.selection and counted.preferred):
        return outcome
    restrictions, selected = counted.selection.restrictions, counted.preferred.winners
    return replace(outcome, restrictions=restrictions, selected=selected)


def analyse(
    outcome: Outcome,
    rule: str,
    time_limit: float,
    watch: Watch | None = None,
    known: Stability | None = None,
) -> Analysis:
    """Explain the official rule's result, whose stability may be `known` already."""
    tally, settings = outcome.tally, outcome.settings
    explaining = time_limit * (1 - _COMPARISONS_SHARE)
    explanation = explain(outcome, rule, time_limit=explaining, watch=watch, known=known)
    if RULES[rule].is_judging(settings.unranked):
        return Analysis(explanation)
    compared = count(
        tally.profile,
        [other for other in _compared(tally, settings.seats) if other not in outcome.results],
        phi=settings.phi,
        unranked=settings.unranked,
        seats=settings.seats,
        time_limit=time_limit - explaining,
        watch=watch,
    )
    return Analysis(explanation, Results(compared.results))


def _compared(tally: Tally, seats: int) -> list[str]:
    wanted = {
        "never": False,
        "always": True,
        "in-cycles": majority.condorcet_winner(tally.margins) is None,
        "for-several-seats": seats > 1,
    }
    return [rule.id for rule in RULES.values() if wanted[rule.compared] and rule.can_fill(seats)]
