"""Integrating φ out of the Mallows posterior when each value of φ is costly."""

import math
from collections.abc import Callable

import numpy as np

from rules.arrays import Floats
from rules.bayes.mallows import Mallows
from rules.budget import Budget, OutOfTime
from rules.solvers.interpolation import Interpolant
from rules.solvers.quadrature import Integrals, integrate, log_sum

_CHEAP_CANDIDATES = 10
_MAX_NODES = 150
_ROUGH = 0.01
"""Out of time, an estimate this good is still worth giving."""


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
    m, events = len(model.margins), len(costs)
    log_times = math.log(m) if seats > 1 else 0.0  # The times that the rows count each order.

    def integral(weights: Callable[[Floats], Floats]) -> tuple[Integrals, Floats, float]:
        def integrands(thetas: Floats) -> tuple[Floats, Floats]:
            rows = weights(thetas)
            return model.log_likelihood(thetas), np.vstack([rows, log_sum(rows, 0) - thetas])

        found = integrate(integrands, budget.extended(1))
        return found, found.logs[:-1], math.exp(found.logs[-1] - log_sum(found.logs[:-1]))

    if m <= _CHEAP_CANDIDATES:
        _, logs, phi = integral(lambda thetas: np.array([log_weights(t) for t in thetas]).T)
        return logs, phi, 0.0

    spread, ceiling = Interpolant(events), math.lgamma(m) + log_times

    def interpolated(thetas: Floats) -> Floats:
        return np.clip(spread(np.log(thetas)), 0, ceiling) - np.outer(costs, thetas)

    changes, error = [1.0], 1.0
    found, logs, phi = integral(interpolated)
    while (
        error > _wanted(tolerance, logs[:m] - log_sum(logs) + log_times, seats)
        and len(spread.nodes) < _MAX_NODES
    ):
        budget.report("Learning φ", math.log(error) / math.log(tolerance))
        thetas, before = found.thetas, interpolated(found.thetas)
        # An unlikely candidate's logarithm is wanted to fewer digits than a likely one's share.
        log_shares = np.minimum(logs - log_sum(logs) + log_times, 0)
        importance = np.maximum(log_shares, np.log(1e-4 / (1 - log_shares)))
        density = before + model.log_likelihood(thetas) + np.log(thetas) - thetas
        density += (importance - logs - found.shift)[:, None]
        theta = float(thetas[np.argmax(density.max(axis=0) + spread.log_reach(np.log(thetas)))])
        try:
            values = log_weights(theta) + theta * costs
        except OutOfTime:
            if error > _ROUGH:
                raise
            break
        spread.add(math.log(theta), values)
        ceiling = max(ceiling, values.max())  # Costs that are not quite least leave more.
        moved = np.abs(interpolated(thetas) - before) * np.exp(density)
        changes.append(max(float(moved.sum(axis=0) @ found.widths), 1e-300))
        # One small change may be luck, and a wide posterior takes several nodes to cross.
        error = min(1.0, max(changes[-max(2, len(changes) // 4) :]))
        found, logs, phi = integral(interpolated)
    return logs, phi, error


def _wanted(tolerance: float, log_shares: Floats, seats: int) -> float:
    """Less than the tolerance, where that could tell two close rivals for the last seat apart."""
    shares = np.exp(np.sort(log_shares))
    lead = float(shares[-seats] - shares[-seats - 1])
    return min(tolerance, max(lead / 10, 1e-9)) if lead > 1e-12 else tolerance
