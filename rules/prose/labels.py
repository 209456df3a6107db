"""Long names made short, in a way that keeps them apart."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from os.path import commonprefix

from rules.prose.values import clipped

_HEAD = 10
"""The letters that are kept from the start of a name whose middle is left out."""


def distinct(names: Iterable[str], shorten: Callable[[str], str]) -> dict[str, str]:
    """A label for each name. Where `shorten` gives several the same, it skips what they share.

    >>> names = ["Pizza", "Proposal to move to Leeds", "Proposal to move to York"]
    >>> list(distinct(names, lambda text: text[:18]).values())
    ['Pizza', 'Proposal… Leeds', 'Proposal… York']
    """
    labels = {name: shorten(name) for name in names}
    for _ in range(2):  # Names from different groups may meet in the first pass.
        for group in _clashes(labels):
            start = _start_of_difference(group)
            for name in group:
                if name[start:]:
                    labels[name] = shorten(f"{_head(name[:start])}… {name[start:]}")
    still_alike = (name for group in _clashes(labels) for name in group)
    for number, name in enumerate(still_alike, 1):
        labels[name] = shorten(f"{number}. {name}")
    return labels


def short(names: Iterable[str], letters: int) -> dict[str, str]:
    """`distinct` labels of one line, with no more than so many letters."""
    return distinct(names, partial(clipped, letters=letters))


def relabelled(text: str, labels: Mapping[str, str]) -> str:
    """A sentence with each name replaced by its label."""
    changed = sorted((name for name in labels if labels[name] != name), key=len, reverse=True)
    if not changed:
        return text
    return re.sub("|".join(map(re.escape, changed)), lambda found: labels[found[0]], text)


def _clashes(labels: Mapping[str, str]) -> list[list[str]]:
    groups = defaultdict(list)
    for name, label in labels.items():
        groups[label].append(name)
    return [group for group in groups.values() if group[1:]]


def _start_of_difference(names: list[str]) -> int:
    """Where the word in which they first differ begins, unless that is far back."""
    shared = commonprefix(names)  # noqa: RUF071 (These are names, and not paths.)
    word = shared.rfind(" ") + 1
    return word if word and len(shared) - word < _HEAD else max(0, len(shared) - 3)


def _head(shared: str) -> str:
    return shared[: _HEAD + 1].rsplit(" ", 1)[0][:_HEAD]
