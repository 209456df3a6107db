"""Crowd-BT, to measure against: Chen, Bennett, Collins-Thompson and Horvitz (2013), section 5.

Scores are normal, and each judge has a Beta belief about how often they answer as the scores would.
Hackathons use it by asking a judge to compare each new entry with the last that they saw.
"""

import math

import numpy as np
from numpy.random import Generator

from rules.arrays import Floats
from rules.kernels import kernel

_TRUST = 10.0, 1.0
_LEAST_SHRINKING = 1e-4
_WEIGHT_OF_JUDGES = 0.1
"""The paper's γ: how much learning about a judge counts, beside learning about the entries."""
_EXPLORING = 0.25
_LEAST_LOOKS = 2


class CrowdBT:
    """A row of `scores` is an entry's mean and variance, and a row of `trust` a judge's α and β."""

    def __init__(self, entries: int, judges: int, rng: Generator) -> None:
        self.scores, self.trust = np.tile([0.0, 1.0], (entries, 1)), np.tile(_TRUST, (judges, 1))
        self._seen, self._rng = np.zeros((judges, entries), bool), rng

    def next_entry(self, judge: int, last: int | None) -> int:
        """The one whose comparison with the `last` is expected to tell most, or at times any."""
        unseen = ~self._seen[judge]
        short = unseen & (self._seen.sum(axis=0) < _LEAST_LOOKS)
        among = self._rng.permutation(np.flatnonzero(short if short.any() else unseen))
        chosen = 0
        if last is not None and self._rng.random() >= _EXPLORING:
            chosen = int(_gains(self.scores[last], self.scores[among], self.trust[judge]).argmax())
        self._seen[judge, among[chosen]] = True
        return int(among[chosen])

    def compare(self, judge: int, winner: int, loser: int) -> None:
        _, *after = _updated(self.scores[winner], self.scores[loser], self.trust[judge])
        self.scores[winner], self.scores[loser], self.trust[judge] = after


Two = tuple[float, float]


@kernel
def _updated(winner: Floats, loser: Floats, trust: Floats) -> tuple[float, Two, Two, Two]:
    """The probability of this answer, and the three beliefs after it."""
    a, b = trust[0], trust[1]
    plain = 1 / (1 + math.exp(loser[0] - winner[0]))
    trusted = a * plain / (a * plain + b * (1 - plain))
    bend = trusted * (1 - trusted) - plain * (1 - plain)
    right = plain + (winner[1] + loser[1]) / 2 * plain * (1 - plain) * (1 - 2 * plain)
    chance = (right * a + (1 - right) * b) / (a + b)
    scale = a / (chance * (a + b + 1) * (a + b))
    first = scale * (right * (a + 1) + (1 - right) * b)
    second = scale * (a + 1) * (right * (a + 2) + (1 - right) * b) / (a + b + 2)
    size = (first - second) / (second - first**2)
    lift = trusted - plain
    return (
        chance,
        (winner[0] + winner[1] * lift, winner[1] * max(1 + winner[1] * bend, _LEAST_SHRINKING)),
        (loser[0] - loser[1] * lift, loser[1] * max(1 + loser[1] * bend, _LEAST_SHRINKING)),
        (size * first, size * (1 - first)),
    )


@kernel
def _gains(last: Floats, others: Floats, trust: Floats) -> Floats:
    """The expected Kullback–Leibler divergence of the beliefs after each comparison."""
    gains = np.zeros(len(others))
    for k in range(len(others)):
        for winner, loser in ((last, others[k]), (others[k], last)):
            chance, won, lost, trusted = _updated(winner, loser, trust)
            of_entries = _normal_divergence(won, winner) + _normal_divergence(lost, loser)
            gains[k] += chance * (of_entries + _WEIGHT_OF_JUDGES * _beta_divergence(trusted, trust))
    return gains


@kernel
def _normal_divergence(after: Two, before: Floats) -> float:
    ratio = after[1] / before[1]
    return ((after[0] - before[0]) ** 2 / before[1] + ratio - 1 - math.log(ratio)) / 2


@kernel
def _beta_divergence(after: Two, before: Floats) -> float:
    total = 0.0
    sums = after[0] + after[1], before[0] + before[1], -1.0
    for new, old, sign in ((after[0], before[0], 1.0), (after[1], before[1], 1.0), sums):
        digamma = (math.lgamma(new + 1e-4) - math.lgamma(new - 1e-4)) / 2e-4
        total += sign * (math.lgamma(old) - math.lgamma(new) + (new - old) * digamma)
    return total
