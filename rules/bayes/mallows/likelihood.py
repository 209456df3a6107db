"""Mallows' model: the truth is an order W, and P(W) ∝ φ^K(W)."""

import numpy as np

from rules.arrays import Floats, Ints
from rules.ballots.tally import Tally


class Mallows:
    """The model for one tally. Methods take values of θ = −log φ.

    An order's *cost* is the total of the margins that it goes against, so that K(W) is its cost
    plus the disagreements that no order avoids.
    """

    def __init__(self, tally: Tally) -> None:
        self.margins = tally.margins
        self.unavoidable = tally.unavoidable
        # C_k is a product over j ≤ k, so the factor for j occurs once for each size from j up.
        powers = np.cumsum((tally.groups - tally.compared)[::-1])[::-1]
        self.factors = np.flatnonzero(powers[2:]) + 2
        self.powers = powers[self.factors].astype(float)

    def log_likelihood(self, thetas: Floats) -> Floats:
        """The log of the joint weight of φ and an order of cost 0.

        The joint weight is φ^K(W) × ∏ over ballots of (∏ over its tied groups of C_size) / C_s,
        where C_k = ∏ for j = 1..k of (1 − φ^j) / (1 − φ) and the ballot compares s candidates.
        """
        ratios = np.expm1(-np.outer(self.factors, thetas)) / np.expm1(-thetas)
        return self.powers @ np.log(ratios) - self.unavoidable * thetas

    def likeliest_theta(self, cost: int) -> float:
        """Roughly the posterior mode, if one order of this cost had all the weight."""
        thetas = np.exp(np.linspace(-20, 4, 2401))
        density = self.log_likelihood(thetas) - thetas * (cost + 1) + np.log(thetas)
        return float(thetas[density.argmax()])

    def rough_log_shares(self, order: Ints, theta: float, seats: int = 1) -> Floats:
        """The log weight of a good order with each candidate moved to the top, over its own.

        With several seats they move to the last seat, and in further rows to just below it.
        """
        ahead = np.triu(self.margins[np.ix_(order, order)])
        rises, own = ahead[seats - 1 :].sum(axis=0), np.argsort(order)
        if seats == 1:
            return -theta * rises[own]
        return -theta * np.append(rises[own], ahead[:, : seats + 1].sum(axis=1)[own])
