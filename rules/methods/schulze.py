"""Schulze's rule: the strongest chains of head-to-head wins."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rules.arrays import Ints
from rules.ballots import majority
from rules.ballots.tally import Tally
from rules.budget import Budget
from rules.kernels import kernel_beyond
from rules.prose.sentence import sentence
from rules.results.tiers import TierResult
from rules.settings import Settings, StatedSettings


@dataclass(frozen=True)
class PathsResult(TierResult):
    """`by_paths` is false if the leader beats everyone head to head. Release 0.1.0 left it out."""

    by_paths: bool | None = None
    notes: str = sentence()

    def word(self) -> str | None:
        if self.by_paths is None:
            return None
        return "Strongest paths, by winning votes" if self.by_paths else "The leader beats everyone"

    def describe(self, settings: StatedSettings) -> str:
        return self.notes

    def differences(self, found: Self, tally: Tally, seats: int) -> Iterator[str]:
        return self._fields_that_differ(found, "by_paths" if self.by_paths is None else "")


def schulze(tally: Tally, settings: Settings, budget: Budget) -> PathsResult:
    """Elect those whose strongest path to each rival is as strong as the rival's path back.

    A win is the stronger for more votes in favour, and then for fewer against. A path is as strong
    as its weakest win. Each further place goes to those whom nobody left is ahead of. Costs m³.
    Schulze (2011).
    """
    strength = np.where(tally.margins > 0, tally.wins * (tally.ballots + 1) - tally.wins.T, 0)
    unhurried = budget.extended(
        math.inf
    )  # A fraction of a second at most, so only cancelling stops it.
    groups = majority.tiers(tally.margins)
    tiers = [
        [group[member] for member in tier]
        for group in groups
        for tier in _tiers(strength[np.ix_(group, group)], unhurried)
    ]
    return PathsResult.of(tiers, tally, settings.seats, by_paths=len(groups[0]) > 1)


@kernel_beyond(1_000)
def _through(paths: NDArray[np.int32], via: int) -> None:
    """Strengthen each path by going through one more candidate."""
    onward = paths[via].copy()
    for start in range(len(paths)):
        row, first = paths[start], paths[start, via]
        for end in range(len(row) if first else 0):
            row[end] = max(row[end], min(first, onward[end]))


def _tiers(strength: Ints, budget: Budget) -> list[list[int]]:
    if len(strength) == 1:
        return [[0]]
    # Only the order of the strengths matters, and small numbers are compared many at once.
    paths = np.unique(strength, return_inverse=True)[1].astype(np.int32).reshape(strength.shape)
    for via in range(len(paths)):
        budget.check()
        _through(paths, via)
    ahead = paths > paths.T
    behind, tiers = ahead.sum(axis=0), []
    while len(tier := np.flatnonzero(behind == 0)):
        tiers.append(tier.tolist())
        behind -= ahead[tier].sum(axis=0)
        behind[tier] = -1
    return tiers
