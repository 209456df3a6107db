"""The Markov solution: who holds the title longest when the winner stays on."""

from dataclasses import dataclass

import numpy as np

from rules.arrays import Ints
from rules.ballots import majority
from rules.ballots.tally import Tally
from rules.budget import Budget, OutOfTime
from rules.prose.numbers import steady
from rules.results.lottery import LotteryResult
from rules.settings import Settings
from rules.solvers.numerics import rational
from rules.tournaments.chain import stationary

_CLOSE = 1e-6
"""Weights this close to the greatest are compared exactly.

It exceeds the worst relative error of the stationary law, which grows as m³ roundings.
"""


@dataclass(frozen=True)
class TitleResult(LotteryResult):
    """Each weight is the share of the time for which a candidate holds the title."""

    def word(self) -> str:
        if not self.settled:
            return "Out of time, with close leaders"
        return f"Holds the title {steady(100 * max(self.lottery.values())):.3g}% of the time"


def markov(tally: Tally, settings: Settings, budget: Budget) -> TitleResult:
    """Elect the likeliest under p[∞], with challengers drawn uniformly and a coin for a tie.

    Close leaders are compared in whole numbers. Costs m³. Daniels (1969).
    """
    signs = np.sign(tally.margins)
    weights = stationary(signs, np.ones(len(signs)))
    leaders = np.flatnonzero(weights >= weights.max() * (1 - _CLOSE)).tolist()
    if leaders[1:]:
        top = majority.tiers(signs)[0]
        try:
            exact = _exact_law(signs[np.ix_(top, top)], budget)
        except OutOfTime:
            return TitleResult.of(tally, weights, leaders, settled=False)
        most, total = max(exact), sum(exact)
        weights[top] = [weight / total for weight in exact]
        leaders = [c for c, weight in zip(top, exact, strict=True) if weight == most]
    return TitleResult.of(tally, weights, leaders)


def _exact_law(signs: Ints, budget: Budget) -> list[int]:
    """The law in whole numbers: each candidate gains the title as often as they lose it."""
    takes = 1 + signs
    balance = takes - np.diag(takes.sum(axis=0))
    hint = [1] * len(signs)
    attempts = (rational.null_vector(balance, hint, prime, budget) for prime in rational.PRIMES)
    return next(filter(None, attempts))[0]
