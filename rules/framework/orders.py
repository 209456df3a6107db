"""Mallows' model as a belief about the whole true order."""

import math
from functools import cache
from itertools import permutations

import numpy as np

from rules.arrays import Floats
from rules.ballots.tally import Tally
from rules.bayes.mallows.likelihood import Mallows
from rules.bayes.mallows.methods import Task
from rules.bayes.mallows.sampled import draws
from rules.budget import Budget
from rules.framework.beliefs import UNIFORM, Belief, Noise, Prior, Truths, no_weight
from rules.settings import Settings
from rules.solvers.kemeny.ordering import good_order
from rules.solvers.mallows.marginals import Places
from rules.solvers.mallows.spread import sampling_error
from rules.solvers.numerics.quadrature import log_sum

LEADERS = 30
"""How many candidates a sample's error is measured on, from the top of a good order."""
_NEGLIGIBLE = 50
"""Values of φ whose log density is this far below the peak are lost in rounding."""


def mallows(
    tally: Tally, phi: float | None = None, prior: Prior = UNIFORM, budget: Budget | None = None
) -> Belief:
    """The posterior where the truth is an order W, and P(W) ∝ prior(W) × φ^K(W).

    With no φ, it is integrated out. The belief is exact up to 14 candidates, or 8 with a prior
    over orders. Beyond that it is from a seeded sample of a fixed size.
    """
    phi, budget, m = Settings(phi).phi, budget or Budget(), len(tally.candidates)
    if Task.ORDERS.is_exact(m):
        return _listed(tally, phi, prior, budget)
    if Task.PLACES.is_exact(m) and prior.order is None:
        return _by_subsets(tally, phi, prior, budget)
    return _from_truths(tally, *_sample(tally, phi, prior, budget), budget)


def _from_truths(
    tally: Tally, truths: Truths, noise: Noise, error: float, budget: Budget
) -> Belief:
    everyone = np.arange(len(tally.candidates))
    tables = truths.places(everyone), truths.pairs(everyone, budget)
    return Belief(tally.candidates, *tables, noise, error, lambda: truths)


def _listed(tally: Tally, phi: float | None, prior: Prior, budget: Budget) -> Belief:
    model, m = Mallows(tally), len(tally.candidates)
    orders = np.array(list(permutations(range(m))))
    weights = prior.order_weights(tally.candidates, orders)
    if not weights.any():
        raise no_weight()
    orders, weights = orders[weights > 0], weights[weights > 0]
    above, below = np.triu_indices(m, 1)
    own_costs = np.maximum(tally.margins, 0)[orders[:, below], orders[:, above]].sum(axis=1)
    costs, kinds = np.unique(own_costs, return_inverse=True)
    log_totals = np.log(np.bincount(kinds, weights))

    def log_total(thetas: Floats) -> Floats:
        return np.array([log_sum(log_totals - theta * costs) for theta in thetas])

    noise = Noise.of(phi, lambda t: model.log_likelihood(t) + log_total(t), prior, budget)
    each = np.zeros(len(costs))
    for theta, probability in zip(noise.thetas, noise.probability, strict=True):
        logs = -theta * (costs - costs[0])
        each += probability * np.exp(logs - log_sum(log_totals + logs))
    return _from_truths(tally, Truths(orders, each[kinds] * weights, True), noise, 0.0, budget)


def _by_subsets(tally: Tally, phi: float | None, prior: Prior, budget: Budget) -> Belief:
    model, recursion = Mallows(tally), Places(tally.margins, budget)
    least, log_orders = recursion.first_costs().min(), math.lgamma(len(tally.candidates) + 1)
    likeliest = np.array([model.likeliest_theta(int(least))])

    def of_best_order(thetas: Floats) -> Floats:
        return model.log_likelihood(thetas) - thetas * least

    @cache
    def log_spread(theta: float) -> float:
        """What all orders weigh over a best one: between 1 and their number."""
        return float(log_sum(recursion.log_weights(theta, least))) + theta * least

    def log_weight(thetas: Floats) -> Floats:
        """The spread is left out where it cannot lift the density near the peak."""
        logs, peak = of_best_order(thetas), of_best_order(likeliest) + np.log(likeliest) - likeliest
        matters = logs + np.log(thetas) - thetas + log_orders > peak - _NEGLIGIBLE
        matters |= prior.phi is not None
        logs[matters] += np.fromiter(map(log_spread, thetas[matters]), float)
        return logs

    noise = Noise.of(phi, log_weight, prior, budget)
    places, pairs = noise.mean_of(recursion.tables)

    @cache
    def truths() -> Truths:
        return _sample(tally, phi, prior, Budget())[0]

    return Belief(tally.candidates, places, pairs, noise, 0.0, truths)


def _sample(
    tally: Tally, phi: float | None, prior: Prior, budget: Budget
) -> tuple[Truths, Noise, float]:
    """Draws under uniform priors, weighted by the priors asked for, and their error."""
    good = good_order(tally.margins, budget)
    by_chain, thetas = draws(Mallows(tally), good, phi, budget)
    chains, _, m = by_chain.shape
    orders, thetas = by_chain.reshape(-1, m), thetas.ravel()
    weights = prior.order_weights(tally.candidates, orders)
    weights *= prior.phi_weights(thetas) if phi is None else 1
    if not weights.any():
        raise no_weight()
    weights /= weights.sum()
    leaders, halves = good[:LEADERS], []
    for rows in np.split(np.arange(len(orders)), 2 * chains):
        half = Truths(orders[rows], weights[rows], False)
        halves.append(np.append(half.places(leaders), half.pairs(leaders)))
    # Each half chain's part in the weighted mean, to first order.
    mean, totals = np.sum(halves, axis=0), weights.reshape(2 * chains, -1).sum(axis=1)
    parts = mean + 2 * chains * (halves - np.outer(totals, mean))
    effective = max(1, int(1 / (weights @ weights) / chains))
    error, _ = sampling_error(parts[0::2], parts[1::2], effective)
    return Truths(orders, weights, False), Noise(thetas, weights), error
