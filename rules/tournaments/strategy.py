"""The optimal strategy p* of the game in which two players each name a candidate."""

from dataclasses import dataclass

import numpy as np

from rules.arrays import Floats, Ints
from rules.ballots import majority
from rules.budget import Budget
from rules.solvers.games.entropy import greatest_entropy
from rules.solvers.games.support import largest_support


@dataclass(frozen=True, eq=False)
class Strategy:
    """The `support` is exact, even where a weight is too small for a double."""

    weights: Floats
    support: list[int]
    is_unique: bool
    """Whether no other strategy is optimal."""


def optimal_strategy(payoffs: Ints, budget: Budget | None = None) -> Strategy:
    """Of all p with Σ over y of payoffs[x,y] p(y) ≤ 0 for every x, the one of greatest entropy.

    The payoffs are margins, or their signs.

    >>> optimal_strategy(np.array([[0, 1, -2], [-1, 0, 5], [2, -5, 0]])).weights.tolist()
    [0.625, 0.25, 0.125]
    """
    budget = budget or Budget()
    top = np.array(majority.tiers(payoffs)[0])
    weights = np.zeros(len(payoffs))
    if len(top) == 1:
        weights[top] = 1
        return Strategy(weights, top.tolist(), is_unique=True)
    game = payoffs[np.ix_(top, top)]
    found = largest_support(game, budget)
    support = top[found.members]
    is_unique = len(found.basis) == len(support) - 1
    if is_unique:
        total = sum(found.weights)
        weights[support] = [weight / total for weight in found.weights]
    else:
        weights[support] = greatest_entropy(game[:, found.members], found.basis, budget)
    return Strategy(weights, sorted(support.tolist()), is_unique)
