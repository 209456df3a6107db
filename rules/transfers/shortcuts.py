"""Passing over lots that cannot change who is elected.

A count's rounds show `deadlock`, and an exact `leap` by `plain_reach`. Records hold those rounds,
so the other shortcuts serve only the search for endings.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass, replace

from rules.budget import Budget
from rules.transfers.endings import Ending
from rules.transfers.papers import Parcel, Place, merged
from rules.transfers.positions import Position, ranked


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


Reach = Callable[[Position, frozenset[int]], Mapping[int, int]]
"""For each outsider, the votes above which no member of a group can catch them."""


def deadlock(position: Position, lowest: list[int]) -> Ending | None:
    """The ending, if the last exclusions are all by lot among candidates who pass nothing on."""
    if len(position.hopefuls) - len(lowest) >= position.vacancies:
        return None
    places = position.places_of(lowest).items()
    if all(_goes_nowhere(position, place, sharers) for place, sharers in places):
        return position.filled_from(position.hopefuls)
    return None


def shared_deadlock(position: Position, lowest: list[int]) -> Ending | None:
    """The same, where they also share papers equally, and stay lowest as their shares grow."""
    left = position.vacancies - len(position.hopefuls) + len(lowest)
    if left <= 0 or not all(
        sharers.issuperset(lowest) or _goes_nowhere(position, place, sharers)
        for place, sharers in position.places_of(lowest).items()
    ):
        return None
    # Nobody gains faster than they do, so it is enough to look at the last exclusion.
    last = position.without(lowest[left + 1 :])
    if last.elected != position.elected or set(last.lowest()) != set(lowest[: left + 1]):
        return None
    return position.filled_from(position.hopefuls)


def _goes_nowhere(position: Position, place: Place, sharers: frozenset[int]) -> bool:
    """Whether a pile is one candidate's, and has no later preference."""
    return len(sharers) == 1 and not position.setup.papers.passed_on(
        merged(position.piles[place]), position.continuing - sharers
    )


def plain_reach(position: Position, group: frozenset[int]) -> dict[int, int]:
    """As if one member could gather all that the group holds of each paper that names them."""
    others = position.continuing - group
    return dict.fromkeys(
        others, position.setup.papers.reach(position.held_by(group), group, others)
    )


def shared_reach(position: Position, group: frozenset[int]) -> dict[int, int]:
    """Knowing that a paper shared with outsiders never puts a member ahead of those outsiders."""
    papers, others = position.setup.papers, position.continuing - group
    own: list[Parcel] = []
    most, spared = 0, dict.fromkeys(others, 0)
    for place, sharers in papers.paced(position.places_of(group).items()):
        if outsiders := sharers - group:
            worth = sum(map(papers.worth, position.piles[place]))
            largest = worth // (len(outsiders) + 1)
            most += largest
            for outsider in outsiders:
                spared[outsider] += largest - worth // len(sharers)
        else:
            own += position.piles[place]
    most += papers.reach(merged(own), group, others)
    return {outsider: most - spared[outsider] for outsider in others}


def leap(
    position: Position, lowest: list[int], budget: Budget, reach: Reach = plain_reach
) -> Leap | None:
    """Exclude the lowest together with the fewest others, if all must go before anyone else."""
    group = _hopeless(position, frozenset(lowest), reach, budget)
    if group is None:
        return None
    after = position.without(group)
    if after.elected != position.elected:
        # The moment of election decides which papers make up the surplus. One seat has none.
        return Leap(group, after, True) if position.setup.seats == 1 else None
    gainers = {c: {c} for c, votes in after.votes.items() if votes > position.votes[c]}
    return _looking_back(position, after, group, gainers)


def refined(position: Position, inexact: Leap) -> Leap:
    """The leap, knowing that those who gained from the same ties gained at the same moments."""
    after = inexact.position
    sources: dict[int, set[int]] = defaultdict(set)
    moved = position.setup.papers.passed_on(position.held_by(inexact.group), after.continuing)
    for number, place in enumerate(position.setup.papers.paced(moved)):
        for candidate in place:
            sources[candidate].add(number)
    return _looking_back(position, after, inexact.group, sources)


def _looking_back(
    before: Position, after: Position, group: frozenset[int], sources: Mapping[int, Set[int]]
) -> Leap:
    """Separate those who end level, given the `sources` of each one's gains.

    Any who had a source that the rest had not were behind the rest. They keep their earlier order
    if their sources are the same, and are otherwise in no known order.
    """
    levels: dict[int, dict[int, frozenset[int]]] = defaultdict(dict)
    for candidate, votes in after.votes.items():
        levels[votes][candidate] = frozenset(sources.get(candidate, ()))
    keys, exact = {}, True
    for votes, level in levels.items():
        common = frozenset.intersection(*level.values())
        known = len(set(level.values()) - {common}) <= 1
        exact &= known
        for candidate, own in level.items():
            earlier = before.standing[candidate] if known or own == common else 0
            keys[candidate] = votes, own == common, earlier
    return Leap(group, replace(after, standing=ranked(keys)), exact)


def _hopeless(
    position: Position, group: frozenset[int], reach: Reach, budget: Budget
) -> frozenset[int] | None:
    """Widen a group until no member could catch anyone outside it with the others' papers."""
    hopefuls = position.hopefuls
    while len(hopefuls) - len(group) >= position.vacancies:
        budget.check()
        bar = reach(position, group)
        caught = {c for c in hopefuls - group if position.votes[c] <= bar[c]}
        if not caught:
            return group
        group |= caught
    return None
