"""Changing a judge's ranking in ways that never drop an entry from it."""

import hashlib
from collections import defaultdict

from elections.db.judgements import without
from rules.ballots.profile import Ranking


def put(ranking: Ranking, entry: int, anchor: int | None, tied: bool = False) -> Ranking:
    """With an entry just above a ranked one, or tied with it. With no anchor, it is last.

    >>> put(((0,), (1,), (2,)), 2, 1), put(((0,), (1,)), 2, 0, tied=True)
    (((0,), (2,), (1,)), ((0, 2), (1,)))
    """
    if anchor == entry:
        return ranking
    rest = without(ranking, {entry})
    if anchor is None:
        return (*rest, (entry,))
    at = next(number for number, place in enumerate(rest) if anchor in place)
    if tied:
        return (*rest[:at], tuple(sorted((*rest[at], entry))), *rest[at + 1 :])
    return (*rest[:at], (entry,), *rest[at:])


def merged(stored: Ranking, sent: Ranking) -> Ranking:
    """The order that was sent, with the entries that it omits kept in their places.

    An omitted entry stays tied with what it was tied with. Otherwise it stays below as many of the
    entries that both rankings have as it was below.

    >>> merged(((0,), (1,), (2,)), ((2,), (3,), (0,)))
    ((2,), (1,), (3,), (0,))
    """
    places = [list(place) for place in sent]
    where = {entry: at for at, place in enumerate(sent) for entry in place}
    shared = sorted(where[entry] for place in stored for entry in place if entry in where)
    below: dict[int, list[tuple[int, ...]]] = defaultdict(list)
    passed = 0
    for place in stored:
        both = [entry for entry in place if entry in where]
        if both:
            places[where[both[0]]] += [entry for entry in place if entry not in where]
        else:
            below[shared[passed - 1] if passed else -1].append(place)
        passed += len(both)
    result = below[-1]
    for at, members in enumerate(places):
        result += [tuple(sorted(members)), *below[at]]
    return tuple(result)


def digest(ranking: Ranking) -> str:
    """A short mark by which a ranking is known again."""
    return hashlib.blake2b(repr(ranking).encode(), digest_size=5).hexdigest()
