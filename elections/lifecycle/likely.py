"""Finding the candidate whom a suggestion probably means."""

import heapq
from collections.abc import Iterable
from itertools import pairwise

from elections.lifecycle import matching
from rules.ballots.names import bare_words

_COMPARED = 3
"""`likeness` is too slow for every pair on a page, so it gets only the most promising names."""


class Likely:
    """Matches many names against one contest's candidates.

    >>> likely = Likely(["Ines Marlow", "John Smith", "Birch"])
    >>> likely.match("Marlow, Inès"), likely.match("Brich"), likely.match("Jane Smith")
    ('Ines Marlow', 'Birch', None)
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._pairs = {name: _letter_pairs(name) for name in names}

    def match(self, suggested: str) -> str | None:
        own = _letter_pairs(suggested)

        def overlap(name: str) -> float:
            return len(own & self._pairs[name]) / (len(own) + len(self._pairs[name]) or 1)

        promising = heapq.nlargest(_COMPARED, self._pairs, key=overlap)
        alike = {name: matching.likeness(name, suggested) for name in promising}
        return max(filter(alike.get, alike), key=alike.__getitem__, default=None)


def _letter_pairs(name: str) -> set[tuple[str, str]]:
    return {pair for word in bare_words(name) for pair in pairwise(f" {word} ")}
