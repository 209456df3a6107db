"""f_B¹: the candidate most likely to be first in the true order, under Mallows' model."""

from contextlib import suppress

import numpy as np

from rules.bayes.concentrated import concentrated
from rules.bayes.decisions import best_candidate
from rules.bayes.exact import ExactMallows
from rules.bayes.mallows import Mallows
from rules.bayes.posterior import Posterior, log_odds_of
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

    NP-hard. Azari Soufiani, Parkes and Xia (2014).
    """
    try:
        posterior = _posterior(Mallows(tally), settings.phi, budget)
    except OutOfTime:
        m = len(tally.candidates)
        even = log_odds_of(np.zeros(m))
        posterior = Posterior(even, settings.phi or 0.5, list(range(m)), None, "unfinished", 1.0)
    return best_candidate(posterior, tally, settings, budget)


def _posterior(model: Mallows, phi: float | None, budget: Budget) -> Posterior:
    """By the most exact method that applies."""
    if len(model.margins) <= subsets.MAX_CANDIDATES:
        return ExactMallows(model, budget).posterior(phi)
    budget.report("Finding a good order")
    order = good_order(model.margins, budget)
    with suppress(TooDiffuse):
        return concentrated(model, order, phi, budget)
    return sample(model, order, phi, budget)
