"""Finding where a fractional order runs in a circle of three."""

import numpy as np

from rules.arrays import Ints
from rules.kernels import kernel
from rules.solvers.kemeny.cuts import Shares

_VIOLATED = 8
"""A triangle must be violated by more than this share, about a thousandth."""
_EACH, _MAX_FOUND = 4, 400_000
"""The most triangles through one pair. With very many pairs it is fewer, to bound the memory."""


@kernel
def violated(shares: Shares, pairs: Ints, seed: int) -> Ints:
    """A few of the most violated triangles through each pair that is at all reversed.

    Every circle goes against the numbering somewhere, so no other pair need be looked at.
    """
    size, found = len(shares), 0
    each = max(1, min(_EACH, _MAX_FOUND // (len(pairs) + 1)))
    triangles = np.empty((each * len(pairs), 3), np.int64)
    for pair in pairs:
        b, a = divmod(pair, size)
        if shares[a, b] <= _VIOLATED:
            continue
        # The circle a, b, c is violated by lower[c] − upper[c] − lower[a].
        # Short whole numbers let the compiler vectorise this search.
        upper, lower, widest = shares[a], shares[b], np.int16(0)
        for c in range(size):
            widest = max(widest, np.int16(lower[c] - upper[c]))
        worst = widest - lower[a]
        if worst <= _VIOLATED:
            continue
        # Starting from a scattered place spreads the cuts over many pairs.
        enough, last = widest - worst // 4, found + each
        c = (pair * 7919 + seed * 104729) % size
        for _ in range(size):
            c = c + 1 if c + 1 < size else 0
            if lower[c] - upper[c] >= enough:
                triangles[found, 0], triangles[found, 1], triangles[found, 2] = a, b, c
                found += 1
                if found == last:
                    break
    return triangles[:found]
