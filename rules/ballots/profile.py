"""A profile: the candidates, and how many ballots gave each ranking."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Self

from rules import limits
from rules.errors import InputError

Ranking = tuple[tuple[int, ...], ...]
"""Places from best to worst. A place is a sorted tuple of the candidates (indexes) tied there.

An empty place marks a ballot with no opinion on some candidates: see `rules.ballots.no_opinion`.
"""

NamedRanking = Sequence[str | Sequence[str]]
"""Places from best to worst. A place is a name, or a list of tied names."""


@dataclass(frozen=True)
class Profile:
    """The ballots of one contest, with nothing about who cast them or when.

    Build one with `Profile.from_rankings` or `rules.read`, which check every ballot.
    """

    candidates: tuple[str, ...]
    counts: Mapping[Ranking, int] = field(repr=False)

    def __post_init__(self) -> None:
        if not self.candidates:
            raise InputError("There are no candidates.")
        limits.check_candidates(len(self.candidates))
        limits.check_ballots(self.ballots)
        name, times = Counter(self.candidates).most_common(1)[0]
        if times > 1:
            raise InputError(f"“{name}” is listed as a candidate more than once.")

    @property
    def ballots(self) -> int:
        """The number of ballots, blank ones included."""
        return sum(self.counts.values())

    @classmethod
    def from_rankings(
        cls,
        candidates: Iterable[str],
        rankings: Iterable[NamedRanking],
        counts: Iterable[int] | None = None,
    ) -> Self:
        """Build a profile from rankings of names, each cast once unless `counts` is given.

        >>> Profile.from_rankings(["A", "B", "C"], [["A", ["B", "C"]], ["C"]], [5, 3]).ballots
        8
        """
        names = tuple(candidates)
        index = {name: position for position, name in enumerate(names)}
        encoded = [encode_ranking(ranking, index) for ranking in rankings]
        times = [1] * len(encoded) if counts is None else list(counts)
        if len(times) != len(encoded):
            raise InputError(f"There are {len(encoded)} rankings but {len(times)} counts.")
        totals: Counter[Ranking] = Counter()
        for ranking, count in zip(encoded, times, strict=True):
            if not isinstance(count, Integral) or count < 0:
                raise InputError(f"A count must be a whole number, 0 or more, not {count!r}.")
            totals[ranking] += int(count)
        return cls(names, dict(+totals))


def encode_ranking(ranking: NamedRanking, index: Mapping[str, int]) -> Ranking:
    """Turn names into indexes, refusing an unknown or repeated candidate. Empty places close up."""
    if isinstance(ranking, str):
        raise InputError(f"A ranking is a list of names, not the text “{ranking}”.")
    seen: set[str] = set()
    places = []
    for place in ranking:
        names = [place] if isinstance(place, str) else place
        for name in names:
            if name not in index:
                raise InputError(f"“{name}” is not a candidate.")
            if name in seen:
                raise InputError(f"“{name}” is ranked more than once.")
            seen.add(name)
        if names:
            places.append(tuple(sorted(index[name] for name in names)))
    return tuple(places)
