"""Integrating φ out of the Mallows posterior when each value of φ is costly."""

import math
from collections.abc import Callable

import numpy as np

from rules.arrays import Floats
from rules.bayes.mallows import Mallows
from rules.budget import Budget
from rules.solvers.interpolation import Interpolant
from rules.solvers.quadrature import Integrals, integrate, log_sum

_CHEAP_CANDIDATES = 10
_MAX_NODES = 150


def learn(
    model: Mallows,
    log_weights: Callable[[float], Floats],
    costs: Floats,
    tolerance: float,
    budget: Budget,
) -> tuple[Floats, float, float]:
    """Each candidate's log weight under a uniform prior on φ, the mean φ, and the error.

    `log_weights(θ)[c]` is log Σ φ^cost over the orders that start with c, and `costs[c]` is the
    least such cost. What is left after taking out φ^costs is the log of the effective number of
    orders: a smooth function, between 0 and log (m − 1)!. It is interpolated through nodes that
    are added one at a time, each where the error would weigh most.
    """
    m = len(costs)

    def integral(weights: Callable[[Floats], Floats]) -> tuple[Integrals, Floats, float]:
        def integrands(thetas: Floats) -> tuple[Floats, Floats]:
            rows = weights(thetas)
            return model.log_likelihood(thetas), np.vstack([rows, log_sum(rows, 0) - thetas])

        found = integrate(integrands, budget)
        return found, found.logs[:m], math.exp(found.logs[m] - log_sum(found.logs[:m]))

    if m <= _CHEAP_CANDIDATES:
        _, logs, phi = integral(lambda thetas: np.array([log_weights(t) for t in thetas]).T)
        return logs, phi, 0.0

    spread = Interpolant(m)

    def interpolated(thetas: Floats) -> Floats:
        return np.clip(spread(np.log(thetas)), 0, math.lgamma(m)) - np.outer(costs, thetas)

    changes, error = [1.0], 1.0
    found, logs, phi = integral(interpolated)
    while error > tolerance and len(spread.nodes) < _MAX_NODES:
        budget.report("Learning φ", math.log(error) / math.log(tolerance))
        thetas, before = found.thetas, interpolated(found.thetas)
        # An unlikely candidate's logarithm is wanted to fewer digits than a likely one's share.
        log_shares = logs - log_sum(logs)
        importance = np.maximum(log_shares, np.log(1e-4 / (1 - log_shares)))
        density = before + model.log_likelihood(thetas) + np.log(thetas) - thetas
        density += (importance - logs - found.shift)[:, None]
        theta = float(thetas[np.argmax(density.max(axis=0) + spread.log_reach(np.log(thetas)))])
        spread.add(math.log(theta), log_weights(theta) + theta * costs)
        moved = np.abs(interpolated(thetas) - before) * np.exp(density)
        changes.append(max(float(moved.sum(axis=0) @ found.widths), 1e-300))
        # One small change may be luck, and a wide posterior takes several nodes to cross.
        error = min(1.0, max(changes[-max(2, len(changes) // 4) :]))
        found, logs, phi = integral(interpolated)
    return logs, phi, error
