"""Decisions of least posterior expected loss."""

import numpy as np

from rules.arrays import Floats
from rules.bayes import ties
from rules.bayes.posterior import Posterior
from rules.budget import Budget
from rules.results import BayesResult
from rules.settings import Settings
from rules.tally import Tally


def best_candidate(
    posterior: Posterior, tally: Tally, settings: Settings, budget: Budget
) -> BayesResult:
    """Elect under the loss that is 0 for the truly best candidate and 1 for any other.

    The risk of electing c is then 1 − P(c is best), and the winners are those of least risk.
    """
    winners, settled = ties.most_probable(posterior, tally.margins, settings.phi, budget)
    by_odds = np.argsort(-posterior.log_odds, kind="stable").tolist()
    if settled:
        by_odds = winners + [c for c in by_odds if c not in winners]

    def by_name(values: Floats) -> dict[str, float]:
        return dict(zip(tally.candidates, (values + 0.0).tolist(), strict=True))

    return BayesResult(
        winners=tally.names(winners),
        tied=tally.names(winners) if settled and winners[1:] else (),
        settled=settled,
        ranking=tally.names(sorted(by_odds, key=lambda c: c not in winners)),
        phi=posterior.phi,
        method=posterior.method,
        error=posterior.error,
        probability=by_name(np.exp(posterior.log_probability)),
        risk=by_name(np.exp(posterior.log_risk)),
        log_probability=by_name(posterior.log_probability),
        log_risk=by_name(posterior.log_risk),
    )
