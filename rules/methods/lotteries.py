"""The Bipartisan set and the maximal lottery: lotteries that no candidate beats on average."""

import numpy as np

from rules.arrays import Ints
from rules.ballots import majority
from rules.ballots.tally import Tally
from rules.budget import Budget, OutOfTime
from rules.results.lottery import LotteryResult
from rules.settings import Settings
from rules.tournaments.strategy import optimal_strategy


def bipartisan(tally: Tally, settings: Settings, budget: Budget) -> LotteryResult:
    """Elect the support of the optimal strategy of the game G = sign(w).

    Laffond, Laslier and Le Breton (1993).
    """
    return _optimal(np.sign(tally.margins), tally, budget)


def maximal_lottery(tally: Tally, settings: Settings, budget: Budget) -> LotteryResult:
    """Elect the support of the optimal strategy of the game w. Fishburn (1984)."""
    return _optimal(tally.margins, tally, budget)


def _optimal(payoffs: Ints, tally: Tally, budget: Budget) -> LotteryResult:
    budget.report("solving-game")
    try:
        strategy = optimal_strategy(payoffs, budget)
    except OutOfTime:
        top = majority.tiers(payoffs)[0]
        return LotteryResult.of(tally, np.zeros(len(payoffs)), top, settled=False)
    return LotteryResult.of(tally, strategy.weights, strategy.support)
