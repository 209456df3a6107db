"""f_B²: the candidate most likely to truly beat every other, under Condorcet's model."""

from rules.ballots.tally import Tally
from rules.bayes.condorcet import Condorcet
from rules.bayes.decisions import best_candidates
from rules.bayes.posterior import unfinished
from rules.budget import Budget, OutOfTime
from rules.results.probabilities import BayesResult
from rules.settings import Settings


def fb2(tally: Tally, settings: Settings, budget: Budget) -> BayesResult:
    """Elect every c of greatest P(c beats all) = ∏ over b of 1 / (1 + φ^w[c,b]).

    The probabilities sum to at most 1: the rest is the probability that nobody beats all.
    Several seats go to the greatest. Costs m² for each φ. Azari Soufiani, Parkes and Xia (2014).
    """
    try:
        posterior = Condorcet(tally, budget).posterior(settings.phi, settings.seats)
    except OutOfTime:
        posterior = unfinished(len(tally.candidates), settings.phi, settings.seats)
    return best_candidates(posterior, tally, settings, budget)
