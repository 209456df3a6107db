"""What is worked out after a count: what its result rests on, and what other rules would say."""

from collections.abc import Callable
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
from rules.counts.run import decide
from rules.election.count import ContestCount
from rules.registry import RULES
from rules.settings import Settings

_COMPARISONS_SHARE = 0.25
"""The part of the time that is kept for the other rules."""
_LOTS_SECONDS, _SECONDS_PER_PLACE = 0.5, 2e-6
"""How long the analysis waits for a transfer count, and what each place on a ballot adds to that.

One count takes far less. With many candidates and few ballots, following every lot may never end.
"""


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
    meanwhile: Callable[[Analysis], None] = lambda _: None,
) -> Analysis:
    """Explain the official rule's result, whose stability may be `known` already.

    If a transfer count is slow to settle, all that is known is passed to `meanwhile` as it goes on.
    """
    tally, settings = outcome.tally, outcome.settings
    explaining = time_limit * (1 - _COMPARISONS_SHARE)
    explanation = explain(outcome, rule, time_limit=explaining, watch=watch, known=known)
    if RULES[rule].is_judging(settings.unranked):
        return Analysis(explanation)
    others = [other for other in _compared(tally, settings.seats) if other not in outcome.results]
    seconds = time_limit - explaining
    for_lots = _LOTS_SECONDS + _SECONDS_PER_PLACE * sum(map(len, tally.profile.counts))
    limits = {each: min(seconds, for_lots) if RULES[each].with_lot else seconds for each in others}
    compared = decide(tally, settings, limits, watch).results
    done = {each: r for each, r in compared.items() if r.final or limits[each] == seconds}
    if len(done) < len(compared):
        meanwhile(Analysis(explanation, Results(compared)))
        compared = decide(tally, settings, dict.fromkeys(others, seconds), watch, done).results
    return Analysis(explanation, Results(compared))


def _compared(tally: Tally, seats: int) -> list[str]:
    wanted = {
        "never": False,
        "always": True,
        "in-cycles": majority.condorcet_winner(tally.margins) is None,
        "for-several-seats": seats > 1,
    }
    return [rule.id for rule in RULES.values() if wanted[rule.compared] and rule.can_fill(seats)]
