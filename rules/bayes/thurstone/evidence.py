"""A profile as arrays for fitting: answers on pairs, and longer ballots grouped by their shape."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np

from rules.arrays import Floats, Ints
from rules.ballots.no_opinion import parts
from rules.ballots.profile import Profile, Ranking
from rules.ballots.tally import Tally
from rules.bayes.thurstone.shapes import THRESHOLD, Shape
from rules.budget import Budget
from rules.settings import Unranked

MOST_WORK = 150_000_000
"""Past this many steps in a round of fitting, the ballots are read only as pairwise counts."""

_FREE_ANSWERS = 2
"""So many of one voter's answers about an option always count in full."""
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
    is_whole: bool = True
    """False if the ballots were too many and too long, and only their tally is here."""

    @classmethod
    def of(cls, profile: Profile, unranked: Unranked, budget: Budget) -> Self:
        m, raters, work = len(profile.candidates), len(profile.raters), 0
        answers: list[int] = []
        by_sizes: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for judge, own in enumerate(_by_judge(profile)):
            for ranking, count in budget.paced(own.items()):
                places = _places(ranking, m, unranked == "last")
                if len(places) == 2 and len(places[0]) == len(places[1]) == 1:
                    answers += places[0][0], places[1][0], count, judge
                elif len(places) > 1:
                    sizes = tuple(map(len, places))
                    by_sizes[sizes] += *chain.from_iterable(places), THRESHOLD, count, judge
                    if (work := work + 2 * sum(sizes) ** 2) > MOST_WORK:
                        return cls._of_tally(Tally.of(profile, unranked, budget=budget))
        winner, loser, counts, judges = np.array(answers, np.int64).reshape(-1, 4).T.copy()
        pairs = Pairs(winner, loser, counts.astype(float), judges)
        rankings = [_rankings(sizes, rows) for sizes, rows in by_sizes.items()]
        return cls(m, raters, _reined_in(pairs, m, raters), rankings)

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
        return cls(m, 0, Pairs(winner, loser, weight, np.zeros_like(winner)), [], is_whole=False)


def _by_judge(profile: Profile) -> Iterator[Mapping[Ranking, int]]:
    """Each rater's ballots, and then the rest."""
    yield from profile.raters
    if not profile.raters:
        yield profile.counts
    elif sum(sum(own.values()) for own in profile.raters) < profile.ballots:
        theirs = Profile.of_raters(profile.candidates, profile.raters).counts
        yield Counter(profile.counts) - Counter(theirs)


def _places(ranking: Ranking, candidates: int, last: bool) -> Ranking:
    """With one more place for the unranked, if they are `last`."""
    places, rest = parts(ranking)
    if not (last and places):
        return places
    if rest is None:
        rest = tuple(sorted(set(range(candidates)).difference(*places)))
    return (*places, rest) if rest else places


def _rankings(sizes: tuple[int, ...], rows: list[int]) -> Rankings:
    shape, table = Shape.of(sizes), np.array(rows).reshape(-1, sum(sizes) + 3)
    members = np.ascontiguousarray(table[:, :-2][:, shape.position])
    return Rankings(shape, members, table[:, -2].astype(float), table[:, -1].copy())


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
    scale = (kept / given)[cell_of].reshape(2, -1).min(axis=0)
    return Pairs(pairs.winner, pairs.loser, pairs.weight * scale, pairs.judge)
