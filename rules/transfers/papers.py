"""Ballots as papers that lie on candidates' piles and pass down their preferences."""

import math
from collections import defaultdict
from collections.abc import Iterable, Set
from itertools import filterfalse

from rules.ballots.no_opinion import parts
from rules.ballots.profile import Profile, Ranking

Parcel = dict[int, int]
"""The value that each paper has brought, by the index of its ranking."""

Pile = tuple[Parcel, ...]
"""What a candidate has received. Parcels never change, so that branches of a count share them."""

_DECIMALS = 10**5
"""Transfer values are cut off at five decimal places."""


class Papers:
    """The ballots that state a preference. Values are whole numbers, with `one` to a vote.

    A paper is shared equally among the continuing candidates who tie at its best place. The unit
    is so fine that every such share is exact, and no tie is made or broken by sharing.
    """

    def __init__(self, profile: Profile) -> None:
        self.rankings: list[Ranking] = []
        self._counts: list[int] = []
        shapes = set()
        for ballot, count in profile.counts.items():
            ranking = parts(ballot)[0]
            sizes = tuple(map(len, ranking))
            if sum(sizes) == len(profile.candidates) and sizes[-1] > 1:
                # "All the rest, tied" says what leaving them unranked says.
                ranking, sizes = ranking[:-1], sizes[:-1]
            if ranking:
                self.rankings.append(ranking)
                self._counts.append(count)
                shapes.add(sizes)
        self.valid = sum(self._counts)
        self._last_decimal = math.lcm(*(math.prod(map(math.factorial, s)) for s in shapes))
        self.one = self._last_decimal * _DECIMALS

    def whole(self) -> Parcel:
        """Every paper at its full value."""
        return dict.fromkeys(range(len(self.rankings)), self.one)

    def worth(self, parcel: Parcel) -> int:
        """The value of all the papers in a parcel."""
        return sum(value * self._counts[paper] for paper, value in parcel.items())

    def reduced(self, parcel: Parcel, surplus: int, votes: int) -> Parcel:
        """Each paper's transfer value: surplus × value / votes, cut off at five decimals."""
        unit = self._last_decimal
        values = {value: surplus * value // (votes * unit) * unit for value in set(parcel.values())}
        return {paper: values[value] for paper, value in parcel.items() if values[value]}

    def passed_on(self, parcel: Parcel, continuing: Set[int]) -> dict[int, Parcel]:
        """Sort papers by their next preference. Those that have none are left out."""
        parcels: dict[int, Parcel] = defaultdict(dict)
        for paper, value in parcel.items():
            place = next(filterfalse(continuing.isdisjoint, self.rankings[paper]), ())
            takers = [candidate for candidate in place if candidate in continuing]
            for candidate in takers:
                parcels[candidate][paper] = value // len(takers)
        return parcels

    def reach(self, parcel: Parcel, group: Set[int], others: Set[int]) -> int:
        """A bound on what one of `group` can gather from a parcel while the `others` continue."""
        gathered = dict.fromkeys(group, 0)
        for paper, value in parcel.items():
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


def merged(piles: Iterable[Pile]) -> Parcel:
    """Piles as one parcel, in which the parts of a shared paper are added up."""
    together: Parcel = defaultdict(int)
    for pile in piles:
        for parcel in pile:
            for paper, value in parcel.items():
                together[paper] += value
    return together
