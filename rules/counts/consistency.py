"""Consistency: if every part of an electorate elects someone, the whole should elect just them."""

from collections.abc import Sequence

from rules.ballots.profile import Profile
from rules.ballots.tally import Tally
from rules.budget import Budget
from rules.counts.outcome import Outcome
from rules.counts.warning_kinds import ConsistencyUnknown, Inconsistent
from rules.counts.warnings import PropertyWarning, Warnings
from rules.registry import RULES
from rules.results.result import Result


def check(parts: Sequence[Profile], whole: Outcome) -> Warnings:
    """Count the parts by each rule of the whole. Each rule has the time limit for all of them."""
    if len(parts) < 2:
        return Warnings()
    tallies = [Tally.of(part, whole.settings.unranked) for part in parts if part.counts]
    found = (_warning(rule, tallies, whole) for rule in whole.results)
    return Warnings(warning for warning in found if warning)


def _warning(rule: str, tallies: Sequence[Tally], whole: Outcome) -> PropertyWarning | None:
    result = whole.results[rule]
    budget = Budget(whole.settings.time_limit)
    own: list[Result] = []
    common = set(whole.tally.candidates)
    for tally in tallies:
        own.append(RULES[rule].decide(tally, whole.settings, budget.share(0.5)))
        common &= set(own[-1].winners)
        if not common:
            return None
    if not all(each.settled for each in (*own, result)):
        return PropertyWarning.of(ConsistencyUnknown(), rule)
    # Parts that agree on some seats only cannot say who should have the others.
    whole_seats = len(common) >= whole.settings.seats
    if common == set(result.winners) or (not whole_seats and common < set(result.winners)):
        return None
    names = tuple(name for name in whole.tally.candidates if name in common)
    found = Inconsistent(result.winners, bool(result.tied), any(each.tied for each in own))
    return PropertyWarning.of(found, rule, names)
