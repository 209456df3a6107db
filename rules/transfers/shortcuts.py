"""Passing over lots that cannot change who is elected."""

from dataclasses import dataclass, replace

from rules.budget import Budget
from rules.transfers.stages import Ending, Stage, ranked


@dataclass(frozen=True)
class Leap:
    """The stage that follows when a `group` has gone, in whichever order.

    It is `exact` unless that order would decide a look back between two who are now level. Then
    `stage` has them level at every stage, which allows for every order and perhaps for more.
    """

    group: frozenset[int]
    stage: Stage
    exact: bool


def deadlock(stage: Stage, lowest: list[int]) -> Ending | None:
    """The ending, if the last exclusions are all by lot among candidates who pass nothing on."""
    if len(stage.hopefuls) - len(lowest) >= stage.vacancies:
        return None
    for candidate in lowest:
        if stage.terms.papers.passed_on(stage.held_by([candidate]), stage.continuing - {candidate}):
            return None
    return stage.filled_from(stage.hopefuls)


def leap(stage: Stage, lowest: list[int], budget: Budget) -> Leap | None:
    """Exclude the lowest together with the fewest others, if all must go before anyone else."""
    group = _hopeless(stage, frozenset(lowest), budget)
    if group is None:
        return None
    after = stage.without(group)
    if after.elected != stage.elected:
        # The moment of election decides which papers make up the surplus. One seat has none.
        return Leap(group, after, True) if stage.terms.seats == 1 else None
    # Of those who end level, the ones who gained were behind the rest, but in no known order.
    gainers = {c: votes for c, votes in after.votes.items() if votes > stage.votes[c]}
    keys = {
        c: (votes, -1 if c in gainers else stage.standing[c]) for c, votes in after.votes.items()
    }
    exact = len(set(gainers.values())) == len(gainers)
    return Leap(group, replace(after, standing=ranked(keys)), exact)


def _hopeless(stage: Stage, group: frozenset[int], budget: Budget) -> frozenset[int] | None:
    """Widen a group until no member could catch anyone outside it with the others' papers."""
    hopefuls = stage.hopefuls
    while len(hopefuls) - len(group) >= stage.vacancies:
        budget.check()
        reach = stage.terms.papers.reach(stage.held_by(group), group, stage.continuing - group)
        caught = {c for c in hopefuls - group if stage.votes[c] <= reach}
        if not caught:
            return group
        group |= caught
    return None
