"""The Bayesian bootstrap: the same ballots, each with a random weight."""

import zlib
from collections.abc import ItemsView, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from rules import limits
from rules.arrays import Ints
from rules.ballots.profile import Profile, Ranking
from rules.ballots.tally import Tally, flattened
from rules.budget import Budget
from rules.settings import Unranked

_FINEST = 1_000
"""The most whole units into which one ballot's weight is divided."""
_SORTED = 100_000
"""The most distinct rankings that are quick enough to sort."""


def seeded(tally: Tally) -> np.random.Generator:
    """A generator that depends on the ballots alone."""
    return np.random.default_rng([tally.ballots, zlib.crc32(tally.wins.tobytes())])


def distinct_ballots(profile: Profile) -> tuple[list[Ranking], Ints]:
    """The rankings and their counts.

    Unless there are very many they are sorted, so that results do not depend on the ballots' order.
    """
    items = profile.counts.items()
    listed = sorted(items) if len(items) <= _SORTED else items
    return [ranking for ranking, _ in listed], np.array([n for _, n in listed], np.int64)


class Reweighting:
    """Weights are uniform over all that sum to the number of ballots.

    Rules count in whole numbers, so each ballot of the original is `scale` ballots here.
    """

    def __init__(self, tally: Tally, unranked: Unranked, budget: Budget) -> None:
        self._tally, self._unranked = tally, unranked
        self._rankings, self._counts = distinct_ballots(tally.profile)
        self.scale = min(_FINEST, limits.MAX_BALLOTS // max(1, tally.ballots))
        self._batches = []
        for batch in flattened(self._profile(self._counts)):
            budget.check()
            self._batches.append(batch)

    def __iter__(self) -> Iterator[Tally]:
        return self.within(Budget())

    def within(self, budget: Budget) -> Iterator[Tally]:
        """Tallies without end, and the same ones each time."""
        random, total = seeded(self._tally), self._tally.ballots * self.scale
        ends = np.cumsum([len(batch.counts) for batch in self._batches], dtype=np.int64)
        while True:
            # Rounding the running total keeps the sum, and favours no ballot.
            running = np.cumsum(random.standard_gamma(self._counts))
            counts = np.diff(np.round(running * total / running[-1:]), prepend=0).astype(np.int64)
            parts = zip(self._batches, np.split(counts, ends), strict=False)
            batches = [replace(batch, counts=part) for batch, part in parts]
            yield Tally.of(self._profile(counts), self._unranked, batches, budget)

    def _profile(self, counts: Ints) -> Profile:
        return Profile(self._tally.candidates, _Counts(self._rankings, counts))


class _Counts(Mapping[Ranking, int]):
    """Counts by ranking, built only when a rule reads them: hashing costs more than tallying."""

    def __init__(self, rankings: Sequence[Ranking], counts: Ints) -> None:
        self._rankings, self._counts = rankings, counts

    @cached_property
    def _table(self) -> dict[Ranking, int]:
        return {r: n for r, n in zip(self._rankings, self._counts.tolist(), strict=True) if n}

    def __getitem__(self, ranking: Ranking) -> int:
        return self._table[ranking]

    def __iter__(self) -> Iterator[Ranking]:
        return iter(self._table)

    def __len__(self) -> int:
        return int(np.count_nonzero(self._counts))

    def items(self) -> ItemsView[Ranking, int]:
        return self._table.items()

    def values(self) -> Any:
        return self._counts[self._counts > 0].tolist()
