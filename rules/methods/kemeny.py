"""Kemeny's rule: the top of the order that disagrees least with the ballots."""

from rules.ballots.tally import Tally
from rules.budget import Budget
from rules.results.kinds import KemenyResult
from rules.settings import Settings
from rules.solvers.kemeny.best_orders import best_orders


def kemeny(tally: Tally, settings: Settings, budget: Budget) -> KemenyResult:
    """Elect everyone who is in the top places of some order W that minimises K(W).

    NP-hard. Out of time, it gives the best order found and a lower bound. Kemeny (1959).
    """
    found = best_orders(tally.margins, budget, settings.seats)
    distance = tally.distance(found.order)
    return KemenyResult(
        winners=tally.names(found.tops),
        tied=tally.names(found.tied) if found.settled else (),
        settled=found.settled,
        ranking=tally.names(found.order),
        distance=distance,
        proven=found.gap == 0,
        lower_bound=distance - found.gap,
    )
