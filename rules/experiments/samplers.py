"""Drawing ballots from the two models, for a few candidates.

In both, a ballot is a linear order with weight φ^(pairs against the truth). The truth is an order
in Mallows' model, and any tournament in Condorcet's.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import Self

import numpy as np

from rules.arrays import Floats, Ints
from rules.ballots.profile import Profile, Ranking
from rules.errors import InputError
from rules.settings import Settings

MAX_CANDIDATES = 8


@dataclass(frozen=True, eq=False)
class Sampler:
    """truth[a, b] is 1 if a is truly above b, and otherwise 0."""

    truth: Ints
    phi: float

    def __post_init__(self) -> None:
        Settings(self.phi)
        size = len(self.truth)
        if not 1 <= size <= MAX_CANDIDATES:
            raise InputError(f"A sampler takes 1 to {MAX_CANDIDATES} candidates, not {size}.")
        if not np.array_equal(self.truth + self.truth.T, 1 - np.eye(size)):
            raise InputError("The truth must put one of each pair above the other.")

    @classmethod
    def mallows(cls, candidates: int, phi: float) -> Self:
        """The truth is the order c1, c2, …"""
        return cls(np.triu(np.ones((candidates, candidates), np.int64), 1), phi)

    @classmethod
    def circle(cls, phi: float) -> Self:
        """The paper's truth for Condorcet's model: each of five is above the next two."""
        gaps = (np.arange(5) - np.arange(5)[:, None]) % 5
        return cls(np.isin(gaps, [1, 2]).astype(np.int64), phi)

    @cached_property
    def orders(self) -> Ints:
        """Every linear order, a row each, sorted."""
        return np.array(list(permutations(range(len(self.truth)))))

    @cached_property
    def above(self) -> Ints:
        """above[order, a, b] is 1 if that order has a above b."""
        places = np.argsort(self.orders)
        return (places[:, :, None] < places[:, None, :]).astype(np.int64)

    @cached_property
    def law(self) -> Floats:
        """The probability of each order."""
        against = (self.above * self.truth.T).sum(axis=(1, 2))
        weights = self.phi ** (against - against.min())
        return weights / weights.sum()

    def counts(self, ballots: int, profiles: int, rng: np.random.Generator) -> Ints:
        """How many ballots give each order, with a row for each profile."""
        return rng.multinomial(ballots, self.law, profiles)

    def profile(self, counts: Ints) -> Profile:
        """The profile of one such row.

        >>> sampler = Sampler.mallows(3, phi=0.5)
        >>> sampler.profile(sampler.counts(100, 1, np.random.default_rng(0))[0]).ballots
        100
        """
        names = tuple(f"c{c + 1}" for c in range(len(self.truth)))
        return Profile(names, +Counter(dict(zip(self._rankings, counts.tolist(), strict=True))))

    @cached_property
    def _rankings(self) -> list[Ranking]:
        return [tuple((c,) for c in order) for order in self.orders.tolist()]


def mallows_chances(candidates: int, phi: float) -> Floats:
    """The probability that a Mallows voter has a above b, for any number of candidates.

    For a true gap of k places it is h(k + 1) − h(k), with h(k) = k / (1 − φ^k). Mallows (1957).
    """
    sizes = np.arange(1, candidates + 1)
    by_gap = np.append(0.5, np.diff(sizes / (1 - phi**sizes)))
    gaps = sizes - sizes[:, None]
    return np.where(gaps >= 0, by_gap[np.abs(gaps)], 1 - by_gap[np.abs(gaps)])
