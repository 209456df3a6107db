"""How far the mean of independent chains may be from the truth."""

import math

import numpy as np

from rules.arrays import Floats

_RISK = 0.003
"""The chance of error allowed each time that the bound is computed.

It is below 1% because a run stops at the first bound that is small enough, and that bound must
still hold with probability 99%.
"""

_RISK_OF_A_FALSE_LEAD = 1e-5
"""The same for finding a lead where there is none. Between equals, a run looks many times."""

_APART = 4.0
"""By chance, chains differ about as much as their own halves do: seldom 4 times as much."""


def sampling_error(early: Floats, late: Floats, sweeps: int) -> tuple[float, bool]:
    """A 99% bound on the error of every column's mean, and whether the chains have mixed.

    `early` and `late` hold each chain's estimates, a row each, from two halves of its run. Chains
    that have not mixed share a bias, so the bound then covers every one of them.
    """
    chains, between = len(early), _variance(early, late)
    bound = _joint_bound(np.sqrt(between / chains), chains - 1, _RISK) + _unseen(chains, sweeps)
    stuck, drifting = _biases(early, late, bound)
    return min(1.0, bound + float(max(stuck.max(), drifting.max()))), not stuck.any()


def sure_leads(early: Floats, late: Floats, sweeps: int, seats: int, most: float) -> np.ndarray:
    """[a, b] says whether column a's mean is surely above that of column `seats` + b.

    Rivals' estimates tend to rise and fall together, so a lead is known far better than either of
    them. No single estimate can be above `most`.
    """
    chains, columns = early.shape
    risk = _RISK_OF_A_FALSE_LEAD / math.comb(columns, 2)
    deviations = _joint_bound(np.ones(1), chains - 1, risk)
    rows = []
    for leader in range(seats):
        leads = [half[:, [leader]] - half[:, seats:] for half in (early, late)]
        bound = deviations * np.sqrt(_variance(*leads) / chains) + most * _unseen(chains, sweeps)
        bound += np.maximum(*_biases(leads[0], leads[1], bound))
        rows.append(np.mean(leads, axis=(0, 1)) > bound)
    return np.array(rows)


def _variance(early: Floats, late: Floats) -> Floats:
    """Of each column, between the chains."""
    return ((early + late) / 2).var(axis=0, ddof=1)


def _unseen(chains: int, sweeps: int) -> float:
    """The probability that an event may have although no sweep has seen it."""
    return 5 / (chains * sweeps)


def _biases(early: Floats, late: Floats, bound: Floats | float) -> tuple[Floats, Floats]:
    """For each column, how far apart the chains are stuck and how far they drift.

    Each is 0 where it is within chance or within the bound.
    """
    means, within = (early + late) / 2, ((early - late) ** 2).mean(axis=0) / 4
    farthest = np.abs(means - means.mean(axis=0)).max(axis=0)
    drift = np.abs((early - late).mean(axis=0))
    stuck = (_variance(early, late) > _APART * within) & (farthest > bound)
    drifting = (drift > 2 * _APART * np.sqrt(within / len(means))) & (drift > bound)
    return farthest * stuck, drift * drifting


def _joint_bound(errors: Floats, freedom: int, risk: float) -> float:
    """The least ε at which the chances of each mean's being ε out add up to the risk."""
    errors = errors[errors > errors.max() / 4]
    if not len(errors):
        return 0.0
    low, high = 0.0, 20 * float(errors.max())
    for _ in range(20):
        middle = (low + high) / 2
        if _student_tails(middle / errors, freedom).sum() > risk:
            low = middle
        else:
            high = middle
    return high


def _student_tails(t: Floats, freedom: int) -> Floats:
    """P(|T| > t) for an odd number of degrees of freedom, in closed form."""
    angle = np.arctan(t / math.sqrt(freedom))
    odd = np.arange(1, freedom - 1, 2)
    series = np.cos(angle)[:, None] ** odd @ np.cumprod(np.append(1, (odd[1:] - 1) / odd[1:]))
    return 1 - 2 / math.pi * (angle + np.sin(angle) * series)
