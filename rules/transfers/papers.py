"""Ballots as papers that lie on piles and pass down their preferences."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from itertools import filterfalse

from rules.ballots.no_opinion import parts
from rules.ballots.profile import Profile, Ranking
from rules.budget import Budget

Place = tuple[int, ...]
"""One candidate, or several whom a ballot ties."""

Parcel = dict[int, int]
"""The value that each paper has brought, by the index of its ranking."""

Pile = tuple[Parcel, ...]
"""What a place has received. Parcels never change, so that branches of a count share them."""

_DECIMALS = 10**5
"""Transfer values are cut off at five decimal places."""


class Papers:
    """The ballots that state a preference. Values are whole numbers, with `one` to a vote.

    A paper lies at the best place on it where someone continues, and those who do share it
    equally. The unit is so fine that in a count for so many `seats` every such share is exact, and
    no tie is made or broken by sharing. Work on many papers checks the `budget` as it goes.
    """

    def __init__(self, profile: Profile, seats: int = 1, budget: Budget | None = None) -> None:
        self.paced = (budget or Budget()).paced
        self.rankings: list[Ranking] = []
        self._counts: list[int] = []
        self.widest_tie, m = 1, len(profile.candidates)
        for ballot, count in self.paced(profile.counts.items()):
            if _states_preference(ballot, m):
                ranking = parts(ballot)[0]
                if (listed := sum(map(len, ranking))) > len(ranking):
                    if listed == m and ranking[-1][1:]:
                        # "All the rest, tied" says what leaving them unranked says.
                        ranking = ranking[:-1]
                    self.widest_tie = max(self.widest_tie, *map(len, ranking))
                self.rankings.append(ranking)
                self._counts.append(count)
        self.valid = sum(self._counts)
        self._last_decimal = _common_denominator(self.widest_tie, seats, m)
        self.one = self._last_decimal * _DECIMALS

    def whole(self) -> Parcel:
        """Every paper at its full value."""
        return dict.fromkeys(range(len(self.rankings)), self.one)

    def worth(self, parcel: Parcel) -> int:
        """The value of all the papers in a parcel."""
        return sum(value * self._counts[paper] for paper, value in parcel.items())

    def reduced(self, parcel: Parcel, surplus: int, votes: int) -> Parcel:
        """Each paper's transfer value: surplus × value / votes, cut off at five decimals."""
        unit, distinct = self._last_decimal, set(parcel.values())
        values = {v: surplus * v // (votes * unit) * unit for v in self.paced(distinct)}
        return {paper: new for paper, value in parcel.items() if (new := values[value])}

    def share(self, parcel: Parcel, some: int, sharers: int) -> Parcel:
        """The part of each paper that belongs to `some` of its `sharers`."""
        if some == sharers:
            return parcel
        values = {v: v // sharers * some for v in self.paced(set(parcel.values()))}
        return {paper: values[value] for paper, value in parcel.items()}

    def passed_on(self, parcel: Parcel, continuing: Set[int]) -> dict[Place, Parcel]:
        """Sort papers by their next preference. Those that have none are left out."""
        parcels: dict[Place, Parcel] = defaultdict(dict)
        for paper, value in self.paced(parcel.items()):
            if place := next(filterfalse(continuing.isdisjoint, self.rankings[paper]), None):
                parcels[place][paper] = value
        return parcels

    def votes(self, parcels: Mapping[Place, Parcel], continuing: frozenset[int]) -> dict[int, int]:
        """What each candidate gets from parcels that lie at these places."""
        votes: dict[int, int] = defaultdict(int)
        for place, parcel in self.paced(parcels.items()):
            sharers = continuing.intersection(place) if len(place) > 1 else place
            each = self.worth(parcel) // len(sharers)
            for candidate in sharers:
                votes[candidate] += each
        return votes

    def reach(self, parcel: Parcel, group: Set[int], others: Set[int]) -> int:
        """A bound on what one of `group` can gather from a parcel while the `others` continue."""
        gathered = dict.fromkeys(group, 0)
        for paper, value in self.paced(parcel.items()):
            worth = value * self._counts[paper]
            for place in self.rankings[paper]:
                for candidate in place:
                    if candidate in gathered:
                        gathered[candidate] += worth
                if not others.isdisjoint(place):
                    break
        return max(gathered.values())

    def shown(self, value: int) -> float:
        """A value in votes, as a whole number if it is one."""
        return value / self.one if value % self.one else value // self.one


def valid_ballots(profile: Profile) -> int:
    """The ballots that become papers, counted without reading any to its end."""
    m = len(profile.candidates)
    return sum(n for ballot, n in profile.counts.items() if _states_preference(ballot, m))


def _states_preference(ballot: Ranking, candidates: int) -> bool:
    """Whether it is neither blank nor one tie of everybody."""
    return bool(ballot) and 0 < len(ballot[0]) < max(2, candidates)


def _common_denominator(widest_tie: int, seats: int, candidates: int) -> int:
    """A multiple of the denominator of every share of a paper.

    An exclusion leaves a paper whole. It is divided only when a sharer is elected and keeps their
    part, and once more for the present shares: `seats` times at most, each time by a number up to
    the widest tie. The sharers dwindle, so no divisor comes twice in one place, and the product
    also divides the factorial of the candidates.
    """
    factorial = math.factorial(candidates if widest_tie > 1 else 1)
    return math.gcd(factorial, pow(math.lcm(*range(1, widest_tie + 1)), seats, factorial))


def merged(parcels: Iterable[Parcel]) -> Parcel:
    """Parcels as one, in which the parts of a paper that came by different ways are added up."""
    together: Parcel = {}
    for parcel in parcels:
        if together.keys().isdisjoint(parcel):
            together.update(parcel)
        else:
            together.update({paper: together.get(paper, 0) + v for paper, v in parcel.items()})
    return together
