"""Holding a record's sentences to its facts, in a way that lets any release reword them."""

import math
import re
from collections.abc import Iterable, Iterator

_HASH = r"[0-9a-f]{64}"
_NUMBER = r"\d[\d,]*(?:\.\d+)?"


class Reworded(str):
    """A remark that a sentence is not this version's. It is no difference."""


class Sentences:
    """Compares sentences that may hold some names."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = set(filter(None, names))
        longest_first = map(re.escape, sorted(self._names, key=len, reverse=True))
        self._figure = re.compile(rf"(?<!\w)({'|'.join([_HASH, *longest_first, _NUMBER])})(?!\w)")

    def compare(self, what: str, written: str, true: str) -> Iterator[str]:
        """A difference if the text says something else, or a remark if it is only put otherwise.

        It says something else if it has the same words around other names or numbers, or if it
        names only people whom the true sentence does not.
        """
        if written == true:
            return
        ours, theirs = self._figure.split(written), self._figure.split(true)
        if _wording(ours) == _wording(theirs):
            wrong = not all(map(_alike, ours[1::2], theirs[1::2]))
        else:
            named, meant = (self._names.intersection(each[1::2]) for each in (ours, theirs))
            foreign_hash = set(re.findall(_HASH, written)) - set(re.findall(_HASH, true))
            wrong = bool(foreign_hash or (named and meant and named.isdisjoint(meant)))
        remark = f"{what} reads “{written[:300]}”, and its facts give “{true[:300]}”"
        yield remark if wrong else Reworded(remark)


def _wording(parts: list[str]) -> list[str]:
    """What stands between the figures, with no plural s."""
    return [re.sub(r"s\b", "", part) for part in parts[::2]]


def _alike(a: str, b: str) -> bool:
    """A decimal may be rounded another way."""
    if all(re.fullmatch(r"\d+\.\d+", figure) for figure in (a, b)):
        return math.isclose(float(a), float(b), rel_tol=0.01)
    return a == b
