"""Thurstone's posterior by plain integration. It shares no code with the rule."""

from itertools import chain, permutations, product

import numpy as np

_GRID = np.linspace(-7, 7, 71)


def qualities(candidates, draws=12_000):
    """Draws from the prior, with their mirror images."""
    half = np.random.default_rng(0).standard_normal((draws // 2, candidates))
    return np.concatenate([half, -half])


def likelihood(truths, places, noise):
    """The chance of a ballot under each truth: the sum over the strict orders that it allows."""
    grid = _GRID * max(1, noise)
    mass = np.exp(-(((grid[:, None, None] - truths.T) / noise) ** 2) / 2, dtype=np.float32)
    mass /= mass.sum(axis=0)
    total = 0
    for orders in product(*map(permutations, places)):
        below = 1
        for c in reversed(list(chain(*orders))):
            here = mass[:, c] * below
            below = np.cumsum(here, axis=0) - here / 2
        total += here.sum(axis=0)
    return total.astype(float)


def weights(truths, ballots, noise):
    """Each ballot is its places, best first, with the unranked already put where they belong."""
    return np.prod([likelihood(truths, ballot, noise) for ballot in ballots], axis=0)


def summary(truths, weight, seats):
    """Each candidate's chance of a seat, and the mean and deviation of their quality."""
    seated = (-truths).argsort(axis=1).argsort(axis=1) < seats
    centred = truths - truths.mean(axis=1, keepdims=True)
    mean = np.average(centred, 0, weight)
    return np.average(seated, 0, weight), mean, np.average((centred - mean) ** 2, 0, weight) ** 0.5
