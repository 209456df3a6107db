"""How many comparisons it takes to find the best option, with and without an urn."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

from rules.arrays import Floats, Ints
from rules.experiments.samplers import mallows_chances
from rules.kernels import THREADS
from rules.solvers.games import draws
from rules.solvers.mallows import chains

METHODS = ("The urn’s shares", "f_B¹ on the urn’s comparisons", "f_B¹ on random pairs")
TARGET = 0.9
"""The share of polls in which a method should find the best option."""
_CHAINS, _WARM_UP, _SWEEPS = 2, 10, 40
"""The sampler's short run: its chains, and the sweeps that each discards and then keeps."""


@dataclass(frozen=True)
class Progression:
    """The share of polls in which a method is `right`, after each number of `comparisons`."""

    options: int
    method: str
    comparisons: tuple[int, ...]
    right: tuple[float, ...]

    @property
    def needed(self) -> int | None:
        """Where the share first reaches the target, if it does, interpolated in the logarithm."""
        at = next((i for i, share in enumerate(self.right) if share >= TARGET), None)
        if at is None:
            return None
        around = slice(max(at - 1, 0), at + 1)
        return round(2 ** np.interp(TARGET, self.right[around], np.log2(self.comparisons[around])))


def curves(options: int, phi: float, polls: int, most: int, seed: int) -> Iterator[Progression]:
    """Poll Mallows voters, a fresh one for each comparison, with the three-draw urn and without.

    Answers are taken each time that the comparisons double, up to `most`. The options are numbered
    at random, and a tie counts as a miss in proportion.
    """
    stops = np.unique([max(1, most >> k) for k in range(max(1, most.bit_length() - 3))])
    one = partial(_poll, mallows_chances(options, phi), phi, stops)
    with ThreadPoolExecutor(THREADS) as pool:
        right = np.mean(list(pool.map(one, np.random.default_rng([seed, options]).spawn(polls))), 0)
    for method, shares in zip(METHODS, right, strict=True):
        yield Progression(options, method, tuple(stops.tolist()), tuple(shares.tolist()))


def _poll(chances: Floats, phi: float, stops: Ints, rng: np.random.Generator) -> list[list[float]]:
    places = rng.permutation(len(chances))
    chances, best = chances[np.ix_(places, places)], int(places.argmin())
    balls, asked = draws.poll(chances, np.ones(len(chances), np.int64), 3, stops, rng)

    def credit(scores: Floats) -> float:
        leaders = scores == scores.max()
        return float(leaders[best] / leaders.sum())

    def by_fb1(batches: Ints) -> list[float]:
        return [credit(chances_of_first(wins - wins.T, phi, rng)) for wins in batches.cumsum(0)]

    return [list(map(credit, balls)), by_fb1(asked), by_fb1(_random_pairs(chances, stops, rng))]


def _random_pairs(chances: Floats, stops: Ints, rng: np.random.Generator) -> Ints:
    """The wins of each over each between one stop and the next."""
    outcomes = chances - np.diag(chances.diagonal())
    batches = rng.multinomial(np.diff(stops, prepend=0), outcomes.ravel() / outcomes.sum())
    return batches.reshape(-1, *chances.shape)


def chances_of_first(margins: Ints, phi: float, rng: np.random.Generator) -> Floats:
    """f_B¹'s probabilities from a short run of its sampler, which is enough to score a poll."""
    size = len(margins)
    no_likelihood = np.zeros(0, np.int64), np.zeros(0), 0.0
    start = np.argsort(-margins.sum(axis=1) / np.maximum(np.abs(margins).sum(axis=1), 1))
    sums, passes = np.zeros(size), (size, 0, 0)
    for _ in range(_CHAINS):
        order = start[None, :].astype(np.uint16)
        state = size, order, np.zeros(1, np.int64), np.array([-math.log(phi)])
        for sweeps in (_WARM_UP, _SWEEPS):
            seed = int(rng.integers(2**32))
            found = chains.advance(
                margins, *state, no_likelihood, False, sweeps, seed, 1, passes, chains.UNRECORDED
            )
        sums += found[:size]
    return sums / sums.sum()
