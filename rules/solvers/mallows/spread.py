"""How far the mean of independent chains may be from the truth."""

import math

import numpy as np

from rules.arrays import Floats

_RISK = 0.003
"""The chance of error allowed each time that the bound is computed.

It is below 1% because a run stops at the first bound that is small enough, and that bound must
still hold with probability 99%.
"""

_APART = 4.0
"""By chance, chains differ about as much as their own halves do: seldom 4 times as much."""


def sampling_error(early: Floats, late: Floats, sweeps: int) -> tuple[float, bool]:
    """A 99% bound on the error of every column's mean, and whether the chains have mixed.

    `early` and `late` hold each chain's estimates, a row each, from two halves of its run. Chains
    that have not mixed share a bias, so the bound then covers every one of them.
    """
    means = (early + late) / 2
    chains = len(means)
    between = means.var(axis=0, ddof=1)
    within = ((early - late) ** 2).mean(axis=0) / 4
    errors = np.sqrt(between / chains)
    # An event that none of n sweeps has seen may still have a probability of about 5 / n.
    bound = _joint_bound(errors, chains - 1) + 5 / (chains * sweeps)
    farthest = np.abs(means - means.mean(axis=0)).max(axis=0)
    drift = np.abs((early - late).mean(axis=0))
    stuck = (between > _APART * within) & (farthest > bound)
    drifting = (drift > 2 * _APART * np.sqrt(within / chains)) & (drift > bound)
    allowance = max(farthest[stuck].max(initial=0), drift[drifting].max(initial=0))
    return min(1.0, bound + float(allowance)), not stuck.any()


def _joint_bound(errors: Floats, freedom: int) -> float:
    """The least ε at which the chances of each mean's being ε out add up to the risk."""
    errors = errors[errors > errors.max() / 4]
    if not len(errors):
        return 0.0
    low, high = 0.0, 10 * float(errors.max())
    for _ in range(20):
        middle = (low + high) / 2
        if _student_tails(middle / errors, freedom).sum() > _RISK:
            low = middle
        else:
            high = middle
    return high


def _student_tails(t: Floats, freedom: int) -> Floats:
    """P(|T| > t) for an odd number of degrees of freedom, in closed form."""
    angle = np.arctan(t / math.sqrt(freedom))
    term, series = np.cos(angle), np.zeros_like(t)
    for k in range(1, freedom - 1, 2):
        series += term
        term = term * np.cos(angle) ** 2 * (k + 1) / (k + 2)
    return 1 - 2 / math.pi * (angle + np.sin(angle) * series)
