"""Mallows' model: the truth is an order W, and P(W) ∝ φ^K(W)."""

import numpy as np

from rules.arrays import Floats
from rules.tally import Tally


class Mallows:
    """The model for one tally. Methods take values of θ = −log φ.

    An order's *cost* is the total of the margins that it goes against, so that K(W) is its cost
    plus the disagreements that no order avoids.
    """

    def __init__(self, tally: Tally) -> None:
        self.margins = tally.margins
        self._unavoidable = tally.unavoidable
        # C_k is a product over j ≤ k, so the factor for j occurs once for each size from j up.
        powers = np.cumsum((tally.groups - tally.compared)[::-1])[::-1]
        self._factors = np.flatnonzero(powers[2:]) + 2
        self._powers = powers[self._factors].astype(float)

    def log_likelihood(self, thetas: Floats) -> Floats:
        """The log of the joint weight of φ and an order of cost 0.

        The joint weight is φ^K(W) × ∏ over ballots of (∏ over its tied groups of C_size) / C_s,
        where C_k = ∏ for j = 1..k of (1 − φ^j) / (1 − φ) and the ballot compares s candidates.
        """
        ratios = np.expm1(-np.outer(self._factors, thetas)) / np.expm1(-thetas)
        return self._powers @ np.log(ratios) - self._unavoidable * thetas
