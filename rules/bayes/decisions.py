"""Decisions of least posterior expected loss."""

import numpy as np

from rules.arrays import Floats, descending
from rules.ballots.tally import Tally
from rules.bayes import ties
from rules.bayes.posterior import Posterior
from rules.budget import Budget
from rules.results.probabilities import BayesResult, Logarithms
from rules.settings import Settings


def best_candidates(
    posterior: Posterior, tally: Tally, settings: Settings, budget: Budget
) -> BayesResult:
    """Elect under the loss that counts the winners who are not truly among the best.

    The risk of electing c is then 1 − P(c is among them), and the winners are those of least risk.
    """
    shortlist, settled = ties.most_probable(posterior, tally.margins, settings.phi, budget)
    by_odds = descending(posterior.log_odds)
    safe = [c for c in by_odds if c in shortlist.safe]
    winners = safe + shortlist.contenders
    leaders = winners if settled else safe + [c for c in by_odds if c in shortlist.contenders]

    def by_name(values: Floats) -> dict[str, float]:
        return dict(zip(tally.candidates, (values + 0.0).tolist(), strict=True))

    return BayesResult(
        winners=tally.names(winners),
        tied=tally.names(shortlist.contenders) if settled else (),
        settled=settled,
        ranking=tally.names(list(dict.fromkeys(leaders + by_odds))),
        phi=float(posterior.phi),
        method=posterior.method,
        error=float(posterior.error),
        probability=by_name(np.exp(posterior.log_probability)),
        risk=by_name(np.exp(posterior.log_risk)),
        log_probability=Logarithms(by_name(posterior.log_probability)),
        log_risk=Logarithms(by_name(posterior.log_risk)),
    )
