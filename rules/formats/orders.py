"""PrefLib's notation for one ranking, `1,{2,3},4`, and for a profile's lines, `5: 1,{2,3},4`.

Stored ballots add one mark. In `5: 1,2|{3,4}`, only 3 and 4 are unranked, and the ballot has no
opinion on anyone else.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial

from rules.ballots.no_opinion import among, parts
from rules.ballots.profile import Ranking
from rules.errors import InputError
from rules.formats.text import quoted

_PLACE = re.compile(r"\{([^{}]*)\}|[^,{}]+|[{}]")


class OrderReader:
    """Reads rankings over a list of candidate ids."""

    def __init__(self, ids: Sequence[int]) -> None:
        self._alone = {str(id_): (index,) for index, id_ in enumerate(ids)}

    def read(self, text: str) -> tuple[Ranking, bool]:
        """The ranking, and whether a repeated candidate was left at their best place only."""
        try:
            # Nearly all lines are plain. Their places are shared tuples, which saves memory too.
            plain = tuple(map(self._alone.__getitem__, text.split(",")))
        except KeyError:
            return self._read_places(text)
        return (plain, False) if len(set(plain)) == len(plain) else self._read_places(text)

    def _read_places(self, text: str) -> tuple[Ranking, bool]:
        places: list[tuple[int, ...]] = []
        seen: set[int] = set()
        repeated = False
        for match in _PLACE.finditer(text):
            if match[0] in "{}" and match[1] is None:
                raise InputError("The braces around tied candidates do not match.")
            ids = [id_.strip() for id_ in (match[0] if match[1] is None else match[1]).split(",")]
            members = [self._index(id_) for id_ in ids if id_]
            fresh = sorted(set(members) - seen)
            repeated |= len(fresh) < len(members)
            seen.update(fresh)
            if fresh:
                places.append(self._alone.get(match[0].strip()) or tuple(fresh))
        return tuple(places), repeated

    def _index(self, id_: str) -> int:
        place = self._alone.get(id_.lstrip("0") or "0")
        if place is None:
            raise InputError(f"{quoted(id_)} is not the number of a candidate in this file.")
        return place[0]


def write_counts(counts: Mapping[Ranking, int]) -> str:
    """One line for each ranking, sorted, with candidates numbered from 1.

    >>> print(write_counts({((2,),): 1, ((0,), (1, 2)): 5}))
    5: 1,{2,3}
    1: 3
    """
    return "\n".join(f"{counts[ranking]}: {order(ranking)}" for ranking in sorted(counts))


def read_counts(text: str, candidates: int) -> dict[Ranking, int]:
    """The inverse of `write_counts`."""
    return dict(each_count(text, candidates))


def each_count(text: str, candidates: int) -> Iterator[tuple[Ranking, int]]:
    """The same, a ranking at a time."""
    reader = OrderReader(range(1, candidates + 1))
    return map(partial(_count_in, reader, candidates), text.splitlines())


def write_raters(raters: Iterable[Mapping[Ranking, int]]) -> str:
    """Each rater's lines, with an empty one between raters. One with no ballots is left out.

    They are sorted, so that a rater's place here says nothing of who they are.

    >>> write_raters([{((1,), (0,)): 1}, {}, {((0,), (1,)): 1, ((2,),): 2}])
    '1: 1,2\\n2: 3\\n\\n1: 2,1'
    """
    written = cache(order)
    each = (
        "\n".join(f"{own[ranking]}: {written(ranking)}" for ranking in sorted(own))
        for own in raters
        if own
    )
    return "\n\n".join(sorted(each))


def read_raters(text: str, candidates: int) -> tuple[dict[Ranking, int], ...]:
    """The inverse of `write_raters`."""
    count_in = cache(partial(_count_in, OrderReader(range(1, candidates + 1)), candidates))
    return tuple(dict(map(count_in, own.split("\n"))) for own in text.split("\n\n") if own)


def _count_in(reader: OrderReader, candidates: int, line: str) -> tuple[Ranking, int]:
    count, written = line.split(": ")
    ranked, abstains, unranked = written.partition("|")
    ranking = reader.read(ranked)[0]
    if abstains:
        ranking = among(ranking, sum(reader.read(unranked)[0], ()), candidates)
    return ranking, int(count)


def order(ranking: Ranking) -> str:
    """One ranking in this notation."""
    places, unranked = parts(ranking)
    ranked = ",".join(map(_written, places))
    return ranked if unranked is None else f"{ranked}|{_written(unranked) if unranked else ''}"


@lru_cache(maxsize=4096)
def _written(place: tuple[int, ...]) -> str:
    if len(place) == 1:
        return str(place[0] + 1)
    return "{" + ",".join(str(c + 1) for c in place) + "}"
