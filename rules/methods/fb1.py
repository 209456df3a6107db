"""f_B¹: the candidate most likely to be first in the true order, under Mallows' model."""

from rules.ballots.tally import Tally
from rules.bayes.decisions import best_candidates
from rules.bayes.mallows import methods
from rules.bayes.mallows.likelihood import Mallows
from rules.bayes.posterior import unfinished
from rules.budget import Budget, OutOfTime
from rules.results.probabilities import BayesResult
from rules.settings import Settings


def fb1(tally: Tally, settings: Settings, budget: Budget, rough: bool = False) -> BayesResult:
    """Elect every c of least risk 1 − P(c is first), where P(W) ∝ φ^K(W).

    With K seats, the risk is 1 − P(c is in the top K). NP-hard.
    Azari Soufiani, Parkes and Xia (2014).

    A `rough` count stops as soon as the winners are sure, whatever the error of the probabilities.
    """
    m, phi, seats = len(tally.candidates), settings.phi, settings.seats
    try:
        posterior = methods.posterior(Mallows(tally), phi, seats, budget, rough)
    except OutOfTime:
        posterior = unfinished(m, phi, seats)
    return best_candidates(posterior, tally, settings, budget)
