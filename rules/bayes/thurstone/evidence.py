"""A profile as arrays for fitting: answers on pairs, and longer ballots grouped by their shape."""

from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rules.arrays import Floats, Ints
from rules.ballots.no_opinion import parts
from rules.ballots.profile import Profile, Ranking
from rules.ballots.tally import Tally
from rules.bayes.thurstone.shapes import THRESHOLD, Shape
from rules.budget import Budget
from rules.settings import Unranked

MOST_WORK = 60_000_000
"""If the squares of the different ballots' lengths add up to more, only their tally is read."""

_FREE_ANSWERS = 2
"""So many of one voter's answers about an option always count in full."""
_REINED = 0.799
"""A voter with less of their weight is reined in. At a round share, rounding would decide."""
_LARGEST_SHARE = 0.1
"""Of the weight on an option, for one voter among many. Among n, it is at least 2 in n + 2."""


@dataclass(frozen=True, eq=False)
class Pairs:
    """Ballots that compare just two candidates. `judge` is an index into the raters."""

    winner: Ints
    loser: Ints
    weight: Floats
    judge: Ints


@dataclass(frozen=True, eq=False)
class Rankings:
    """Ballots of one shape. `members` has a row for each, with the candidate at each node."""

    shape: Shape
    members: Ints
    weight: Floats
    judge: Ints


@dataclass(frozen=True, eq=False)
class Evidence:
    """Ballots that belong to no rater have the judge numbered `raters`, after the last."""

    candidates: int
    raters: int
    pairs: Pairs
    rankings: list[Rankings]
    is_reined: NDArray[np.bool_]
    """For each rater, whether their answers have lost much of their weight."""
    is_whole: bool = True
    """False if the ballots were too many and too long, and only their tally is here."""

    @classmethod
    def of(cls, profile: Profile, unranked: Unranked, budget: Budget) -> Self:
        m, raters, work = len(profile.candidates), len(profile.raters), 0
        owners = [*profile.raters, profile.unrated]
        sizes = list(map(len, owners))
        numbers = {ranking: number for number, ranking in enumerate(profile.counts)}
        # A row for each ballot of each judge. Many may say the same, which is then read only once.
        which = np.fromiter(map(numbers.__getitem__, chain(*owners)), np.int64, sum(sizes))
        weight = np.fromiter(chain(*(own.values() for own in owners)), float, sum(sizes))
        judge, rows = np.repeat(np.arange(len(owners)), sizes), np.bincount(which).tolist()
        shapes: dict[tuple[int, ...], int] = {}
        shape_of, starts, members = [], [], list[int]()
        for number, ranking in enumerate(budget.paced(profile.counts)):
            places = _places(ranking, m, unranked == "last")
            shape_of.append(shapes.setdefault(tuple(map(len, places)), len(shapes)))
            starts.append(len(members))
            members += chain(*places)
            if (length := len(members) - starts[-1]) > 2:
                work += rows[number] * length**2
            if work > MOST_WORK:
                return cls._of_tally(Tally.of(profile, unranked, budget=budget))
        listed, first = np.array(members, np.int64), np.array(starts, np.int64)[which]
        kind = np.array(shape_of, np.int64)[which]
        groups = np.split(np.argsort(kind, kind="stable"), np.cumsum(np.bincount(kind))[:-1])
        by_shape = dict(zip(shapes, groups, strict=False))
        at = by_shape.pop((1, 1), np.zeros(0, np.int64))
        pairs = Pairs(listed[first[at]], listed[first[at] + 1], weight[at], judge[at])
        rankings = []
        for place_sizes, at in by_shape.items():
            if len(place_sizes) > 1:
                shape = Shape.of(place_sizes)
                table = listed[first[at, None] + shape.position]
                table[:, shape.position == THRESHOLD] = THRESHOLD
                rankings.append(Rankings(shape, table, weight[at], judge[at]))
        reined = _reined_in(pairs, m, raters)
        given, kept = (np.bincount(pairs.judge, p.weight, raters)[:raters] for p in (pairs, reined))
        return cls(m, raters, reined, rankings, is_reined=kept < _REINED * given)

    @property
    def comparisons(self) -> Floats:
        """How many each judge has made. A ranking of n candidates is n − 1."""
        each = np.bincount(self.pairs.judge, self.pairs.weight, self.raters + 1).astype(float)
        for group in self.rankings:
            np.add.at(each, group.judge, group.weight * (group.members.shape[1] - 1))
        return each

    @classmethod
    def _of_tally(cls, tally: Tally) -> Self:
        """A ballot's pairs repeat one another, so each is scaled down by the ballots' length."""
        m, (winner, loser) = len(tally.candidates), np.array(np.nonzero(tally.wins))
        lengths = np.arange(m + 1)
        scale = 3 * (tally.compared @ lengths) / (tally.compared @ (lengths * (lengths + 1)))
        weight = scale * tally.wins[winner, loser]
        pairs = Pairs(winner, loser, weight, np.zeros_like(winner))
        return cls(m, 0, pairs, [], np.zeros(0, bool), is_whole=False)


def _places(ranking: Ranking, candidates: int, last: bool) -> Ranking:
    """With one more place for the unranked, if they are `last`."""
    places, rest = parts(ranking)
    if not (last and places):
        return places
    if rest is None:
        rest = tuple(sorted(set(range(candidates)).difference(*places)))
    return (*places, rest) if rest else places


def _reined_in(pairs: Pairs, candidates: int, raters: int) -> Pairs:
    """Scale down a keen voter's answers, until they have no more than a share of any option's."""
    if raters < 2 or np.bincount(pairs.judge, pairs.weight, 1).max() <= _FREE_ANSWERS:
        return pairs
    ends = np.concatenate([pairs.winner, pairs.loser]) + candidates * np.tile(pairs.judge, 2)
    cells, cell_of = np.unique(ends, return_inverse=True)
    judge, option = np.divmod(cells, candidates)
    given = kept = np.bincount(cell_of, np.tile(pairs.weight, 2))
    is_rater = judge < raters
    voters = np.bincount(option, np.where(is_rater, 1, given))
    share = np.maximum(_LARGEST_SHARE, 2 / (voters + 2))[option]
    for _ in range(20):  # Keen voters shield one another, until each has been cut down in turn.
        others = np.bincount(option, kept)[option] - kept
        most = np.maximum(_FREE_ANSWERS, others * share / (1 - share))
        kept, before = np.where(is_rater, np.minimum(given, most), given), kept
        if np.array_equal(kept, before):
            break
    # One other voter is no crowd that could be swamped, and three are, if they have said enough.
    made = np.bincount(pairs.judge, pairs.weight, raters + 1)
    crowd = np.clip((np.count_nonzero(made[:-1]) + made[-1] - 2) / 2, 0, 1)
    on_average = 2 * (made.sum() - made[judge]) / candidates
    on_this = np.bincount(option, given)[option] - given
    enough = np.maximum(on_average / _FREE_ANSWERS, on_this / (2 * _FREE_ANSWERS)).clip(0, 1)
    scale = ((kept / given) ** (crowd * enough))[cell_of].reshape(2, -1).min(axis=0)
    return Pairs(pairs.winner, pairs.loser, pairs.weight * scale, pairs.judge)
