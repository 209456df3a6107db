"""Kemeny's rule: the top of the order that disagrees least with the ballots."""

from rules.budget import Budget
from rules.results import KemenyResult
from rules.settings import Settings
from rules.solvers.best_orders import best_orders
from rules.tally import Tally


def kemeny(tally: Tally, settings: Settings, budget: Budget) -> KemenyResult:
    """Elect the tops of all orders W that minimise K(W).

    NP-hard. Out of time, it gives the best order found and a lower bound. Kemeny (1959).
    """
    found = best_orders(tally.margins, budget)
    distance = tally.distance(found.order)
    return KemenyResult(
        winners=tally.names(found.firsts),
        tied=tally.names(found.firsts) if found.settled and found.firsts[1:] else (),
        settled=found.settled,
        ranking=tally.names(found.order),
        distance=distance,
        proven=found.gap == 0,
        lower_bound=distance - found.gap,
    )
