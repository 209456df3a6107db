"""The Bipartisan set and the maximal lottery: lotteries that no candidate beats on average."""

from dataclasses import dataclass

import numpy as np

from rules.arrays import Floats, Ints
from rules.ballots import majority
from rules.ballots.tally import Tally
from rules.budget import Budget, OutOfTime
from rules.results.kinds import Result
from rules.settings import Settings
from rules.tournaments.strategy import optimal_strategy


@dataclass(frozen=True)
class LotteryResult(Result):
    """Each candidate's weight. The weights add up to 1, or are all 0 if time ran out first."""

    lottery: dict[str, float]
    notes: str


def bipartisan(tally: Tally, settings: Settings, budget: Budget) -> LotteryResult:
    """Elect the support of the optimal strategy of the game G = sign(w).

    Laffond, Laslier and Le Breton (1993).
    """
    return _optimal(np.sign(tally.margins), tally, budget)


def maximal_lottery(tally: Tally, settings: Settings, budget: Budget) -> LotteryResult:
    """Elect the support of the optimal strategy of the game w. Fishburn (1984)."""
    return _optimal(tally.margins, tally, budget)


def lottery_result(
    tally: Tally, weights: Floats, winners: list[int], notes: str, settled: bool = True
) -> LotteryResult:
    """Rank by weight, and those of equal weight by their tier."""
    by_tier = [candidate for tier in majority.tiers(tally.margins) for candidate in tier]
    chosen = set(winners)
    ranking = tally.names(sorted(by_tier, key=lambda c: (c not in chosen, -weights[c])))
    return LotteryResult(
        winners=ranking[: len(winners)],
        tied=ranking[: len(winners)] if settled and winners[1:] else (),
        settled=settled,
        ranking=ranking,
        lottery=dict(zip(tally.candidates, weights.tolist(), strict=True)),
        notes=notes,
    )


def _optimal(payoffs: Ints, tally: Tally, budget: Budget) -> LotteryResult:
    budget.report("Solving the game")
    try:
        strategy = optimal_strategy(payoffs, budget)
    except OutOfTime:
        notes = "Out of time before the weights were known"
        top = majority.tiers(payoffs)[0]
        return lottery_result(tally, np.zeros(len(payoffs)), top, notes, settled=False)
    size = len(strategy.support)
    notes = f"A lottery among {size:,}" if size > 1 else "All the weight is on one candidate"
    return lottery_result(tally, strategy.weights, strategy.support, notes)
