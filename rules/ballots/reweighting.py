"""The electorates that some ballots may have come from: a tempered Bayesian bootstrap.

Each is the same ballots with random weights, and two imagined voters. One of those ranks the
candidates at random and the other in reverse, so that a few ballots which agree leave some doubt.
"""

import zlib
from collections.abc import ItemsView, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rules import limits
from rules.arrays import Floats, Ints
from rules.ballots.marks import Marks, preferences
from rules.ballots.no_opinion import among
from rules.ballots.normal_form import normal_form
from rules.ballots.profile import Profile, Ranking
from rules.ballots.tally import Tally, flattened
from rules.budget import Budget
from rules.settings import Unranked

BALLOT_WEIGHT = 0.8
"""The evidence in one ballot. The plain bootstrap has 1, and flatters whoever happens to lead."""
IMAGINED_WEIGHT = 1.0
"""The same for each imagined voter. docs/confidence.md says how the two were fitted."""
VOTERS = limits.MAX_BALLOTS
"""The size of each electorate. Rules count in whole numbers, so weights are made to sum to this."""

_AT_ONCE, _CELLS_AT_ONCE = 400, 1_000_000
"""The most electorates in one batch, and the most numbers in one of its arrays."""
_TABLE_CELLS, _TABLE_CANDIDATES = 50_000_000, 250
"""The most rankings times pairs that are kept as a table, to tally by multiplying matrices, and the
most candidates with whom that is the quicker way."""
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


def cost_of_margins(profile: Profile) -> float:
    """Roughly the microseconds that it takes to draw one electorate and find its margins."""
    rankings, m = len(profile.counts), len(profile.candidates)
    if not _fits_a_table(profile):
        return cost_of_tally(profile)
    return 2 + rankings * (0.05 + m * m / 10_000) + m * m / 50


def cost_of_tally(profile: Profile) -> float:
    """The same for its whole tally, and a simple rule's count of that."""
    rankings, m = len(profile.counts), len(profile.candidates)
    return 300 + rankings * (0.1 + m / 30) + m * m / 30


def _fits_a_table(profile: Profile) -> bool:
    m = len(profile.candidates)
    return m <= _TABLE_CANDIDATES and len(profile.counts) * m * m <= 2 * _TABLE_CELLS


class Reweighting:
    """The ballots in their normal form, ready to be weighted. Candidates are numbered by name."""

    def __init__(
        self, profile: Profile, unranked: Unranked, seats: int, pairs_only: bool, budget: Budget
    ) -> None:
        profile = normal_form(profile, unranked, pairs_only, budget)
        self.unranked, self.rankings = unranked, list(profile.counts)
        self.batches, self.marks = [], []
        for batch in flattened(profile):
            budget.check()
            self.batches.append(batch)
            self.marks.append(Marks.of(batch))
        self.tally = Tally.of(profile, unranked, self.batches, budget)
        self.field = self._field(seats)
        """Those whom the imagined voters rank. They have no opinion on the rest."""
        self.table = self._tabulated(budget) if pairs_only and _fits_a_table(profile) else None
        """Each ranking's preference on each pair, some rows at a time."""
        imagined = IMAGINED_WEIGHT * (self._share_compared() if pairs_only else 1)
        counts = np.fromiter(profile.counts.values(), float)
        self._shapes = np.append(BALLOT_WEIGHT * counts, [imagined, imagined])

    def electorates(self, budget: Budget) -> Iterator["Electorates"]:
        """Batches without end, and the same ones each time."""
        random, m = seeded(self.tally), len(self.tally.candidates)
        size = max(1, min(_AT_ONCE, _CELLS_AT_ONCE // max(len(self._shapes), m * m)))
        while True:
            budget.check()
            # Rounding the running total keeps the sum, and favours no ballot.
            running = random.standard_gamma(self._shapes, (size, len(self._shapes))).cumsum(axis=1)
            weights = np.diff(np.round(running * (VOTERS / running[:, -1:])), prepend=0)
            orders = random.permuted(np.tile(self.field, (size, 1)), axis=1)
            yield Electorates(self, weights, orders, budget)

    def _tabulated(self, budget: Budget) -> list[NDArray[np.int8]]:
        m, table = len(self.tally.candidates), []
        for marks in self.marks:
            levels, rows = marks.levels(m, self.unranked), _CELLS_AT_ONCE // (m * m)
            for start in range(0, len(levels), rows):
                budget.check()
                table.append(preferences(levels[start : start + rows]))
        return table

    def _field(self, seats: int) -> Ints:
        """All on whom some voter has an opinion. To leave a candidate last is to have one."""
        is_known = np.full(len(self.tally.candidates), self.unranked == "last")
        for marks in self.marks:
            is_known[marks.candidate[marks.ranked]] = True
        return np.flatnonzero(is_known | (is_known.sum() <= seats))

    def _share_compared(self) -> float:
        """Of the field's pairs, on a mean ballot. An imagined voter should say no more."""
        if not self.tally.ballots or len(self.field) < 2:
            return 1.0
        sizes = np.minimum(np.arange(len(self.tally.compared)), len(self.field))
        pairs = self.tally.compared @ (sizes * (sizes - 1)) / self.tally.ballots
        return float(pairs / (len(self.field) * (len(self.field) - 1)))


@dataclass(frozen=True, eq=False)
class Electorates:
    """A row for each. Its `weights` are whole numbers: the rankings', then the imagined voters'.

    The first imagined voter has the row's order, and the second its reverse.
    """

    ballots: Reweighting
    weights: Floats
    orders: Ints
    budget: Budget

    @cached_property
    def margins(self) -> Ints:
        """The weighted majority graph of each."""
        size, m = len(self.weights), len(self.ballots.tally.candidates)
        if (table := self.ballots.table) is None:
            return np.array([self.tally(row).margins for row in range(size)])
        levels = np.full((size, m), np.nan)
        np.put_along_axis(levels, self.orders, np.arange(self.orders.shape[1]), axis=1)
        # Doubles hold these whole numbers exactly, so every computer gets the same sums.
        leads, start = preferences(levels) * (self.weights[:, -2:-1] - self.weights[:, -1:]), 0
        for rows in table:
            leads += self.weights[:, start : (start := start + len(rows))] @ rows.astype(float)
        margins, (first, second) = np.zeros((size, m, m), np.int64), np.triu_indices(m, 1)
        margins[:, first, second], margins[:, second, first] = leads, -leads
        return margins

    def tally(self, row: int) -> Tally:
        """One of them, for a rule to count in the ordinary way."""
        ballots, counts = self.ballots, self.weights[row].astype(np.int64)
        names, order = ballots.tally.candidates, tuple((c,) for c in self.orders[row].tolist())
        imagined = [among(places, (), len(names)) for places in (order, order[::-1])]
        extra = Profile(names, _Counts(imagined, counts[-2:]))
        batches, start = list(flattened(extra)), 0
        for batch in ballots.batches:
            batches.append(
                replace(batch, counts=counts[start : (start := start + len(batch.counts))])
            )
        profile = Profile(names, _Counts([*ballots.rankings, *imagined], counts))
        return Tally.of(profile, ballots.unranked, batches, self.budget)


class _Counts(Mapping[Ranking, int]):
    """Counts by ranking, built only when a rule reads them: hashing costs more than tallying."""

    def __init__(self, rankings: Sequence[Ranking], counts: Ints) -> None:
        self._rankings, self._counts = rankings, counts

    @cached_property
    def _table(self) -> dict[Ranking, int]:
        table: dict[Ranking, int] = {}
        for ranking, count in zip(self._rankings, self._counts.tolist(), strict=True):
            if count:  # An imagined voter may agree with a real one.
                table[ranking] = table.get(ranking, 0) + count
        return table

    def __getitem__(self, ranking: Ranking) -> int:
        return self._table[ranking]

    def __iter__(self) -> Iterator[Ranking]:
        return iter(self._table)

    def __len__(self) -> int:
        return len(self._table)

    def items(self) -> ItemsView[Ranking, int]:
        return self._table.items()

    def values(self) -> Any:
        return self._counts[self._counts > 0].tolist()
