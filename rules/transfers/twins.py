"""Candidates whom no paper tells apart, so that a lot between them need be followed one way."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product
from math import comb, prod

from rules.budget import Budget
from rules.transfers.endings import MAX_OUTCOMES, Ending, TooManyOutcomes
from rules.transfers.positions import Position


class Twins:
    """Every paper ties them or leaves them all out. Swapping two turns a count into another."""

    def __init__(self, first: Position, budget: Budget) -> None:
        papers = first.setup.papers
        places: set[tuple[int, ...]] = set()
        ties_of: dict[int, list[int]] = defaultdict(list)
        if papers.widest_tie > 1:
            for ranking in budget.paced(papers.rankings):
                places.update(ranking)
            for number, place in enumerate(budget.paced(places)):
                for candidate in place:
                    ties_of[candidate].append(number)
        alike: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for candidate in ties_of.keys() - first.setup.seated:
            alike[tuple(ties_of[candidate])].append(candidate)
        self._classes = [frozenset(members) for members in alike.values() if members[1:]]
        self._class_of = {c: twins for twins in self._classes for c in twins}

    def unlike(self, candidates: list[int]) -> list[int]:
        """The candidates, with only one of each set of twins."""
        return list({self._class_of.get(c, c): c for c in candidates}.values())

    def with_theirs(self, candidates: frozenset[int]) -> frozenset[int]:
        """The candidates and all their twins."""
        return candidates.union(*(twins for twins in self._classes if twins & candidates))

    def swapped(self, ending: Ending) -> Iterator[Ending]:
        """The ending, and those that swapping twins makes of it."""
        parted = [twins for twins in self._classes if not _treats_alike(ending, twins)]
        if prod(_ways(ending, twins) for twins in parted) > MAX_OUTCOMES:
            twins = parted[0]
            if parted[1:] or not ending.pool <= twins:
                raise TooManyOutcomes
            yield Ending(ending.elected - twins, twins, len(ending.elected & twins) + ending.left)
            return
        elected, pool = ending.elected.difference(*parted), ending.pool.difference(*parted)
        for choice in product(*(_partings(ending, twins) for twins in parted)):
            seats, lots = [each[0] for each in choice], [each[1] for each in choice]
            yield Ending(elected.union(*seats), pool.union(*lots), ending.left)


def _treats_alike(ending: Ending, twins: frozenset[int]) -> bool:
    return all(len(part & twins) in (0, len(twins)) for part in (ending.elected, ending.pool))


def _ways(ending: Ending, twins: frozenset[int]) -> int:
    elected = len(ending.elected & twins)
    return comb(len(twins), elected) * comb(len(twins) - elected, len(ending.pool & twins))


def _partings(
    ending: Ending, twins: frozenset[int]
) -> Iterator[tuple[tuple[int, ...], tuple[int, ...]]]:
    """Each way to elect as many of the twins as the ending does, and put as many in its pool."""
    for elected in combinations(twins, len(ending.elected & twins)):
        for pool in combinations(twins.difference(elected), len(ending.pool & twins)):
            yield elected, pool
