"""f_B¹: the candidate most likely to be first in the true order, under Mallows' model."""

import numpy as np

from rules.bayes.decisions import best_candidate
from rules.bayes.exact import ExactMallows
from rules.bayes.mallows import Mallows
from rules.bayes.posterior import Posterior, log_odds_of
from rules.budget import Budget, OutOfTime
from rules.results import BayesResult
from rules.settings import Settings
from rules.solvers import subsets
from rules.tally import Tally


def fb1(tally: Tally, settings: Settings, budget: Budget) -> BayesResult:
    """Elect every c of least risk 1 − P(c is first), where P(W) ∝ φ^K(W).

    NP-hard. Azari Soufiani, Parkes and Xia (2014).
    """
    m = len(tally.candidates)
    try:
        if m > subsets.MAX_CANDIDATES:
            raise OutOfTime
        posterior = ExactMallows(Mallows(tally), budget).posterior(settings.phi)
    except OutOfTime:
        even = log_odds_of(np.zeros(m))
        posterior = Posterior(even, settings.phi or 0.5, list(range(m)), None, "unfinished", 1.0)
    return best_candidate(posterior, tally, settings, budget)
