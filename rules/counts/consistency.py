"""Consistency: if every part of an electorate elects someone, the whole should elect just them."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from rules.ballots.profile import Profile
from rules.ballots.tally import Tally
from rules.budget import Budget, OutOfTime
from rules.counts.outcome import Outcome
from rules.counts.warning_kinds import ConsistencyUnknown, Inconsistent
from rules.counts.warnings import PropertyWarning, Warnings
from rules.registry import RULES

_HELD_PAIRS = 10_000_000
"""Tallies are kept from one rule to the next only while they hold no more pairs than this."""
_LEAST_SECONDS = 0.5
"""However short the limit, parts are taken up for this long."""


def check(parts: Sequence[Profile], whole: Outcome) -> Warnings:
    """Count the parts by each rule of the whole. Each rule has the time limit for all of them."""
    if len(parts) < 2:
        return Warnings()
    cast = [part for part in parts if part.counts]

    @lru_cache(_HELD_PAIRS // len(whole.tally.candidates) ** 2)
    def tally(number: int) -> Tally:
        return Tally.of(cast[number], whole.settings.unranked)

    found = (_warning(rule, map(tally, range(len(cast))), whole) for rule in whole.results)
    return Warnings(warning for warning in found if warning)


def _warning(rule: str, tallies: Iterable[Tally], whole: Outcome) -> PropertyWarning | None:
    result = whole.results[rule]
    budget = Budget(whole.settings.time_limit)
    patience = budget.at_least(_LEAST_SECONDS)
    common, settled, tied = set(whole.tally.candidates), result.settled, False
    for tally in tallies:
        try:
            patience.check()
            allowed = patience.firm() if RULES[rule].gives_qualities else budget.share(0.5)
            own = RULES[rule].decide(tally, whole.settings, allowed)
        except OutOfTime:
            settled = False
            break
        common &= set(own.winners)
        if not common:
            return None
        settled, tied = settled and own.settled, tied or bool(own.tied)
    if not settled:
        return PropertyWarning.of(ConsistencyUnknown(), rule)
    # Parts that agree on some seats only cannot say who should have the others.
    whole_seats = len(common) >= whole.settings.seats
    if common == set(result.winners) or (not whole_seats and common < set(result.winners)):
        return None
    names = tuple(name for name in whole.tally.candidates if name in common)
    found = Inconsistent(result.winners, bool(result.tied), tied)
    return PropertyWarning.of(found, rule, names)
