"""Markov chains on orders whose stationary law is the Mallows posterior.

The basic move takes a candidate out and puts them back by their exact conditional law. That law
also gives their probability of landing first, and averaging it has far less variance than counting
who is first. Rotating a stretch carries whole slates past one another. Each kernel call is seeded,
so the threads that run the chains cannot change the result.
"""

import math

import numpy as np

from rules.arrays import Floats, Ints
from rules.solvers.compiled import kernel

_CUTOFF = 40.0
"""Places whose weight is below e^−40 of the best are left out."""

_TABLE = 2048

Likelihood = tuple[Ints, Floats, float]
"""The `factors`, `powers` and `unavoidable` of a Mallows model."""


@kernel
def advance(
    margins: Ints,
    top_cycle: int,
    orders: Ints,
    costs: Ints,
    thetas: Floats,
    likelihood: Likelihood,
    learned: bool,
    sweeps: int,
    seed: int,
) -> Floats:
    """Run one chain in place. Gives sums over the sweeps of P(c first) for each c, then of φ.

    Row 0 is the chain itself. Any further rows are ever hotter copies, which it swaps with.
    `top_cycle` is the size of the top cycle, within which slates may take turns to lead.
    """
    np.random.seed(seed)
    rungs, m = orders.shape
    sums, unused = np.zeros(m + 1), np.zeros(m)
    scratch = np.empty(m, np.int64), np.empty(m), np.empty(_TABLE)
    for sweep in range(sweeps):
        for rung in range(rungs):
            firsts = np.zeros(m) if rung == 0 else unused
            _fill_table(scratch[2], thetas[rung])
            order, theta = orders[rung], thetas[rung]
            length = min(m, int(3 * (m / 2) ** np.random.random()))
            start = 0 if np.random.random() < 0.7 else np.random.randint(m - length + 1)
            costs[rung] += _rotate(margins, order[start : start + length], theta)
            costs[rung] += _rotate(margins, order[:top_cycle], theta)
            costs[rung] += _reinsert_all(margins, order, theta, firsts, scratch)
            if rung == 0:
                # Only the top places matter, and working on them alone is cheap.
                passes, size = 1, m // 3
                while size >= 10:
                    for _ in range(3 * passes):
                        costs[0] += _reinsert_all(margins, order[:size], theta, firsts, scratch)
                    passes, size = 4 * passes, size // 3
                sums[:m] += firsts / passes  # 1 + 3 + 12 + … passes were made in all.
        if learned:
            thetas[0] = _redraw_theta(thetas[0], costs[0], likelihood)
        sums[m] += math.exp(-thetas[0])
        for rung in range((seed + sweep) % 2, rungs - 1, 2):
            gain = (thetas[rung] - thetas[rung + 1]) * (costs[rung] - costs[rung + 1])
            if math.log(1 - np.random.random()) < gain:
                costs[rung], costs[rung + 1] = costs[rung + 1], costs[rung]
                for i in range(m):
                    orders[rung, i], orders[rung + 1, i] = orders[rung + 1, i], orders[rung, i]
    return sums


@kernel
def _fill_table(table: Floats, theta: float) -> None:
    phi, power = math.exp(-theta), 1.0
    for i in range(int(min(len(table), _CUTOFF / theta + 1))):
        table[i] = power
        power *= phi


@kernel
def _reinsert_all(
    margins: Ints, order: Ints, theta: float, firsts: Floats, scratch: tuple[Ints, Floats, Floats]
) -> int:
    """Reinsert each candidate in turn, adding up their chances of first. Gives the cost added."""
    extra, weights, table = scratch
    size, reach, change = len(order), int(min(_CUTOFF / theta, 1e18)), 0
    # By name, not by place: which candidate moves must not depend on the order.
    for mover in np.sort(order):
        row = margins[mover]
        start = 0
        while order[start] != mover:
            start += 1
        low = high = start
        least = running = extra[start] = 0
        for place in range(start - 1, -1, -1):
            running -= row[order[place]]
            extra[place], least = running, min(least, running)
            low = place if running <= reach else low
        running = 0
        for place in range(start + 1, size):
            running += row[order[place]]
            extra[place], least = running, min(least, running)
            high = place if running <= reach else high
        total = 0.0
        for place in range(low, high + 1):
            excess = extra[place] - least
            if excess <= reach:
                total += table[excess] if excess < _TABLE else math.exp(-theta * excess)
            weights[place] = total
        firsts[mover] += math.exp(-theta * (extra[0] - least)) / total
        drawn, target = np.random.random() * total, low
        while weights[target] <= drawn and target < high:
            target += 1
        step = 1 if target > start else -1
        for place in range(start, target, step):
            order[place] = order[place + step]
        order[target] = mover
        change += extra[target]
    return change


@kernel
def _rotate(margins: Ints, order: Ints, theta: float) -> int:
    """Rotate a stretch of an order by the exact conditional law. Gives the cost added."""
    stretch, end = order.copy(), len(order)
    extra = np.zeros(end, np.int64)
    for i in range(end - 1):
        extra[i + 1] = extra[i]
        for other in stretch:
            extra[i + 1] += margins[stretch[i], other]
    least, total, turn = extra.min(), 0.0, 0
    for i in range(end):
        weight = math.exp(-theta * (extra[i] - least))
        total += weight
        if np.random.random() * total < weight:
            turn = i
    for i in range(end):
        order[i] = stretch[(i + turn) % end]
    return extra[turn]


@kernel
def _log_density(theta: float, cost: int, likelihood: Likelihood) -> float:
    """The density of log θ given an order's cost, as in `Mallows.log_likelihood`."""
    factors, powers, unavoidable = likelihood
    phi, total = math.exp(-theta), math.log(theta) - theta * (1 + unavoidable + cost)
    ratio, j = 1.0, 1
    for i, factor in enumerate(factors):
        while j < factor:
            ratio, j = 1 + phi * ratio, j + 1
        total += powers[i] * math.log(ratio)
    return total


@kernel
def _redraw_theta(theta: float, cost: int, likelihood: Likelihood) -> float:
    """Metropolis steps of many sizes, since the posterior may be a millionth wide or flat."""
    density = _log_density(theta, cost, likelihood)
    for step in range(8):
        proposed = theta * math.exp(np.random.standard_normal() * 5.0**-step)
        other = _log_density(proposed, cost, likelihood)
        if math.log(1 - np.random.random()) < other - density:
            theta, density = proposed, other
    return theta
