"""Passing over lots that cannot change who is elected."""

from dataclasses import dataclass, replace

from rules.budget import Budget
from rules.transfers.positions import Ending, Position, ranked


@dataclass(frozen=True)
class Leap:
    """The position that follows when a `group` has gone, in whichever order.

    A tie in votes is broken by looking back at earlier positions. The leap is `exact` unless the
    group's order of exclusion would decide such a tie. `position` then treats the two as having
    always been level, which covers every order but may also allow endings that cannot happen.
    """

    group: frozenset[int]
    position: Position
    exact: bool


def deadlock(position: Position, lowest: list[int]) -> Ending | None:
    """The ending, if the last exclusions are all by lot among candidates who pass nothing on."""
    if len(position.hopefuls) - len(lowest) >= position.vacancies:
        return None
    for candidate in lowest:
        if position.setup.papers.passed_on(
            position.held_by([candidate]), position.continuing - {candidate}
        ):
            return None
    return position.filled_from(position.hopefuls)


def leap(position: Position, lowest: list[int], budget: Budget) -> Leap | None:
    """Exclude the lowest together with the fewest others, if all must go before anyone else."""
    group = _hopeless(position, frozenset(lowest), budget)
    if group is None:
        return None
    after = position.without(group)
    if after.elected != position.elected:
        # The moment of election decides which papers make up the surplus. One seat has none.
        return Leap(group, after, True) if position.setup.seats == 1 else None
    # Of those who end level, the ones who gained were behind the rest, but in no known order.
    gainers = {c: votes for c, votes in after.votes.items() if votes > position.votes[c]}
    keys = {
        c: (votes, -1 if c in gainers else position.standing[c]) for c, votes in after.votes.items()
    }
    exact = len(set(gainers.values())) == len(gainers)
    return Leap(group, replace(after, standing=ranked(keys)), exact)


def _hopeless(position: Position, group: frozenset[int], budget: Budget) -> frozenset[int] | None:
    """Widen a group until no member could catch anyone outside it with the others' papers."""
    hopefuls = position.hopefuls
    while len(hopefuls) - len(group) >= position.vacancies:
        budget.check()
        reach = position.setup.papers.reach(
            position.held_by(group), group, position.continuing - group
        )
        caught = {c for c in hopefuls - group if position.votes[c] <= reach}
        if not caught:
            return group
        group |= caught
    return None
