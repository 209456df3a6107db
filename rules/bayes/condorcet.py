"""Condorcet's model: the truth is any tournament, and a voter errs on each pair independently."""

import math
from collections import Counter
from functools import cache, cached_property, partial

import numpy as np

from rules.arrays import Floats
from rules.ballots.tally import Tally
from rules.bayes.posterior import Contrast, Posterior, shortlist_for, unopposed
from rules.budget import Budget
from rules.solvers.mallows.gaps import product_gap
from rules.solvers.numerics.octaves import condensed
from rules.solvers.numerics.quadrature import integrate, log_sum

_LEAST_SECONDS = 0.5
"""Enough for any ordinary election, which is therefore counted however short the time limit."""


class Condorcet:
    """The model for one tally. Methods take values of θ = −log φ."""

    def __init__(self, tally: Tally, budget: Budget) -> None:
        self._tally = tally
        self._budget = budget
        m = len(tally.candidates)
        self._rows = tally.margins[~np.eye(m, dtype=bool)].reshape(m, m - 1)
        self._defeats = np.maximum(-self._rows, 0).sum(axis=1)
        self._comparisons = int(tally.wins.sum())

    def posterior(self, phi: float | None, seats: int = 1) -> Posterior:
        """The probability that each candidate beats all others, at φ or with φ integrated out."""
        if not self._rows.size:
            return unopposed(phi)
        if phi is None:
            self._budget.report("learning-phi")
            logs = integrate(self._joint, self._budget.at_least(_LEAST_SECONDS)).logs
            wins, loses = np.split(logs[2:], 2)
            phi = math.exp(logs[1] - logs[0])
        else:
            thetas = np.array([-math.log(phi)])
            sums = np.logaddexp(0, -thetas * self._rows).sum(axis=1, keepdims=True)
            wins, loses = np.split(self._log_outcomes(sums, thetas)[:, 0], 2)
        log_odds = wins - loses
        return Posterior(log_odds, phi, shortlist_for(seats, log_odds), self)

    def log_likelihood(self, thetas: Floats) -> Floats:
        """log ∏ over pairs of (φ^N[a,b] + φ^N[b,a]) / (1 + φ)^(N[a,b] + N[b,a])."""
        sizes, counts = self._sizes
        return (
            counts.sum(axis=0) / 2 @ _log_one_plus(sizes, thetas)
            - self._tally.unavoidable * thetas
            - self._comparisons * np.log1p(np.exp(-thetas))
        )

    @cached_property
    def _sizes(self) -> tuple[Floats, Floats]:
        """A few representative sizes of margin, and each candidate's weight on each of them."""
        return condensed(np.abs(self._rows), self._budget.at_least(_LEAST_SECONDS))

    def _log_outcomes(self, sums: Floats, thetas: Floats) -> Floats:
        """Rows of log P(c beats all), then of log(1 − P), from Σ over b of log(1 + φ^w[c,b])."""
        loses = np.log(-np.expm1(-np.maximum(sums, 1e-200)))
        for c in np.flatnonzero((sums < 1e-200).any(axis=1)):
            # 1 − P is Σ φ^w here, which may be far below the smallest double.
            tiny = sums[c] < 1e-200
            loses[c, tiny] = log_sum(-np.outer(thetas[tiny], self._rows[c]))
        return np.vstack([-sums, loses])

    def _joint(self, thetas: Floats) -> tuple[Floats, Floats]:
        sizes, counts = self._sizes
        sums = counts @ _log_one_plus(sizes, thetas) + np.outer(self._defeats, thetas)
        # Only one who beats all can have a sum near 0, where its relative precision counts.
        for c in np.flatnonzero((self._rows > 0).all(axis=1)):
            sums[c] = _log_one_plus(self._rows[c], thetas).sum(axis=0)
        rows = np.vstack([np.zeros_like(thetas), -thetas, self._log_outcomes(sums, thetas)])
        return self.log_likelihood(thetas), rows

    def _factors(self, c: int) -> tuple[int, Counter[int]]:
        """P(c beats all) = φ^g / ∏ (1 + φ^|w|), with g the sum of c's defeats: g and each |w|."""
        row = self._rows[c]
        return int(-row[row < 0].sum()), Counter(np.abs(row).tolist())

    def residues(self, candidates: list[int], phi: int, prime: int) -> list[int]:
        """The candidates' probabilities modulo a prime."""
        factor = cache(lambda size: 1 + pow(phi, size, prime))
        residues, patience = [], self._budget.at_least(_LEAST_SECONDS / 2)
        for defeats, sizes in map(self._factors, candidates):
            patience.check()
            denominator = 1
            for size, times in sizes.items():
                denominator = denominator * pow(factor(size), times, prime) % prime
            residues.append(pow(phi, defeats, prime) * pow(denominator, -1, prime) % prime)
        return residues

    def contrast(self, a: int, b: int) -> Contrast:
        """P(a) − P(b) over their least common denominator."""
        (defeats_a, sizes_a), (defeats_b, sizes_b) = self._factors(a), self._factors(b)
        denominator = np.array(list((sizes_a | sizes_b).elements()))
        first = defeats_a, list((sizes_b - sizes_a).elements())
        second = defeats_b, list((sizes_a - sizes_b).elements())
        return Contrast(
            partial(product_gap, first, second, budget=self._budget),
            lambda thetas: self.log_likelihood(thetas) - _log_one_plus(denominator, thetas).sum(0),
        )


def _log_one_plus(powers: np.ndarray, thetas: Floats) -> Floats:
    """log(1 + φ^k), a row for each k."""
    logs = -np.outer(powers, thetas)
    # Most of these underflow where margins are huge, which is slow.
    return np.logaddexp(0, logs, out=np.zeros_like(logs), where=logs > -746)
