"""What a model tells a decision about who is best."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from rules.arrays import Floats
from rules.results.probabilities import Method
from rules.solvers.mallows.gaps import Gap
from rules.solvers.numerics.quadrature import log_sum


@dataclass(frozen=True)
class Contrast:
    """a's probability less b's at φ = e^−θ, as a polynomial times a positive weight."""

    expand: Callable[[int], Gap]
    """The polynomial up to a given power."""
    log_weight: Callable[[Floats], Floats]
    """The log of the weight at each θ, the likelihood of φ included."""


class Algebra(Protocol):
    """Exact questions about a posterior, asked when its doubles cannot separate the leaders."""

    def residues(self, candidates: list[int], phi: int, prime: int) -> list[int]:
        """The candidates' probabilities modulo a prime, up to a factor that they share."""

    def contrast(self, a: int, b: int) -> Contrast:
        """The difference between two candidates' probabilities."""


@dataclass(frozen=True)
class Shortlist:
    """Those known to be among the most probable, and the `contenders` for the `seats` left."""

    safe: list[int]
    contenders: list[int]
    seats: int

    def narrowed(self, safe: list[int], contenders: list[int]) -> "Shortlist":
        """With more candidates safe. If the seats left suffice for the contenders, so are they."""
        seats = self.seats - len(safe)
        if len(contenders) <= seats:
            return Shortlist(self.safe + safe + contenders, [], 0)
        return Shortlist(self.safe + safe, contenders if seats else [], seats)


@dataclass(frozen=True)
class Posterior:
    """How probable it is that each candidate is the best, or among the best K."""

    log_odds: Floats
    """log (P / (1 − P)), which keeps its precision at both ends."""
    phi: float
    shortlist: Shortlist
    """Who is sure of a seat and who is still in contention, given the method's error."""
    algebra: Algebra | None
    method: Method = "exact"
    error: float = 0.0

    @property
    def log_probability(self) -> Floats:
        """log P(c is best)."""
        return -np.logaddexp(0, -self.log_odds)

    @property
    def log_risk(self) -> Floats:
        """log P(c is not best)."""
        return -np.logaddexp(0, self.log_odds)


def unopposed(phi: float | None) -> Posterior:
    """The posterior of a sole candidate."""
    return Posterior(np.array([np.inf]), phi or 0.5, Shortlist([0], [], 0), None)


def unfinished(candidates: int, phi: float | None, seats: int) -> Posterior:
    """What is known when time runs out before any estimate: nothing."""
    even = np.full(candidates, math.log(seats / (candidates - seats)))
    shortlist = Shortlist([], list(range(candidates)), seats)
    return Posterior(even, phi or 0.5, shortlist, None, "unfinished", 1.0)


def log_odds_of(log_weights: Floats, seats: int = 1) -> Floats:
    """Each candidate's log odds, with no subtraction from 1.

    For one seat the weights are of each candidate's being first. For several they are of each
    one's being in the top places, and then of each one's being outside them.
    """
    if seats > 1:
        inside, outside = np.split(log_weights, 2)
        return inside - outside
    others = np.tile(log_weights, (len(log_weights), 1))
    np.fill_diagonal(others, -np.inf)
    return log_weights - log_sum(others)


def shortlist_for(
    seats: int, log_odds: Floats, magnitude: float = 0.0, error: float = 0.0
) -> Shortlist:
    """Sort the candidates as far as the error, and rounding in logs up to `magnitude`, allow."""
    probability = np.exp(-np.logaddexp(0, -log_odds))
    last, next_one = np.argsort(-log_odds, kind="stable")[seats - 1 : seats + 1]
    rounding = 1e-7 + 1e-13 * max(magnitude, abs(log_odds[last]))
    safe = log_odds > log_odds[next_one] + rounding
    out = log_odds < log_odds[last] - rounding
    if error:
        safe &= probability >= probability[next_one] + 2 * error
        out &= probability <= probability[last] - 2 * error
    return Shortlist([], [], seats).narrowed(
        np.flatnonzero(safe).tolist(), np.flatnonzero(~safe & ~out).tolist()
    )
