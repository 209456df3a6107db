"""The electorates that some ballots may have come from: a tempered Bayesian bootstrap.

Each is the same ballots with random weights, and two imagined voters. One of those ranks the
candidates at random and the other in reverse, so that a few ballots which agree leave some doubt.
"""

import zlib
from collections.abc import Callable, ItemsView, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rules import limits
from rules.arrays import Floats, Ints
from rules.ballots.marks import NO_OPINION, Levels, Marks, preferences
from rules.ballots.no_opinion import among
from rules.ballots.normal_form import batches_of, normal_form, rankings_in
from rules.ballots.pools import POOLS, Pools, pools_in_classes
from rules.ballots.profile import Profile, Ranking
from rules.ballots.tally import Tally, flattened
from rules.budget import Budget
from rules.settings import Unranked

BALLOT_WEIGHT = 0.8
"""The evidence in one ballot. The plain bootstrap has 1, and flatters whoever happens to lead."""
IMAGINED_WEIGHT = 1.0
"""The same for each imagined voter. docs/figures.md says how the two were fitted."""
VOTERS = limits.MAX_BALLOTS
"""The size of each electorate. Rules count in whole numbers, so weights are made to sum to this."""

_AT_ONCE, _CELLS_AT_ONCE = 400, 1_000_000
"""The most electorates in one batch, and the most numbers in one of its arrays."""
_TABLE_CELLS, _TABLE_CANDIDATES = 50_000_000, 250
"""The most pools times pairs that are kept as a table, to tally by multiplying matrices, and the
most candidates with whom that is the quicker way even if no rankings share a pool."""
_FEWEST_POOLS = 500
"""To make a table fit, the rankings are dealt into fewer pools, down to so many."""
_SORTED = 100_000
"""The most distinct rankings that are quick enough to sort."""

Table = NDArray[np.signedinteger]
Says = Callable[[Levels], NDArray[np.int8]]
"""What each of some ballots says of each pair."""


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


@dataclass(frozen=True)
class Size:
    """What the work on a profile's electorates depends on. Costs are in nominal microseconds."""

    candidates: int
    rankings: int
    length: float
    """The places on a mean ranking."""
    pools: int

    @classmethod
    def of(cls, profile: Profile) -> Self:
        counts = np.fromiter(profile.counts.values(), np.int64)
        return cls.of_counts(len(profile.candidates), counts, sum(map(len, profile.counts)))

    @classmethod
    def of_counts(cls, candidates: int, counts: Ints, places: int) -> Self:
        pools = int(pools_in_classes(counts, _pools_wanted(candidates))[2].sum())
        return cls(candidates, len(counts), places / max(1, len(counts)), pools)

    @property
    def suits_a_table(self) -> bool:
        """Where very many ballots each list few of the candidates, it is quicker to tally them."""
        m = self.candidates
        if self.pools * m * m > 2 * _TABLE_CELLS:
            return False
        if self.pools == self.rankings:
            return m <= _TABLE_CANDIDATES
        return m * m < 500 * (20 + self.length**2)

    def cost_of_reading(self, pairs_only: bool) -> float:
        """Before the first electorate."""
        tabulating = self.candidates**2 / 3_000 if pairs_only and self.suits_a_table else 0
        return self.rankings * (1 + self.length / 6 + tabulating)

    @property
    def cost_of_margins(self) -> float:
        """To draw one electorate and find its margins."""
        if not self.suits_a_table:
            return self.cost_of_tally
        return 2 + self.pools * (0.05 + self.candidates**2 / 10_000) + self.candidates**2 / 50

    @property
    def cost_of_tally(self) -> float:
        """The same for its whole tally, and a simple rule's count of that."""
        return self.rankings * (0.1 + self.candidates / 30) + self.cost_of_rule

    @property
    def cost_of_rule(self) -> float:
        """That count alone."""
        return 300 + self.candidates**2 / 30


def _pools_wanted(candidates: int) -> int:
    fitting = 3 * _TABLE_CELLS // (2 * candidates**2)  # It leaves room for the small classes.
    return min(POOLS, fitting) if fitting >= _FEWEST_POOLS else POOLS


def _has_opinion(levels: Levels) -> NDArray[np.int8]:
    return np.abs(preferences(levels))


class Reweighting:
    """The ballots in their normal form, ready to be weighted. Candidates are numbered by name."""

    def __init__(
        self, profile: Profile, unranked: Unranked, seats: int, pairs_only: bool, budget: Budget
    ) -> None:
        names, self.unranked = tuple(sorted(profile.candidates)), unranked
        normal = normal_form(profile, unranked, pairs_only, budget)
        spelled, counts = list(normal), np.fromiter(normal.values(), np.int64)
        self.pools = Pools.dealt(counts, _pools_wanted(len(names)), np.random.default_rng(0))
        spelled, counts = [spelled[i] for i in self.pools.order.tolist()], counts[self.pools.order]
        self.batches, self.marks = [], []
        for batch in batches_of(spelled, counts.tolist(), len(names)):
            budget.check()
            self.batches.append(batch)
            self.marks.append(Marks.of(batch))
        self.size = Size.of_counts(len(names), counts, sum(len(b.sizes) for b in self.batches))
        profile = Profile(names, _Counts(lambda: self.rankings, counts))
        self.tally = Tally.of(profile, unranked, self.batches, budget)
        self.field = self._field(seats)
        """Those whom the imagined voters rank. They have no opinion on the rest."""
        self._budget, has_table = budget, pairs_only and self.size.suits_a_table
        self.table = self._tabulated(preferences) if has_table else None
        """[pair, pool]: the sum of the preferences of the pool's rankings."""
        imagined = IMAGINED_WEIGHT * (self._share_compared() if pairs_only else 1)
        self._shapes = np.append(BALLOT_WEIGHT * self.pools.counts, [imagined, imagined])

    @cached_property
    def rankings(self) -> list[Ranking]:
        """In the order of their weights."""
        return list(chain.from_iterable(map(rankings_in, self.batches)))

    @cached_property
    def opinions(self) -> Table:
        """[pair, pool]: how many of the pool's rankings prefer one to the other. Few rules ask."""
        return self._tabulated(_has_opinion)

    def electorates(self, budget: Budget) -> Iterator["Electorates"]:
        """Batches without end, and the same ones each time."""
        random, m, self._budget = seeded(self.tally), len(self.tally.candidates), budget
        width = self.size.rankings + 2 if self.table is None else len(self._shapes)
        size = max(1, min(_AT_ONCE, _CELLS_AT_ONCE // max(width, m * m)))
        while True:
            budget.check()
            draws = random.standard_gamma(self._shapes, (size, len(self._shapes)))
            self.pools.rescale(draws, BALLOT_WEIGHT, random)
            orders = random.permuted(np.tile(self.field, (size, 1)), axis=1)
            yield Electorates(self, self._whole(draws), orders, budget)

    def _whole(self, draws: Floats) -> Floats:
        """Whole numbers of voters. Rounding the running total keeps the sum, and favours no ballot.

        A pool's further members repeat its rounding, so room is left for that.
        """
        running, further = draws.cumsum(axis=1), self.pools.sizes - 1
        total = running[:, -1:]
        if further.any():
            total = total + (draws[:, :-2] * further).sum(axis=1, keepdims=True)
        return np.diff(np.round(running * ((VOTERS - further.sum()) / total)), prepend=0)

    def _tabulated(self, says: Says) -> Table:
        m, pools, done = len(self.tally.candidates), self.pools, 0
        kind = np.min_scalar_type(-1 - int(pools.sizes.max(initial=0)))
        table = np.zeros((m * (m - 1) // 2, len(pools.sizes)), kind)
        for marks in self.marks:
            levels = marks.levels(m, self.unranked)
            own = pools.of[done : (done := done + len(marks.counts))]
            for start, end in pairwise(sorted({0, *np.flatnonzero(own == 0).tolist(), len(own)})):
                self._budget.check()
                run = np.ascontiguousarray(levels[:, start:end])
                table[:, own[start] : own[end - 1] + 1] += says(run)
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
    """A row for each. Whole numbers are `drawn` for the pools, and then for the imagined voters.

    The first imagined voter has the row's order, and the second its reverse.
    """

    ballots: Reweighting
    drawn: Floats
    orders: Ints
    budget: Budget

    def __len__(self) -> int:
        return len(self.drawn)

    @cached_property
    def weights(self) -> Floats:
        """The rankings', then the imagined voters'."""
        return self._by_ranking(self.drawn)

    def _by_ranking(self, drawn: Floats) -> Floats:
        return drawn.take(np.append(self.ballots.pools.of, [-2, -1]), axis=-1)

    @cached_property
    def margins(self) -> Ints:
        """The weighted majority graph of each."""
        if self.ballots.table is None:
            return np.array([tally.margins for tally in self._tallies])
        upper = self._summed(self.ballots.table, preferences)
        return upper - upper.transpose(0, 2, 1)

    @cached_property
    def _tallies(self) -> list[Tally]:
        return [self.tally(row) for row in range(len(self))]

    @cached_property
    def _wins(self) -> Ints:
        upper = self._summed(self.ballots.opinions, _has_opinion)
        return (upper + upper.transpose(0, 2, 1) + self.margins) // 2

    def _summed(self, table: Table, says: Says) -> Ints:
        """[row, a, b] for a < b: what all the voters say. The pools' part is in the `table`."""
        size, m = len(self), len(self.ballots.tally.candidates)
        sums = np.zeros((len(table), size))
        for voter, orders in ((-2, self.orders), (-1, self.orders[:, ::-1])):
            levels = np.full((m, size), NO_OPINION, np.int16)
            levels[orders, np.arange(size)[:, None]] = np.arange(orders.shape[1])
            sums += says(levels) * self.drawn[:, voter]
        # Doubles hold these whole numbers exactly, so every computer gets the same sums.
        step = max(1, _CELLS_AT_ONCE // self.drawn.shape[1])
        for start in range(0, len(table), step):
            some = slice(start, start + step)
            sums[some] += table[some].astype(float) @ self.drawn[:, :-2].T
        upper = np.zeros((size, m, m), np.int64)
        upper[:, *np.triu_indices(m, 1)] = sums.T
        return upper

    def pairs(self, row: int) -> Tally:
        """One of them, for a rule that reads only the pairwise counts."""
        if self.ballots.table is None:
            return self._tallies[row]
        return replace(self.ballots.tally, ballots=VOTERS, wins=self._wins[row])

    def tally(self, row: int) -> Tally:
        """One of them, for any rule to count in the ordinary way."""
        ballots, counts = self.ballots, self._by_ranking(self.drawn[row]).astype(np.int64)
        names, order = ballots.tally.candidates, tuple((c,) for c in self.orders[row].tolist())
        imagined = [among(places, (), len(names)) for places in (order, order[::-1])]
        extra = Profile(names, _Counts(lambda: imagined, counts[-2:]))
        batches, start = list(flattened(extra)), 0
        for batch in ballots.batches:
            batches.append(
                replace(batch, counts=counts[start : (start := start + len(batch.counts))])
            )
        profile = Profile(names, _Counts(lambda: [*ballots.rankings, *imagined], counts))
        return Tally.of(profile, ballots.unranked, batches, self.budget)


class _Counts(Mapping[Ranking, int]):
    """Counts by ranking, built only when a rule reads them: hashing costs more than tallying."""

    def __init__(self, rankings: Callable[[], list[Ranking]], counts: Ints) -> None:
        self._rankings, self._counts = rankings, counts

    @cached_property
    def _table(self) -> dict[Ranking, int]:
        table: dict[Ranking, int] = {}
        for ranking, count in zip(self._rankings(), self._counts.tolist(), strict=True):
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
