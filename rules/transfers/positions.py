"""One position of a count, and the steps to the next.

Numbers in brackets are rules in the Scottish Local Government Elections Order 2007.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

from rules.transfers.papers import Papers, Parcel, Pile, merged


@dataclass(frozen=True)
class Setup:
    """What stays the same throughout a count."""

    papers: Papers
    seats: int
    seated: frozenset[int]
    """Those who hold a seat already. They gather and pass on votes, and are never excluded."""
    runoff: bool
    """Whether a majority of the votes still in play ends the count."""

    @property
    def quota(self) -> int:
        """Droop's quota [46]."""
        return (self.papers.valid // (self.seats + 1) + 1) * self.papers.one


@dataclass(frozen=True)
class Ending:
    """The `elected` take seats, and a lot fills the `left` others from the `pool`."""

    elected: frozenset[int]
    pool: frozenset[int] = frozenset()
    left: int = 0


@dataclass(frozen=True, eq=False)
class Position:
    """The count after a transfer. Only those who may yet gain or pass on votes have a pile."""

    setup: Setup
    continuing: frozenset[int]
    elected: tuple[int, ...]
    piles: Mapping[int, Pile]
    votes: Mapping[int, int]
    standing: Mapping[int, int]
    """Each candidate's rank by votes, higher for more.

    Equal votes are separated by the latest earlier position at which they differed [49(2), 51(2)].
    """

    @classmethod
    def first(cls, setup: Setup, candidates: int) -> Self:
        """The first preferences [45]."""
        zeros = dict.fromkeys(range(candidates), 0)
        empty = cls(setup, frozenset(zeros), (), dict.fromkeys(zeros, ()), zeros, zeros)
        return empty._transferred(setup.papers.whole(), ())

    @property
    def hopefuls(self) -> frozenset[int]:
        """Those who can still gain a seat or be excluded."""
        return self.continuing - self.setup.seated

    @property
    def holders(self) -> frozenset[int]:
        """Those who are sure of a seat, unless more have reached the quota than there are seats."""
        return self.setup.seated.union(self.elected)

    @property
    def vacancies(self) -> int:
        """The seats that are left."""
        return self.setup.seats - len(self.holders)

    def ending(self) -> Ending | None:
        """Who fills the seats, if the count is over [47, 52]."""
        if len(self.setup.seated) == self.setup.seats:
            return Ending(self.setup.seated)
        if self.vacancies < 0:
            # Only where a seat is held with less than a quota can too many reach it at once.
            return self.filled_from(self.piles.keys() - self.continuing - self.setup.seated)
        if self.vacancies == 0:
            return Ending(self.holders)
        if len(self.hopefuls) <= self.vacancies:
            return Ending(self.holders | self.hopefuls)
        if self.setup.runoff and 2 * max(self.votes.values()) > sum(self.votes.values()):
            return self.filled_from(self.hopefuls)
        return None

    def filled_from(self, rivals: Collection[int]) -> Ending:
        """The ending in which the last seats go to the rivals of highest standing."""
        sure = self.holders.difference(rivals)
        left = self.setup.seats - len(sure)
        bar = sorted(self.standing[c] for c in rivals)[-left]
        above = frozenset(c for c in rivals if self.standing[c] > bar)
        level = frozenset(c for c in rivals if self.standing[c] == bar)
        if len(above) + len(level) == left:
            return Ending(sure | above | level)
        return Ending(sure | above, level, left - len(above))

    def largest_surplus(self) -> list[int]:
        """Whose surplus moves next [49]. A lot chooses among several."""
        quota = self.setup.quota
        waiting = [c for c in self.elected if self.votes.get(c, 0) > quota]
        highest = max((self.standing[c] for c in waiting), default=0)
        return [c for c in waiting if self.standing[c] == highest]

    def lowest(self) -> list[int]:
        """Who is excluded next [50, 51]. A lot chooses among several."""
        hopefuls = self.hopefuls
        least = min(self.standing[c] for c in hopefuls)
        return [c for c in hopefuls if self.standing[c] == least]

    def held_by(self, candidates: Iterable[int]) -> Parcel:
        """The papers on some candidates' piles."""
        return merged(self.piles[c] for c in candidates)

    def without_surplus(self, candidate: int) -> Self:
        """Pass on all of an elected candidate's papers, at their transfer values [48]."""
        votes = self.votes[candidate]
        parcel = self.held_by([candidate])
        return self._transferred(
            self.setup.papers.reduced(parcel, votes - self.setup.quota, votes), [candidate]
        )

    def without(self, excluded: Collection[int]) -> Self:
        """Exclude candidates, and pass on their papers at the values that they came with [50]."""
        return self._transferred(self.held_by(excluded), excluded)

    def _transferred(self, parcel: Parcel, givers: Collection[int]) -> Self:
        papers, quota = self.setup.papers, self.setup.quota
        continuing = self.continuing.difference(givers)
        piles, votes = dict(self.piles), dict(self.votes)
        for done in {*givers, *(c for c in self.elected if votes.get(c) == quota)}:
            del piles[done], votes[done]
        for taker, received in papers.passed_on(parcel, continuing).items():
            piles[taker] += (received,)
            votes[taker] += papers.worth(received)
        standing = ranked({c: (votes[c], self.standing[c]) for c in votes})
        reached = sorted((c for c in continuing if votes[c] >= quota), key=lambda c: -standing[c])
        return replace(
            self,
            continuing=continuing.difference(reached),
            elected=(*self.elected, *reached),
            piles=piles,
            votes=votes,
            standing=standing,
        )


def ranked(keys: Mapping[int, tuple[int, int]]) -> dict[int, int]:
    """Number the distinct keys from the lowest up."""
    numbers = {key: number for number, key in enumerate(sorted(set(keys.values())))}
    return {candidate: numbers[key] for candidate, key in keys.items()}
