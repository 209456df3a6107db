"""The Mallows posterior by the pruned recursion, where few sets of candidates can be on top."""

import math

import numpy as np

from rules.arrays import Floats, Ints
from rules.bayes.mallows.learning import ROUGH, learn
from rules.bayes.mallows.likelihood import Mallows
from rules.bayes.posterior import Posterior, log_odds_of, shortlist_for
from rules.budget import Budget
from rules.solvers.kemeny import local_search
from rules.solvers.mallows import pruned

_TOLERANCE = 1e-8
"""The error allowed in the probabilities at one value of φ."""
_LEARNED_TOLERANCE = 1e-6
"""The error allowed in integrating φ out."""
_FEWEST_NODES = 5
"""Learning φ seldom takes fewer values of it, so none may take more than its share of the steps."""
_NOTICED = 1e-7
"""Below this the recursion may have dropped most of a candidate's mass."""


def concentrated(
    model: Mallows,
    order: Ints,
    phi: float | None,
    budget: Budget,
    seats: int = 1,
    steps: float = math.inf,
    rough: bool = False,
) -> Posterior:
    """Raises `TooDiffuse` where the method does not apply, or `TooSlow` after so many `steps`.

    `order` should be a best order.
    """
    budget.report("summing-likely")
    weights = _Weights(model, order, seats, budget, phi is None, steps)
    tolerance = ROUGH if rough else _LEARNED_TOLERANCE
    if phi is None:
        costs = local_search.cost_of(model.margins, order) - model.rough_log_shares(
            order, 1.0, seats
        )
        logs, phi, error = learn(model, weights, costs, tolerance, budget, seats)
    else:
        logs, error = weights(-math.log(phi)), 0.0
    error += weights.error
    if error > 10 * tolerance:
        raise pruned.TooDiffuse
    log_odds = log_odds_of(logs, seats)
    shortlist = shortlist_for(seats, log_odds, abs(logs.max()), error)
    return Posterior(log_odds, phi, shortlist, None, "pruned", error)


class _Weights:
    """log Σ φ^cost over the orders with each candidate on top, as a function of θ."""

    def __init__(
        self, model: Mallows, order: Ints, seats: int, budget: Budget, whole: bool, steps: float
    ) -> None:
        self._model, self._order, self._budget, self._whole = model, order, budget, whole
        self._margins = model.margins[np.ix_(order, order)]
        self._seats, self._steps_left = seats, steps
        self._steps_each = steps / _FEWEST_NODES if whole else steps
        self._noticed: np.ndarray | None = None
        self.error = 0.0

    def __call__(self, theta: float) -> Floats:
        steps = min(self._steps_each, self._steps_left)
        found = pruned.top_shares(
            self._margins, theta, _TOLERANCE, self._budget, self._whole, self._seats, steps
        )
        self._steps_left -= found.steps
        shares = found.probability.reshape(-1, len(self._order))[:, np.argsort(self._order)].ravel()
        anchor = shares[self._order[: self._seats]].min()
        if not anchor:  # The order is far from best.
            raise pruned.TooDiffuse
        # The outsiders get a rough figure, which ranks them. The same ones at every θ, so that
        # each weight stays a smooth function of it.
        if self._noticed is None:
            self._noticed = shares > min(_NOTICED, 1000 * found.error)
        rough = self._model.rough_log_shares(self._order, theta, self._seats) + math.log(anchor)
        if not self._whole:
            rough = np.minimum(rough, np.log(shares + found.error / len(shares) + 1e-320))
        trusted = self._noticed & (shares > 0)
        logs = np.where(trusted, np.log(np.where(trusted, shares, 1)), rough)
        changed = float(np.abs(np.exp(logs) - shares)[~trusted].sum())
        self.error = max(self.error, found.error + 2 * changed)
        return logs + found.log_total
