"""One position of a count, and the steps to the next.

Numbers in brackets are rules in the Scottish Local Government Elections Order 2007.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import chain, filterfalse
from typing import Self

from rules.transfers.endings import Ending
from rules.transfers.papers import Papers, Parcel, Pile, Place, merged


def droop_quota(ballots: int, seats: int) -> int:
    """In whole votes [46]."""
    return ballots // (seats + 1) + 1


@dataclass(frozen=True)
class Setup:
    """What stays the same throughout a count."""

    papers: Papers
    seats: int
    seated: frozenset[int]
    """Those who hold a seat already. They gather and pass on votes, and are never excluded."""
    runoff: bool
    """Whether a majority of the votes still in play ends the count."""
    unfillable: int = 0
    """Further seats, for which there are no candidates. They only lower the quota."""

    @property
    def quota(self) -> int:
        """In the papers' unit."""
        return droop_quota(self.papers.valid, self.seats + self.unfillable) * self.papers.one


@dataclass(frozen=True, eq=False)
class Position:
    """The count after a transfer. Only those who may yet gain or pass on votes have `votes`."""

    setup: Setup
    continuing: frozenset[int]
    elected: tuple[int, ...]
    piles: Mapping[Place, Pile]
    """The papers at each place. A tie has one pile, shared by those in it who continue.

    Whoever is elected takes their part of it to the pile that is theirs alone.
    """
    votes: Mapping[int, int]
    standing: Mapping[int, int]
    """Each candidate's rank by votes, higher for more.

    Equal votes are separated by the latest earlier position at which they differed [49(2), 51(2)].
    """

    @classmethod
    def first(cls, setup: Setup, candidates: int) -> Self:
        """The first preferences [45]."""
        zeros = dict.fromkeys(range(candidates), 0)
        empty = cls(setup, frozenset(zeros), (), {}, zeros, zeros)
        return empty._transferred(setup.papers.whole(), (), {}, {})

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
            # Too many can reach the quota only if a seat is held without one, or is unfillable.
            return self.filled_from(self.votes.keys() - self.continuing - self.setup.seated)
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

    def places_of(self, candidates: Collection[int]) -> dict[Place, frozenset[int]]:
        """The places where some continuing candidates have papers, with all who share each."""
        if self.setup.papers.widest_tie == 1:
            return {(c,): frozenset([c]) for c in candidates if (c,) in self.piles}
        places = filterfalse(frozenset(candidates).isdisjoint, self.piles)
        return {
            place: self.continuing.intersection(place) for place in self.setup.papers.paced(places)
        }

    def held_by(self, candidates: Collection[int]) -> Parcel:
        """Some continuing candidates' part of each paper."""
        share, among = self.setup.papers.share, frozenset(candidates)
        return merged(
            share(parcel, len(sharers & among), len(sharers))
            for place, sharers in self.setup.papers.paced(self.places_of(among).items())
            for parcel in self.piles[place]
        )

    def without_surplus(self, candidate: int) -> Self:
        """Pass on all of an elected candidate's papers, at their transfer values [48]."""
        piles, votes = dict(self.piles), self.votes[candidate]
        held = merged(piles.pop((candidate,)))
        parcel = self.setup.papers.reduced(held, votes - self.setup.quota, votes)
        return self._transferred(parcel, [candidate], piles, {})

    def without(self, excluded: Collection[int]) -> Self:
        """Exclude candidates, and pass on their papers at the values that they came with [50].

        A shared paper stays where it is while anyone there continues, and their shares grow.
        """
        piles, gone = dict(self.piles), frozenset(excluded)
        moving: list[Parcel] = []
        gains: dict[int, int] = {}
        for place, sharers in self.setup.papers.paced(self.places_of(gone).items()):
            if staying := sharers - gone:
                worth = sum(map(self.setup.papers.worth, piles[place]))
                gain = worth // len(staying) - worth // len(sharers)
                for candidate in staying:
                    gains[candidate] = gains.get(candidate, 0) + gain
            else:
                moving += piles.pop(place)
        return self._transferred(merged(moving), gone, piles, gains)

    def _transferred(
        self,
        parcel: Parcel,
        givers: Collection[int],
        piles: dict[Place, Pile],
        gains: Mapping[int, int],
    ) -> Self:
        """Add a parcel to the `piles` that the givers leave, from which others have had `gains`."""
        papers, quota = self.setup.papers, self.setup.quota
        continuing, votes = self.continuing.difference(givers), dict(self.votes)
        for done in {*givers, *(c for c in self.elected if votes.get(c) == quota)}:
            del votes[done]
            piles.pop((done,), None)
        parcels = papers.passed_on(parcel, continuing)
        for place, received in parcels.items():
            piles[place] = (*piles.get(place, ()), received)
        for taker, gain in chain(gains.items(), papers.votes(parcels, continuing).items()):
            votes[taker] += gain
        standing = ranked({c: (votes[c], self.standing[c]) for c in votes})
        reached = sorted((c for c in continuing if votes[c] >= quota), key=lambda c: -standing[c])
        after = type(self)(self.setup, continuing, self.elected, piles, votes, standing)
        return after._electing(reached) if reached else after

    def _electing(self, reached: list[int]) -> Self:
        """Those who have reached the quota keep their part of each shared paper [47]."""
        piles, share = dict(self.piles), self.setup.papers.share
        for place, sharers in self.setup.papers.paced(self.places_of(reached).items()):
            if place[1:]:
                whole, keepers = merged(piles.pop(place)), sharers.intersection(reached)
                part = share(whole, 1, len(sharers))
                for keeper in keepers:
                    piles[keeper,] = (*piles.get((keeper,), ()), part)
                if others := len(sharers - keepers):
                    piles[place] = (share(whole, others, len(sharers)),)
        continuing = self.continuing.difference(reached)
        return replace(self, continuing=continuing, elected=(*self.elected, *reached), piles=piles)


def ranked(keys: Mapping[int, tuple[int, ...]]) -> dict[int, int]:
    """Number the distinct keys from the lowest up."""
    numbers = {key: number for number, key in enumerate(sorted(set(keys.values())))}
    return {candidate: numbers[key] for candidate, key in keys.items()}
