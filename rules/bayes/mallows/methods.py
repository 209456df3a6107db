"""The one choice between computing Mallows' posterior exactly and estimating it."""

from collections.abc import Callable
from contextlib import suppress
from enum import Enum

import numpy as np

from rules.bayes.mallows.concentrated import concentrated
from rules.bayes.mallows.exact import ExactMallows
from rules.bayes.mallows.likelihood import Mallows
from rules.bayes.mallows.sampled import glances, sample
from rules.bayes.posterior import Posterior, unopposed
from rules.budget import Budget
from rules.results.probabilities import TARGET_ERROR
from rules.solvers.kemeny.ordering import good_order
from rules.solvers.mallows import subsets
from rules.solvers.mallows.pruned import TooDiffuse, TooSlow

_STEPS = 250_000_000
_STEPS_PER_PAIR = 500
"""The pruned recursion may first take about a second, or more where sampling is slow too."""
_ROUGH_STEPS = 20_000_000
"""For a rough answer it gets less, since the sampler needs less too."""


class Task(Enum):
    """What is asked of the posterior, with the most candidates for which that is done exactly."""

    WINNERS = subsets.MAX_CANDIDATES
    """Who is on top, once."""
    CURVE = 18
    """The same, at some fifty values of φ."""
    PLACES = 14
    """The probability of every place and pair."""
    ORDERS = 8
    """The probability of every order."""

    def is_exact(self, candidates: int) -> bool:
        return candidates <= self.value


def posterior(
    model: Mallows, phi: float | None, seats: int, budget: Budget, rough: bool = False
) -> Posterior:
    """Who is on top, by the most exact method that applies.

    Where the pruned recursion is slow, the sampler goes first. If that is slow too, the recursion
    gets all the work that it needs. Work is counted and not timed, so that a count repeats.

    A `rough` answer is as sure of the winners, but its probabilities may have any error.
    """
    if len(model.margins) == 1:
        return unopposed(phi)
    if Task.WINNERS.is_exact(len(model.margins)):
        return ExactMallows(model, budget, seats).posterior(phi, rough)
    budget.report("ordering")
    order = good_order(model.margins, budget)

    def at_length() -> Posterior | None:
        with suppress(TooDiffuse):
            return concentrated(model, order, phi, budget, seats, rough=rough)
        return None

    steps = (_ROUGH_STEPS if rough else _STEPS) + _STEPS_PER_PAIR * model.margins.size
    try:
        return concentrated(model, order, phi, budget, seats, steps, rough)
    except TooDiffuse as failure:
        otherwise = at_length if isinstance(failure, TooSlow) else None
    target = 1 if rough else TARGET_ERROR
    return sample(model, order, phi, budget, seats=seats, otherwise=otherwise, target=target)


def across_phi(model: Mallows, seats: int, budget: Budget) -> Callable[[float], Posterior]:
    """Who is on top, as a function that is quick enough to call at many values of φ.

    The candidates must be in a good order already.
    """
    if Task.CURVE.is_exact(len(model.margins)):
        return ExactMallows(model, budget, seats).posterior
    return glances(model, np.arange(len(model.margins)), budget, seats)
