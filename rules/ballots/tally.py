"""The pairwise tally: everything that most rules need to know of a profile."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from operator import itemgetter
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rules.arrays import Ints
from rules.ballots.profile import Profile, check_profile
from rules.budget import Budget
from rules.kernels import kernel, kernel_beyond
from rules.prose.values import Brief
from rules.settings import Unranked, check_unranked

Shorts = NDArray[np.int16]

_BATCH_CELLS = 500_000
"""The most rankings times candidates in one batch. A time limit is checked between batches."""
_LONG = 32
"""A ballot is long if it lists so many candidates, and at least a twentieth of them all."""
_UNCOMPARED, _UNRANKED = -1, 2**15 - 1
"""The levels of a candidate who is below nobody, and of one who is below all the ranked."""


@dataclass(frozen=True, eq=False)
class Batch:
    """Rankings as arrays: each one's count and number of places, each place's size, its members."""

    counts: Ints
    places: Ints
    sizes: Shorts
    members: Shorts


def flattened(profile: Profile) -> Iterator[Batch]:
    """A profile's rankings in their order, a few megabytes at a time."""
    items = iter(profile.counts.items())
    while batch := list(islice(items, _BATCH_CELLS // len(profile.candidates))):
        rankings = list(map(itemgetter(0), batch))
        places = list(chain.from_iterable(rankings))
        yield Batch(
            np.fromiter(map(itemgetter(1), batch), np.int64),
            np.fromiter(map(len, rankings), np.int64),
            np.fromiter(map(len, places), np.int16),
            np.fromiter(chain.from_iterable(places), np.int16),
        )


@dataclass(frozen=True, eq=False)
class Tally(Brief):
    """Pairwise counts, and the shape of the ballots from which they came."""

    candidates: tuple[str, ...]
    ballots: int
    blanks: int
    wins: Ints
    """N[a, b]: the ballots with a strictly above b."""
    firsts: Ints
    """The ballots that rank each candidate first, alone."""
    compared: Ints
    """compared[s]: the ballots that compare s candidates."""
    groups: Ints
    """groups[s]: the groups of s tied candidates, over all ballots."""
    profile: Profile = field(repr=False)
    """For the rules that need more than pairs."""
    unranked: Unranked = field(default="last", repr=False)

    @classmethod
    def of(
        cls,
        profile: Profile,
        unranked: Unranked = "last",
        batches: Iterable[Batch] | None = None,
        budget: Budget | None = None,
    ) -> Self:
        """Tally a profile, from its `batches` if they are at hand. A ballot of s costs s² steps."""
        check_profile(profile)
        check_unranked(unranked)
        m = len(profile.candidates)
        wins, together = np.zeros((2, m, m), np.int64)
        firsts = np.zeros(m, np.int64)
        lengths, groups, abstaining = np.zeros((3, m + 1), np.int64)
        totals = wins, together, firsts, lengths, groups, abstaining
        last = unranked == "last"
        for number, batch in enumerate(flattened(profile) if batches is None else batches):
            if budget and number:
                budget.check()
            _add_ballots(batch.counts, batch.places, batch.sizes, batch.members, last, totals)
        ballots, blanks, compared = int(lengths.sum()), int(lengths[0]), lengths
        if last:
            # a is above an unranked b on each ballot that ranks a but not both.
            ranked = together.diagonal()
            wins += ranked[:, None] - together - together.T
            wins[np.diag_indices(m)] = 0
            groups += lengths[::-1]
            compared = np.zeros_like(lengths)
            compared[m] = ballots
        ballots, compared = ballots + int(abstaining.sum()), compared + abstaining
        names = profile.candidates
        return cls(names, ballots, blanks, wins, firsts, compared, groups, profile, unranked)

    @cached_property
    def margins(self) -> Ints:
        """The weighted majority graph, w = N − Nᵀ."""
        return self.wins - self.wins.T

    @cached_property
    def unavoidable(self) -> int:
        """The disagreements that every order has: the minority on each pair."""
        return int(np.minimum(self.wins, self.wins.T).sum()) // 2

    @property
    def is_sparse(self) -> bool:
        """Whether most ballots compare only some of the candidates."""
        return bool(2 * self.compared[-1] < self.ballots - self.blanks)

    def distance(self, order: list[int]) -> int:
        """K(W): the number of (ballot, pair) disagreements with an order."""
        place = np.argsort(order).astype(np.int16)
        return int(np.einsum("ab,ab", self.wins, place[:, None] > place))

    def names(self, candidates: list[int]) -> tuple[str, ...]:
        """The names of candidates given as indexes."""
        return tuple(self.candidates[c] for c in candidates)


@kernel_beyond(10_000)
def _add_ballots(
    counts: Ints,
    places: Ints,
    sizes: Shorts,
    members: Shorts,
    last: bool,
    totals: tuple[Ints, Ints, Ints, Ints, Ints, Ints],
) -> None:
    """Add flattened rankings. together[a, b] counts those that list a no later than b.

    A ballot with an empty place lists its own unranked after it, and has no opinion on the rest.
    It is added in full here, and kept out of `lengths` and `together`. A long ballot is added in
    full too, as a row of `levels`.
    """
    wins, together, firsts, lengths, groups, abstaining = totals
    m, place, start, rows = len(wins), 0, 0, 0
    long = max(_LONG, m // 20)
    levels = np.empty((min(len(counts), len(members) // long), m), np.int16)
    weights = np.empty(len(levels), np.int32)
    for ballot, count in enumerate(counts):
        own_sizes = sizes[place : place + places[ballot]]
        place += places[ballot]
        here, start = start, start + own_sizes.sum()
        abstains = not own_sizes.all()
        if abstains and not last:
            own_sizes = own_sizes[: own_sizes.argmin()]
        end = here + own_sizes.sum()
        (abstaining if abstains else lengths)[end - here] += count
        if len(own_sizes) and own_sizes[0] == 1:
            firsts[members[here]] += count
        is_long = end - here >= long
        if is_long:
            for c in range(m):
                levels[rows, c] = _UNRANKED if last and not abstains else _UNCOMPARED
            weights[rows] = count
            rows += 1
        for level, size in enumerate(own_sizes):
            groups[size] += count
            for i in range(here, here + size):
                if is_long:
                    levels[rows - 1, members[i]] = level
                    continue
                for j in range(end if abstains else i, end):
                    together[members[i], members[j]] += count
                for j in range(here + size, end):
                    wins[members[i], members[j]] += count
            here += size
    if rows:
        _add_levels(levels, weights, rows, wins)


@kernel
def _add_levels(levels: Shorts, weights: NDArray[np.int32], rows: int, wins: Ints) -> None:
    """Add ballots given as each candidate's level. Many pairs are compared in one instruction."""
    m = len(wins)
    for a in range(m):
        beaten = np.zeros(m, np.int32)  # The limit on ballots fits in 32 bits.
        for row in range(rows):
            ballot, own, weight = levels[row], levels[row, a], weights[row]
            if _UNCOMPARED < own < _UNRANKED:
                for b in range(m):
                    beaten[b] += weight if ballot[b] > own else np.int32(0)
        for b in range(m):
            wins[a, b] += beaten[b]
