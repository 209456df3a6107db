"""Telling which of a draft's contests and candidates an edit still means.

Each function gives, for a position in the new list, the position in the old one.
"""

from collections.abc import Hashable, Sequence
from difflib import SequenceMatcher
from itertools import product

from elections.errors import Refused
from elections.lifecycle.plans import ContestPlan
from elections.models import Contest
from rules.ballots.names import as_seen, bare_words

_LIKE_NAME = 0.8
_LIKE_WORD = 0.6
_LIKE_PARTS = 0.7
_MOST_PAIRS = 200
"""Spellings are compared under the draft's lock. Beyond this, only those on the same line are."""


def contests(old: Sequence[Contest], new: Sequence[ContestPlan]) -> dict[int, int]:
    """By id, then by title, then by position."""
    known, given = [contest.pk for contest in old], [contest.id for contest in new]
    for pk in given:
        if pk is not None and pk not in known:
            raise Refused(f"This election has no contest with the id {pk}.", "contests")
        if pk is not None and given.count(pk) > 1:
            raise Refused(f"The id {pk} is given to more than one contest.", "contests")
    found: dict[int, int] = {}
    _pair_equal(found, known, given)
    _pair_equal(found, [as_seen(c.title) for c in old], [as_seen(c.title) for c in new])
    _pair_equal(found, range(len(old)), range(len(new)))
    return found


def candidates(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """By name, then by the closest spelling, then by line if only one line has changed."""
    found: dict[int, int] = {}
    _pair_equal(found, old, new)
    gone = set(range(len(old))) - set(found.values())
    come = set(range(len(new))) - found.keys()
    _pair_equal(found, list(map(as_seen, old)), list(map(as_seen, new)))
    few = len(come) * len(gone) <= _MOST_PAIRS
    pairs = product(come, gone) if few else ((line, line) for line in come & gone)
    for unlike, now, before in sorted((-likeness(old[b], new[n]), n, b) for n, b in pairs):
        if unlike and now not in found and before not in found.values():
            found[now] = before
    if len(come) == 1 and come == gone:
        found |= {line: line for line in come}
    return found


def likeness(old: str, new: str) -> float:
    """Up to 1 if the new name reads as a correction of the old, and 0 if it may be someone else's.

    >>> likeness("Brich", "Birch"), likeness("Bob", "Zed"), likeness("John Smith", "Jane Smith")
    (0.8, 0.0, 0.0)
    >>> likeness("Marlow, Inès", "Dr Ines Marlow"), likeness("Ahs", "Ash"), likeness("Al", "Alan")
    (0.7, 0.7, 0.7)
    """
    return _by_spelling(as_seen(old), as_seen(new)) or _LIKE_PARTS * _by_parts(old, new)


def _by_parts(old: str, new: str) -> bool:
    """Whether each word of the shorter name stands in the other: whole, cut short or misspelt."""
    fewer, more = sorted((bare_words(old), bare_words(new)), key=len)
    for word in sorted(fewer, key=len, reverse=True):
        same = [other for other in more if _same_word(word, other)]
        if not same:
            return False
        more.remove(word if word in same else same[0])
    return bool(fewer)


def _same_word(one: str, other: str) -> bool:
    if not (one + other).isalpha():
        return one == other
    shuffled = len(one) > 2 and one[0] == other[0] and sorted(one) == sorted(other)
    return shuffled or one.startswith(other) or other.startswith(one)


def _by_spelling(old: str, new: str) -> float:
    before, now = old.split(), new.split()
    # A long shared surname must not hide a different first name.
    if len(before) == len(now) and min(map(_ratio, before, now), default=1) < _LIKE_WORD:
        return 0.0
    ratio = _ratio(old, new)
    return ratio if ratio >= _LIKE_NAME else 0.0


def _ratio(old: str, new: str) -> float:
    return SequenceMatcher(None, old, new).ratio()


def _pair_equal(found: dict[int, int], old: Sequence[Hashable], new: Sequence[Hashable]) -> None:
    """Add the pairs with equal keys among those not yet paired. Repeated keys pair in order."""
    taken = set(found.values())
    free: dict[Hashable, list[int]] = {}
    for before, key in enumerate(old):
        if before not in taken:
            free.setdefault(key, []).append(before)
    for now, key in enumerate(new):
        if now not in found and free.get(key):
            found[now] = free[key].pop(0)
