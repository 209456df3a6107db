"""f_B¹: the candidate most likely to be first in the true order, under Mallows' model."""

import math
from contextlib import suppress

import numpy as np

from rules.ballots.tally import Tally
from rules.bayes.decisions import best_candidates
from rules.bayes.mallows.concentrated import concentrated
from rules.bayes.mallows.exact import ExactMallows
from rules.bayes.mallows.likelihood import Mallows
from rules.bayes.mallows.sampled import sample
from rules.bayes.posterior import Posterior, Shortlist, unopposed
from rules.budget import Budget, OutOfTime
from rules.results.kinds import BayesResult
from rules.settings import Settings
from rules.solvers.kemeny.ordering import good_order
from rules.solvers.mallows import subsets
from rules.solvers.mallows.pruned import TooDiffuse


def fb1(tally: Tally, settings: Settings, budget: Budget) -> BayesResult:
    """Elect every c of least risk 1 − P(c is first), where P(W) ∝ φ^K(W).

    With K seats, the risk is 1 − P(c is in the top K). NP-hard.
    Azari Soufiani, Parkes and Xia (2014).
    """
    m, phi, seats = len(tally.candidates), settings.phi, settings.seats
    try:
        posterior = _posterior(Mallows(tally), phi, seats, budget)
    except OutOfTime:
        even, shortlist = (
            np.full(m, math.log(seats / (m - seats))),
            Shortlist([], list(range(m)), seats),
        )
        posterior = Posterior(even, phi or 0.5, shortlist, None, "unfinished", 1.0)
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
