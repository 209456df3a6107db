"""f_B¹: the candidate most likely to be first in the true order, under Mallows' model."""

import math
from contextlib import suppress

import numpy as np

from rules.bayes.concentrated import concentrated
from rules.bayes.decisions import best_candidates
from rules.bayes.exact import ExactMallows
from rules.bayes.mallows import Mallows
from rules.bayes.posterior import Posterior, Race, unopposed
from rules.bayes.sampled import sample
from rules.budget import Budget, OutOfTime
from rules.results import BayesResult
from rules.settings import Settings
from rules.solvers import subsets
from rules.solvers.ordering import good_order
from rules.solvers.pruned import TooDiffuse
from rules.tally import Tally


def fb1(tally: Tally, settings: Settings, budget: Budget) -> BayesResult:
    """Elect every c of least risk 1 − P(c is first), where P(W) ∝ φ^K(W).

    With K seats, the risk is 1 − P(c is in the top K). NP-hard.
    Azari Soufiani, Parkes and Xia (2014).
    """
    m, phi, seats = len(tally.candidates), settings.phi, settings.seats
    try:
        posterior = _posterior(Mallows(tally), phi, seats, budget)
    except OutOfTime:
        even, race = np.full(m, math.log(seats / (m - seats))), Race([], list(range(m)), seats)
        posterior = Posterior(even, phi or 0.5, race, None, "unfinished", 1.0)
    return best_candidates(posterior, tally, settings, budget)


def _posterior(model: Mallows, phi: float | None, seats: int, budget: Budget) -> Posterior:
    """By the most exact method that applies."""
    if len(model.margins) == 1:
        return unopposed(phi)
    if len(model.margins) <= subsets.MAX_CANDIDATES:
        return ExactMallows(model, budget, seats).posterior(phi)
    budget.report("Finding a good order")
    order = good_order(model.margins, budget)
    with suppress(TooDiffuse):
        return concentrated(model, order, phi, budget, seats=seats)
    return sample(model, order, phi, budget, seats=seats)
