"""Inequalities that every order obeys.

Candidates are numbered in a good order. The pair i < j has the index i·m + j, and its x is 1 if
the pair is reversed. A proof relies on `renewed` alone to make true inequalities, which it does
from any triangles at all. So the searches that choose the triangles may round and guess.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rules.arrays import Floats, Ints
from rules.kernels import kernel

Shares = NDArray[np.int16]
"""[a, b] is how far a fractional order has a above b, from 0 to `WHOLE`."""
WHOLE = 2**13 - 1
"""Odd, so that no share is exactly a half."""


class Cuts(NamedTuple):
    """Cut c says that Σ weight × x[pair] ≤ limits[c], over the terms from starts[c] to the next."""

    starts: Ints
    pairs: NDArray[np.uint32]
    weights: NDArray[np.int16]
    limits: Ints
    multipliers: Floats


def no_cuts() -> Cuts:
    """What a relaxation starts with."""
    terms = np.empty(0, np.uint32), np.empty(0, np.int16)
    return Cuts(np.zeros(1, np.int64), *terms, np.empty(0, np.int64), np.empty(0))


@kernel
def shares_of(pairs: Ints, x: Floats, size: int) -> Shares:
    """The fractional order that reverses these pairs by x, and no others."""
    shares = np.zeros((size, size), np.int16)
    for a in range(size):
        later = shares[a, a + 1 :]
        for b in range(len(later)):
            later[b] = WHOLE
    for column in range(len(pairs)):
        if x[column]:
            a, b = divmod(pairs[column], size)
            shares[b, a] = int(x[column] * WHOLE + 0.5)
            shares[a, b] = WHOLE - shares[b, a]
    return shares


@kernel
def renewed(old: Cuts, triangles: Ints, ends: Ints, shares: Shares) -> Cuts:
    """The old cuts that bind, and a new one for each run of triangles. Repeats are left out.

    A triangle (a, b, c) says that an order has at most two of a above b, b above c and c above a.
    A run of several is added up and halved. Each odd weight is first made even, by adding
    0 ≤ x or x ≤ 1. The left side is then a whole number, so the limit can be rounded down.
    """
    size, known = len(shares), len(old.limits)
    most, room = known + len(ends), len(old.pairs) + triangles.size
    starts, limits = np.zeros(most + 1, np.int64), np.zeros(most, np.int64)
    pairs, weights = np.empty(room, np.uint32), np.empty(room, np.int16)
    multipliers, sums = np.zeros(most), np.zeros((size, size), np.int16)
    mask = 1
    while mask < 2 * most:
        mask = 2 * mask + 1
    keys, count = np.zeros(mask + 1, np.int64), 0
    for cut in range(most):
        end = starts[count]
        if cut < known:
            if old.multipliers[cut] <= 0:
                continue
            multiplier, limit = old.multipliers[cut], old.limits[cut]
            for term in range(old.starts[cut], old.starts[cut + 1]):
                pairs[end], weights[end] = old.pairs[term], old.weights[term]
                end += 1
        else:
            run = range(ends[cut - known - 1] if cut > known else 0, ends[cut - known])
            multiplier, limit, divisor = 0.0, 2 * len(run), min(2, len(run))
            for row in run:
                for side in range(3):
                    a, b = triangles[row, side - 1], triangles[row, side]
                    sums[min(a, b), max(a, b)] += 1 if a > b else -1
                    limit -= a < b
            for row in run:
                for side in range(3):
                    a, b = triangles[row, side - 1], triangles[row, side]
                    a, b = min(a, b), max(a, b)
                    weight, sums[a, b] = int(sums[a, b]), 0
                    if weight % divisor and shares[b, a] > shares[a, b]:
                        weight, limit = weight + 1, limit + 1
                    if weight // divisor:
                        pairs[end], weights[end] = a * size + b, weight // divisor
                        end += 1
            limit //= divisor
        key = 0
        for term in range(starts[count], end):
            mixed = (np.int64(pairs[term]) * 64 + weights[term]) * 0x5851F42D4C957F2D
            key += (mixed ^ mixed >> 29) * 0x2545F4914F6CDD1D
        slot = key >> 24 & mask
        while keys[slot] and keys[slot] != key:
            slot = slot + 1 & mask
        if keys[slot] != key:
            keys[slot], limits[count], multipliers[count] = key, limit, multiplier
            count += 1
            starts[count] = end
    end = starts[count]
    return Cuts(
        starts[: count + 1], pairs[:end], weights[:end], limits[:count], multipliers[:count]
    )
