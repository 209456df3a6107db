"""How a count can end, and the sets that it can then elect."""

from dataclasses import dataclass
from itertools import combinations
from math import comb

from rules.budget import Budget

MAX_OUTCOMES = 10_000


class TooManyOutcomes(Exception):
    """The lots can elect more sets than a result can list."""


@dataclass(frozen=True)
class Ending:
    """The `elected` take seats, and a lot fills the `left` others from the `pool`."""

    elected: frozenset[int]
    pool: frozenset[int] = frozenset()
    left: int = 0


def outcomes(endings: set[Ending], budget: Budget) -> set[frozenset[int]]:
    """Every set that the endings can elect."""
    sets: set[frozenset[int]] = set()
    for end in endings:
        if max(len(sets), comb(len(end.pool), end.left)) > MAX_OUTCOMES:
            raise TooManyOutcomes
        sets.update(map(end.elected.union, budget.paced(combinations(end.pool, end.left))))
    return sets
