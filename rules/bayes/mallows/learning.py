"""Integrating φ out of the Mallows posterior."""

import math
from collections.abc import Callable, Iterator
from copy import copy
from functools import partial

import numpy as np

from rules.arrays import Floats
from rules.bayes.mallows.likelihood import Mallows
from rules.budget import Budget, OutOfTime
from rules.solvers.numerics.interpolation import Interpolant
from rules.solvers.numerics.quadrature import Integrals, integrate, log_sum

_MAX_NODES = 150
"""The most values of φ at which the weights are computed for interpolation."""
ROUGH = 0.01
"""An estimate this good is worth giving out of time, or where only the winners are wanted."""
_BETWEEN_EQUALS = 1e-5
"""The most error where rivals for the last seat seem equal, so that few others seem so too."""
_STALE = 1e-5
"""Until the integrands have moved this far, the last integrals serve to place the next node."""
_LEAST_SECONDS = 0.5
"""Even out of time, the values of φ that are at hand get this long to be integrated."""
_CELLS = 1_000_000
"""The most rows times values of φ that are worked on at once."""


def integrated(
    model: Mallows, log_weights: Callable[[Floats], Floats], budget: Budget
) -> tuple[Integrals, Floats, float]:
    """From weights that are cheap at any θ: the integrals, each row's log weight and the mean φ."""

    def integrands(thetas: Floats) -> tuple[Floats, Floats]:
        rows = log_weights(thetas)
        return model.log_likelihood(thetas), np.vstack([rows, log_sum(rows, 0) - thetas])

    found = integrate(integrands, budget.at_least(_LEAST_SECONDS))
    return found, found.logs[:-1], math.exp(found.logs[-1] - log_sum(found.logs[:-1]))


def learn(
    model: Mallows,
    log_weights: Callable[[float], Floats],
    costs: Floats,
    tolerance: float,
    budget: Budget,
    seats: int = 1,
) -> tuple[Floats, float, float]:
    """Each candidate's log weight under a uniform prior on φ, the mean φ, and the error.

    `log_weights(θ)[c]` is log Σ φ^cost over the orders that start with c, and `costs[c]` is the
    least such cost. What is left after taking out φ^costs is the log of the effective number of
    orders: a smooth function, between 0 and log (m − 1)!. It is interpolated through nodes that
    are added one at a time, each where the error would weigh most. With several seats, the rows
    are those that `log_odds_of` takes.
    """
    m = len(model.margins)
    log_times = math.log(m) if seats > 1 else 0.0  # The times that the rows count each order.
    interpolated = _Weights(costs, math.lgamma(m) + log_times)
    changes, error, stale = [1.0], 1.0, 0.0
    found, logs, phi = integrated(model, interpolated, budget)
    while (
        error > _wanted(tolerance, logs[:m] - log_sum(logs) + log_times, seats)
        and len(interpolated.spread.nodes) < _MAX_NODES
    ):
        budget.report("learning-phi", math.log(error) / math.log(tolerance))
        # An unlikely candidate's logarithm is wanted to fewer digits than a likely one's share.
        log_shares = np.minimum(logs - log_sum(logs) + log_times, 0)
        importance = np.maximum(log_shares, np.log(1e-4 / (1 - log_shares)))
        scales, before = importance - logs - found.shift, copy(interpolated)
        densities = partial(_densities, model, before, scales, found.thetas, budget)
        peaks = np.concatenate([density.max(axis=0) for *_, density in densities()])
        reach = interpolated.spread.log_reach(np.log(found.thetas))
        theta = float(found.thetas[np.argmax(peaks + reach)])
        try:
            interpolated.add(theta, log_weights(theta))
        except OutOfTime:
            if error > ROUGH:
                raise
            break
        moved = [
            (np.abs(interpolated(thetas) - weights) * np.exp(density)).sum(axis=0)
            for thetas, weights, density in densities()
        ]
        changes.append(max(float(np.concatenate(moved) @ found.widths), 1e-300))
        # One small change may be luck, and a wide posterior takes several nodes to cross.
        error = min(1.0, max(changes[-max(2, len(changes) // 4) :]))
        stale += changes[-1]
        if stale > _STALE or error <= tolerance:
            (found, logs, phi), stale = integrated(model, interpolated, budget), 0.0
    if stale:
        _, logs, phi = integrated(model, interpolated, budget)
    return logs, phi, error


def _densities(
    model: Mallows, interpolated: "_Weights", scales: Floats, thetas: Floats, budget: Budget
) -> Iterator[tuple[Floats, Floats, Floats]]:
    """Some values of θ at a time, with their log weights and each row's scaled log density."""
    patience = budget.at_least(_LEAST_SECONDS)
    for some in np.array_split(thetas, 1 + len(thetas) * len(scales) // _CELLS):
        patience.check()
        weights = interpolated(some)
        density = weights + model.log_likelihood(some) + np.log(some) - some
        yield some, weights, density + scales[:, None]


class _Weights:
    """Log weights at any θ, from a few. `most` is the log of the number of orders in a row."""

    def __init__(self, costs: Floats, most: float) -> None:
        self._costs, self._most, self._ceiling = costs.astype(float), most, most + 1
        self._known: list[tuple[float, Floats]] = []
        self.spread = Interpolant(len(costs))

    def __call__(self, thetas: Floats) -> Floats:
        spread = np.clip(self.spread(np.log(thetas)), 0, self._ceiling)
        return spread - np.outer(self._costs, thetas)

    def add(self, theta: float, logs: Floats) -> None:
        """Take one more node. A copy that was made earlier stays as it was."""
        self._known, self.spread = [*self._known, (theta, logs)], copy(self.spread)
        excess, fresh = logs + theta * self._costs - self._most, self._known[-1:]
        if excess.max() > 1:
            # A cost was not the least. That leaves a slope too steep to interpolate, so the cost
            # comes down as far as this weight proves that it can.
            self._costs = self._costs - np.maximum(excess, 0) / theta
            self._ceiling = 3 * self._most
            self.spread, fresh = Interpolant(len(logs)), self._known
        for at, values in fresh:
            self.spread.add(math.log(at), values + at * self._costs)


def _wanted(tolerance: float, log_shares: Floats, seats: int) -> float:
    """The error to aim for: the tolerance, or less if that separates rivals for the last seat."""
    shares = np.exp(np.sort(log_shares))
    lead = float(shares[-seats] - shares[-seats - 1])
    return min(tolerance, max(lead / 10, 1e-9) if lead > 1e-12 else _BETWEEN_EQUALS)
