"""What a model tells a decision about who is best."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from rules.arrays import Floats
from rules.solvers.gaps import Gap
from rules.solvers.quadrature import log_sum


@dataclass(frozen=True)
class Contrast:
    """P(a is best) − P(b is best) at φ = e^−θ, as a polynomial times a positive weight."""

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
class Posterior:
    """How probable it is that each candidate is the best."""

    log_odds: Floats
    """log (P / (1 − P)), which keeps its precision at both ends."""
    phi: float
    contenders: list[int]
    """Everyone whom the method's error cannot rule out as the most probable."""
    algebra: Algebra | None
    method: str = "exact"
    error: float = 0.0

    @property
    def log_probability(self) -> Floats:
        """log P(c is best)."""
        return -np.logaddexp(0, -self.log_odds)

    @property
    def log_risk(self) -> Floats:
        """log P(c is not best)."""
        return -np.logaddexp(0, self.log_odds)


def log_odds_of(log_weights: Floats) -> Floats:
    """The log odds of exclusive events, one of which happens, with no subtraction from 1."""
    others = np.tile(log_weights, (len(log_weights), 1))
    np.fill_diagonal(others, -np.inf)
    return log_weights - log_sum(others)


def near_the_top(log_odds: Floats, magnitude: float, error: float = 0.0) -> list[int]:
    """Those whom the error, or rounding in logs up to `magnitude`, cannot tell from the leader."""
    probability = np.exp(-np.logaddexp(0, -log_odds))
    rounded = log_odds >= log_odds.max() - 1e-7 - 1e-13 * magnitude
    return np.flatnonzero(rounded | (probability > probability.max() - 2 * error)).tolist()
