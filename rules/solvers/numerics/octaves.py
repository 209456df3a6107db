"""Sums of a smooth function over very many whole numbers, from its values at a few points.

Between 2^k and 2^(k+1), log(1 + e^−θx) is within rounding of its interpolant through 20 Chebyshev
points, whatever θ is. So every x there can hand its weight to those points.
"""

import numpy as np
from numpy.polynomial import chebyshev

from rules.arrays import Floats, Ints
from rules.budget import Budget

_POINTS = 20


def condensed(rows: Ints, budget: Budget | None = None) -> tuple[Floats, Floats]:
    """Points and weights such that Σ f(rows[c]) is weights[c] @ f(points). No entry is negative."""
    octaves = np.frexp(rows)[1]
    points: list[Floats] = [np.zeros(1)]  # So that empty rows have a sum.
    weights: list[np.ndarray] = [np.zeros(len(rows))]
    for octave in np.unique(octaves).tolist():
        if budget:
            budget.check()
        owners, values = np.nonzero(octaves == octave)[0], rows[octaves == octave]
        distinct, kinds = np.unique(values, return_inverse=True)
        if len(distinct) <= _POINTS:
            nodes, shares = distinct.astype(float), np.eye(len(distinct))
        else:
            unit, quarter = chebyshev.chebpts1(_POINTS), 2.0 ** (octave - 2)
            nodes = (3 + unit) * quarter
            basis = np.linalg.inv(chebyshev.chebvander(unit, _POINTS - 1))
            shares = chebyshev.chebvander(distinct / quarter - 3, _POINTS - 1) @ basis
        points.append(nodes)
        weights += [np.bincount(owners, column[kinds], len(rows)) for column in shares.T]
    return np.concatenate(points), np.array(weights).T
