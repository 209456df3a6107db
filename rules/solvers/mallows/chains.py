"""Markov chains on orders whose stationary law is the Mallows posterior.

The basic move takes a candidate out and puts them back by their exact conditional law. That law
also gives their probability of landing on top, and averaging it has far less variance than counting
who is there. Rotating a stretch carries whole slates past one another. Each kernel call is seeded,
so the threads that run the chains cannot change the result.
"""

import math

import numpy as np
from numpy.typing import NDArray

from rules.arrays import Floats, Ints
from rules.kernels import kernel

_CUTOFF = 36.0
"""Places whose weight is below e^−36 of the best are left out."""

_TABLE = 8192
"""The most powers of φ that are computed in advance."""

Orders = NDArray[np.uint16]
"""Unsigned, so that a look-up by candidate needs no test for a negative index."""

Likelihood = tuple[Ints, Floats, float]
"""The `factors`, `powers` and `unavoidable` of a Mallows model."""


@kernel
def advance(
    margins: Ints,
    top_cycle: int,
    orders: Orders,
    costs: Ints,
    thetas: Floats,
    likelihood: Likelihood,
    learned: bool,
    sweeps: int,
    seed: int,
    seats: int,
) -> Floats:
    """Run one chain in place. Gives sums over the sweeps of P(c on top) for each c, then of φ.

    Row 0 is the chain itself. Any further rows are ever hotter copies, which it swaps with.
    `top_cycle` is the size of the top cycle, within which slates may take turns to lead.
    """
    np.random.seed(seed)
    rungs, m = orders.shape
    sums, unused = np.zeros(m + 1), np.zeros(m)
    scratch = np.empty(m, np.int64), np.empty(m), np.empty(min(_TABLE, m * m // 4 + 1))
    for sweep in range(sweeps):
        for rung in range(rungs):
            firsts = np.zeros(m) if rung == 0 else unused
            _fill_table(scratch[2], thetas[rung])
            order, theta = orders[rung], thetas[rung]
            length = min(m, int(3 * (m / 2) ** np.random.random()))
            start = 0 if np.random.random() < 0.7 else np.random.randint(m - length + 1)
            costs[rung] += _rotate(margins, order[start : start + length], theta)
            if top_cycle <= 40 or sweep % 4 == 0:
                costs[rung] += _rotate(margins, order[:top_cycle], theta)
            costs[rung] += _reinsert_all(margins, order, theta, seats, firsts, scratch)
            if rung == 0:
                # Only the top places matter, and working on them alone is cheap.
                passes, size = 1, m // 3
                while size >= 9 + seats:
                    for _ in range(3 * passes):
                        costs[0] += _reinsert_all(
                            margins, order[:size], theta, seats, firsts, scratch
                        )
                    passes, size = 4 * passes, size // 3
                for c in range(m):
                    sums[c] += firsts[c] / passes  # 1 + 3 + 12 + … passes were made in all.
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
    margins: Ints,
    order: Orders,
    theta: float,
    seats: int,
    firsts: Floats,
    scratch: tuple[Ints, Floats, Floats],
) -> int:
    """Reinsert each candidate in turn, and add up their chance of a seat. Gives the cost added."""
    extra, totals, table = scratch
    size, reach, change = len(order), int(min(_CUTOFF / theta, 1e18)), 0
    tabled = min(reach + 1, len(table))
    # By name, not by place: which candidate moves must not depend on the order.
    for mover in np.sort(order):
        # extra[place] is the cost of landing there, less that of landing first.
        start = least = running = extra[0] = 0
        while order[start] != mover:
            running += margins[mover, order[start]]
            start += 1
            extra[start], least = running, min(least, running)
        for place in range(start + 1, size):
            running += margins[mover, order[place]]
            extra[place], least = running, min(least, running)
        total = 0.0
        for place in range(size):
            excess = extra[place] - least
            if excess < tabled:
                total += table[np.uint64(excess)]
            elif excess <= reach:
                total += math.exp(-theta * excess)
            totals[place] = total
        if seats > 1:
            firsts[mover] += totals[seats - 1] / total
        else:
            firsts[mover] += (table[-least] if -least < tabled else math.exp(theta * least)) / total
        drawn, target = np.random.random() * total, start
        while totals[target] <= drawn and target < size - 1:
            target += 1
        while target and totals[target - 1] > drawn:
            target -= 1
        for place in range(start, target):
            order[place] = order[place + 1]
        for place in range(start, target, -1):
            order[place] = order[place - 1]
        order[target] = mover
        change += extra[target] - extra[start]
    return change


@kernel
def _rotate(margins: Ints, order: Orders, theta: float) -> int:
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
