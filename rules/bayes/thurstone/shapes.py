"""What a ballot says of a judge's impressions, as a list of “this one is above that one”."""

from dataclasses import dataclass
from itertools import pairwise, product
from typing import Self

import numpy as np

from rules.arrays import Floats, Ints

THRESHOLD = -1
"""In place of a candidate: an unknown level that lies between two large groups of the tied."""
_MOST_LINKS = 16
"""Two groups are linked member by member up to this many links, and through a threshold beyond."""


@dataclass(frozen=True, eq=False)
class Shape:
    """The links of every ballot whose places have the same sizes.

    A node is an impression or a threshold. `position` is each node's place in the ballot's list of
    candidates, best first. Each link has an `upper` and a `lower` node. No node is linked to one
    before its `first`, and the nodes are ordered to keep that span short, so that a ballot of n
    candidates costs about n² steps and not n³. A link's usual `gap` is where fitting starts.
    """

    position: Ints
    upper: Ints
    lower: Ints
    first: Ints
    gap: Floats

    @classmethod
    def of(cls, sizes: tuple[int, ...]) -> Self:
        """
        >>> shape = Shape.of((1, 2))
        >>> shape.position[shape.upper].tolist(), shape.position[shape.lower].tolist()
        ([0, 0], [1, 2])
        """
        levels: list[range] = []
        position = list(range(sum(sizes)))
        for end, size in zip(np.cumsum(sizes).tolist(), sizes, strict=True):
            above = len(levels[-1]) if levels else 0
            if min(above, size) > 1 and above * size > _MOST_LINKS:
                levels.append(range(len(position), len(position) + 1))
                position.append(THRESHOLD)
            levels.append(range(end - size, end))
        # A group goes before the single nodes on both sides of it, so only their rows span it.
        turns = [at - 1.5 * (len(level) > 1) for at, level in enumerate(levels)]
        order = np.array([node for at in np.argsort(turns) for node in levels[at]])
        links = [link for pair in pairwise(levels) for link in product(*pair)]
        upper, lower = np.ascontiguousarray(np.argsort(order)[np.array(links).T])
        first = np.arange(len(order))
        np.minimum.at(first, np.maximum(upper, lower), np.minimum(upper, lower))
        spans = [len(a) + len(b) for a, b in pairwise(levels) for _ in range(len(a) * len(b))]
        return cls(np.array(position)[order], upper, lower, first, np.array(spans) / sum(sizes))
