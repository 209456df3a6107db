"""The same rule on the same ballots, read another way or with one loser withdrawn."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from rules.ballots.edits import without
from rules.ballots.marks import struck
from rules.ballots.profile import Profile
from rules.ballots.tally import Tally, flattened
from rules.budget import Budget
from rules.counts.outcome import Outcome
from rules.prose.values import Brief
from rules.registry import RULES
from rules.settings import Settings, Unranked

_LOSERS = 12
"""The most losers that are withdrawn, one at a time."""
_MANY = 22
_LOSERS_OF_MANY = 3
"""The same limit where there are `_MANY` candidates or more, and each recount is slow."""
_PLACES = 2_000_000
"""The most ballot places to copy in all. Each withdrawal copies every distinct ballot."""


@dataclass(frozen=True)
class OtherReading(Brief):
    """The `winners` if unranked candidates were ignored instead of last, or the reverse."""

    unranked: Unranked
    winners: tuple[str, ...]
    settled: bool


@dataclass(frozen=True)
class Withdrawal(Brief):
    """The `winners` if a `loser` had never stood."""

    loser: str
    winners: tuple[str, ...]
    settled: bool


def other_reading(outcome: Outcome, rule: str, budget: Budget) -> OtherReading | None:
    """None where it can make no difference, or where the other reading leaves no preferences."""
    tally = outcome.tally
    unranked: Unranked = "ignored" if outcome.settings.unranked == "last" else "last"
    other = Tally.of(tally.profile, unranked, budget=budget)
    if not other.wins.any() or (other.wins == tally.wins).all():
        return None
    settings = replace(outcome.settings, unranked=unranked)
    return OtherReading(unranked, *_winners(other, rule, settings, budget))


def withdrawals(outcome: Outcome, rule: str, budget: Budget) -> Iterator[Withdrawal]:
    """Strike out each of the best-placed losers in turn: fewer, or none, where that is costly."""
    profile, result, settings = outcome.tally.profile, outcome.results[rule], outcome.settings
    m = len(profile.candidates)
    most = _LOSERS if m < _MANY else _LOSERS_OF_MANY
    places = max(1, sum(map(len, profile.counts)))
    most = min(most, _PLACES // places) if m > settings.seats + 1 else 0
    losers = [name for name in result.ranking if name not in result.winners][:most]
    batches = list(flattened(profile)) if losers and RULES[rule].reads_only_pairs else None
    for loser in losers:
        budget.check()
        if batches is None:
            rest, ballots = without(profile, [loser], budget), None
        else:  # The rule reads no ballots, so only their tally is made.
            rest = without(Profile(profile.candidates, {}), [loser])
            ballots = [struck(batch, profile.candidates.index(loser)) for batch in batches]
        tally = Tally.of(rest, settings.unranked, ballots, budget)
        yield Withdrawal(loser, *_winners(tally, rule, settings, budget))


def _winners(
    tally: Tally, rule: str, settings: Settings, budget: Budget
) -> tuple[tuple[str, ...], bool]:
    row = RULES[rule]
    allowed = budget.firm() if row.gives_qualities else budget.share(0.5)
    result = (row.for_winners or row.decide)(tally, settings, allowed)
    if not result.settled:
        budget.check()
    return result.winners, result.settled
