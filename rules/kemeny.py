"""Kemeny's rule: the top of the order that disagrees least with the ballots."""

import numpy as np

from rules import majority
from rules.budget import Budget, OutOfTime
from rules.results import KemenyResult
from rules.settings import Settings
from rules.solvers import subsets
from rules.tally import Tally


def kemeny(tally: Tally, settings: Settings, budget: Budget) -> KemenyResult:
    """Elect the tops of all orders W that minimise K(W).

    Every such order keeps the tiers of the majority graph in turn, so each is solved alone.
    NP-hard. Kemeny (1959).
    """
    order: list[int] = []
    winners: list[int] = []
    solved = []
    for tier in majority.tiers(tally.margins):
        margins = tally.margins[np.ix_(tier, tier)]
        try:
            if len(tier) > subsets.MAX_CANDIDATES:
                raise OutOfTime
            within, firsts = subsets.Subsets(margins, budget).best_order()
            solved.append(True)
        except OutOfTime:
            within = np.argsort(-margins.sum(axis=1), kind="stable").tolist()
            firsts = np.flatnonzero(margins.sum(axis=1) >= 0).tolist()
            solved.append(len(tier) == 1)
        order += [tier[c] for c in within]
        winners = winners or [tier[c] for c in firsts]
    distance = tally.distance(order)
    return KemenyResult(
        winners=tally.names(winners),
        settled=solved[0],
        ranking=tally.names(order),
        distance=distance,
        proven=all(solved),
        lower_bound=distance if all(solved) else tally.unavoidable,
    )
