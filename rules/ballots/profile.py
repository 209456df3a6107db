"""A profile: the candidates, and how many ballots gave each ranking."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from os import PathLike
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rules import limits
from rules.arrays import Ints
from rules.ballots import arguments, numbered
from rules.errors import InputError
from rules.prose.values import brief, described

Ranking = tuple[tuple[int, ...], ...]
"""Places from best to worst. A place is a sorted tuple of the candidates (indexes) tied there.

An empty place marks a ballot with no opinion on some candidates: see `rules.ballots.no_opinion`.
"""

NamedRanking = Sequence[str | Sequence[str]]
"""Places from best to worst. A place is a name, or a list of tied names."""

GivenRanking = Iterable[str | int | Iterable[str | int] | None]
"""The same, where a number may stand for a name, and None fills a place that was left empty."""


@dataclass(frozen=True)
class Profile:
    """The ballots of one contest, with no voter's name and no time.

    Build one with `Profile.from_rankings` or `rules.read`, which check every ballot. Where it is
    known which ballots came from one judge, `raters` has each judge's own part of the `counts`.
    """

    candidates: tuple[str, ...]
    counts: Mapping[Ranking, int] = field(repr=False)
    raters: tuple[Mapping[Ranking, int], ...] = field(default=(), repr=False, compare=False)

    def __post_init__(self) -> None:
        if not isinstance(self.counts, Mapping):
            raise InputError("Build a profile with Profile.from_rankings(candidates, rankings).")
        _check_names(self.candidates)
        limits.check_ballots(self.ballots)

    def __repr__(self) -> str:
        return f"Profile(candidates={brief(self.candidates)}, ballots={self.ballots})"

    @property
    def ballots(self) -> int:
        """The number of ballots, blank ones included."""
        return sum(self.counts.values())

    @property
    def unrated(self) -> Mapping[Ranking, int]:
        """The ballots that are none of the raters'."""
        if not self.raters:
            return self.counts
        if sum(sum(own.values()) for own in self.raters) == self.ballots:
            return {}
        return Counter(self.counts) - Counter(self.of_raters(self.candidates, self.raters).counts)

    @classmethod
    def of_raters(cls, candidates: Iterable[str], raters: Iterable[Mapping[Ranking, int]]) -> Self:
        """Build a profile from each judge's own ballots, which are checked already."""
        each, counts = tuple(raters), dict[Ranking, int]()
        for own in each:
            for ranking, times in own.items():
                counts[ranking] = counts.get(ranking, 0) + times
        return cls(tuple(candidates), counts, each)

    @classmethod
    def from_rankings(
        cls,
        candidates: Iterable[str | int] | int,
        rankings: Iterable[GivenRanking] | NDArray[Any],
        counts: Iterable[int] | None = None,
    ) -> Self:
        """Build a profile from rankings, best first, each cast once unless `counts` is given.

        A ranking holds names, or indexes into the candidates. -1 fills the end of a short row.
        Candidates who are given as numbers are ranked by those numbers, and named by them as text.

        >>> Profile.from_rankings(["A", "B", "C"], [["A", ["B", "C"]], ["C"]], [5, 3]).ballots
        8
        >>> Profile.from_rankings(["A", "B", "C"], np.array([[2, 0, 1], [1, -1, -1]])).counts
        {((2,), (0,), (1,)): 1, ((1,),): 1}
        """
        labels = arguments.candidate_labels(candidates)
        names = tuple(map(str, labels))
        _check_names(names)
        arguments.check_rankings(rankings, counts)
        if (table := numbered.table_of_array(rankings)) is None:
            rows = list(map(arguments.places_of, rankings))
            table = numbered.table_of_lists(rows)
        if table is None:
            encoded = _encode_rows(rows, labels)
            times = arguments.ballot_counts(counts, len(encoded))
        else:
            times = arguments.ballot_counts(counts, len(table))
            table, times = numbered.grouped(numbered.indexed(table, labels), times)
            encoded = _encode_table(table, names)
        totals: dict[Ranking, int] = {}
        for ranking, count in zip(encoded, times, strict=True):
            totals[ranking] = totals.get(ranking, 0) + count
        return cls(
            names, {ranking: n for ranking, n in totals.items() if n} if 0 in times else totals
        )


def check_profile(given: object) -> None:
    """Refuse anything but a profile, and say how to get one from it."""
    if isinstance(given, Profile):
        return
    if arguments.is_frame(given):
        advice = "Use rules.read(frame).profile."
    elif isinstance(getattr(given, "profile", None), Profile):
        advice = "Use its .profile."
    elif isinstance(given, str | PathLike) or hasattr(given, "read"):
        advice = "Use rules.read(file).profile."
    else:
        advice = "Use rules.Profile.from_rankings(candidates, rankings), or rules.read."
    raise InputError(f"Pass a Profile, not {described(given)}. {advice}")


def _check_names(names: Sequence[str]) -> None:
    if not names:
        raise InputError("There are no candidates.")
    limits.check_candidates(len(names))
    name, times = Counter(names).most_common(1)[0]
    if times > 1:
        raise InputError(f"“{name}” is listed as a candidate more than once.")


def _encode_table(table: Ints, names: Sequence[str]) -> list[Ranking]:
    """Padded rows of indexes as rankings, which share one tuple for each candidate's place."""
    if len(twice := numbered.repeats(table)):
        raise _ranked_twice(names[twice[0]])
    alone = np.fromiter(((index,) for index in range(len(names))), object)
    places = iter(alone[table[table != numbered.PADDING]])
    lengths = (table != numbered.PADDING).sum(axis=1).tolist()
    return [tuple(islice(places, length)) for length in lengths]


def _encode_rows(rows: Sequence[Sequence[Any]], labels: Sequence[str | int]) -> list[Ranking]:
    """Rankings that have names or ties, or are otherwise no table of numbers."""
    index = {str(label): position for position, label in enumerate(labels)}
    if _only_names(rows):
        return [encode_ranking(row, index) for row in rows]
    rankings = [_labelled(row) for row in rows]
    numbers = {each for row in rankings for place in row for each in place if isinstance(each, int)}
    # A place that is a list holds the candidates just as they were given, if it can.
    as_given = numbers <= set(labels) and all(map(arguments.is_collection, chain(*rows)))
    meanings = {} if as_given else numbered.indexes_for(numbers, labels)
    names: dict[str | int, int | str] = {number: labels[at] for number, at in meanings.items()}
    return [
        encode_ranking([[str(names.get(each, each)) for each in place] for place in row], index)
        for row in rankings
    ]


def _only_names(rows: Sequence[Sequence[Any]]) -> bool:
    """Whether each place is a name or a list of names, which need no converting."""
    ties = [place for row in rows for place in row if type(place) is not str]
    return {list, tuple}.issuperset(map(type, ties)) and {str}.issuperset(
        map(type, chain.from_iterable(ties))
    )


def _labelled(row: Sequence[Any]) -> list[list[str | int]]:
    """Each place as a list of names and numbers, without padding or missing values."""
    places, gap = [], False
    for place in row:
        members = place if arguments.is_collection(place) else [place]
        given = [arguments.label(each) for each in members if not arguments.is_missing(each)]
        ranked = [each for each in given if each != numbered.PADDING]
        if gap and ranked:
            raise numbered.padding_inside()
        gap = gap or bool(given and not ranked)
        places.append(ranked)
    return places


def _ranked_twice(name: str) -> InputError:
    return InputError(f"“{name}” is ranked more than once.")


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
                raise _ranked_twice(name)
            seen.add(name)
        if names:
            places.append(tuple(sorted(index[name] for name in names)))
    return tuple(places)
