"""Random weights for very many rankings, at the cost of a few thousand.

Rankings that were cast equally often form a class, and a large class is dealt at random into
pools. A pool's members share one draw, and the class's total is drawn by itself, exactly as if
they did not. Any sum over the ballots then has the right mean. Its deviation is right to about
1 / √(2 × pools), which with 2,000 pools moves a chance by 0.4 points at worst.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rules.arrays import Floats, Ints

POOLS = 2_000
"""About how many pools there are. Up to twice as many rankings are each a pool by themselves."""
_FEWEST_IN_CLASS = 100
"""Fewer pools than this would understate how much a class varies."""


def pools_in_classes(counts: Ints, wanted: int) -> tuple[Ints, Ints, Ints]:
    """Each class's count, its number of rankings, and its number of pools."""
    times, rankings = np.unique(counts, return_counts=True)
    if len(counts) <= 2 * POOLS:
        return times, rankings, rankings
    by_share = -(-wanted * times * rankings // counts.sum())
    return times, rankings, np.minimum(rankings, np.maximum(by_share, _FEWEST_IN_CLASS))


@dataclass(frozen=True, eq=False)
class Pools:
    """The rankings are to be put in this `order`, and are then `of` these pools.

    That order takes one member from each pool in turn, then a second from each that has one, and
    so on. The pools with most members come first, so `of` is runs that each count up from 0.
    """

    order: Ints
    of: Ints
    sizes: Ints
    counts: Ints
    """How often each member of a pool was cast."""

    @classmethod
    def dealt(cls, counts: Ints, wanted: int, random: np.random.Generator) -> Self:
        times, rankings, pools = pools_in_classes(counts, wanted)
        if pools.sum() == len(counts):
            everyone = np.arange(len(counts))
            return cls(everyone, everyone, np.ones_like(counts), counts)
        by_class = np.lexsort((random.random(len(counts)), counts))
        in_class = np.arange(len(counts)) - np.repeat(rankings.cumsum() - rankings, rankings)
        turn, pool = np.divmod(in_class, np.repeat(pools, rankings))
        pool += np.repeat(pools.cumsum() - pools, rankings)
        sizes = np.bincount(pool)
        by_size = np.argsort(-sizes, kind="stable")
        pool = np.argsort(by_size)[pool]
        order = np.lexsort((pool, turn))
        return cls(by_class[order], pool[order], sizes[by_size], np.repeat(times, pools)[by_size])

    def rescale(self, draws: Floats, shape: float, random: np.random.Generator) -> None:
        """Give each pooled class a total of its own, in rows of draws of this `shape` a ballot."""
        for count in np.unique(self.counts[self.sizes > 1]).tolist():
            own = np.flatnonzero(self.counts == count)
            totals = random.standard_gamma(shape * count * self.sizes[own].sum(), len(draws))
            part = draws[:, own]
            draws[:, own] = part * (totals / (part * self.sizes[own]).sum(axis=1))[:, None]
