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

_TABLE = 65_536
"""The most powers of φ that are computed in advance."""

Orders = NDArray[np.uint16]
"""Unsigned, so that a look-up by candidate needs no test for a negative index."""

Record = tuple[Orders, Floats]
"""Room for a chain's order and θ after each sweep."""
UNRECORDED: Record = np.empty((0, 0), np.uint16), np.empty(0)

Likelihood = tuple[Ints, Floats, float]
"""The `factors`, `powers` and `unavoidable` of a Mallows model."""

Passes = tuple[int, int, int]
"""A sweep reinserts everyone in the `upper` places, and then those in the `head` so many `times`.

Every fourth sweep takes all the places for the upper ones.
"""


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
    passes: Passes,
    record: Record,
) -> Floats:
    """Run one chain in place. Gives sums over the sweeps of P(c on top) for each c, then of φ.

    Row 0 is the chain itself. Any further rows are ever hotter copies, which it swaps with.
    `top_cycle` is the size of the top cycle, within which slates may take turns to lead.
    """
    np.random.seed(seed)
    rungs, m = orders.shape
    upper, head, times = passes
    sums, unused = np.zeros(m + 1), np.zeros(m)
    table = np.empty(min(_TABLE, 4 * m * m))
    scratch = np.empty(m, np.uint16), np.empty(m, np.int64), np.empty(m)
    for sweep in range(sweeps):
        for rung in range(rungs):
            order, theta = orders[rung], thetas[rung]
            powers = _powers(table, theta)
            length = min(m, int(3 * (m / 2) ** np.random.random()))
            start = 0 if np.random.random() < 0.7 else np.random.randint(m - length + 1)
            costs[rung] += _rotate(margins, order[start : start + length], theta)
            if top_cycle <= 40 or sweep % 4 == 0:
                costs[rung] += _rotate(margins, order[:top_cycle], theta)
            for step in range(1 if rung or not times else 2):
                top = order[: head if step else upper if sweep % 4 else m]
                firsts, repeats = unused if rung else sums, times if step else 1
                costs[rung] += _reinsert_all(
                    margins, top, repeats, theta, powers, seats, firsts, scratch
                )
        if learned:
            thetas[0] = _redraw_theta(thetas[0], costs[0], likelihood)
        sums[m] += math.exp(-thetas[0])
        for rung in range((seed + sweep) % 2, rungs - 1, 2):
            gain = (thetas[rung] - thetas[rung + 1]) * (costs[rung] - costs[rung + 1])
            if math.log(1 - np.random.random()) < gain:
                costs[rung], costs[rung + 1] = costs[rung + 1], costs[rung]
                for i in range(m):
                    orders[rung, i], orders[rung + 1, i] = orders[rung + 1, i], orders[rung, i]
        if sweep < len(record[1]):
            record[1][sweep] = thetas[0]
            for i in range(m):
                record[0][sweep, i] = orders[0, i]
    for c in range(m):
        sums[c] /= 1 + times
    return sums


@kernel
def _powers(table: Floats, theta: float) -> Floats:
    """φ⁰, φ¹, … as far as the cutoff or the end of the table."""
    size, filled = int(min(len(table), _CUTOFF / theta + 2)), 1
    table[0] = 1
    while filled < size:
        factor, more = math.exp(-theta * filled), table[filled : min(size, 2 * filled)]
        for i in range(len(more)):
            more[i] = table[i] * factor
        filled *= 2
    return table[:size]


@kernel
def _reinsert_all(
    margins: Ints,
    order: Orders,
    times: int,
    theta: float,
    powers: Floats,
    seats: int,
    firsts: Floats,
    scratch: tuple[Orders, Ints, Floats],
) -> int:
    """Reinsert each candidate in turn, and add up their chance of a seat. Gives the cost added.

    Unsigned indexes spare the inner loops a test for negative ones.
    """
    movers, extra, totals = scratch
    size, last, change = len(order), len(powers) - 1, 0
    reach = int(min(_CUTOFF / theta, 1e18))
    _sort_into(movers, order)  # Which candidate moves must not depend on the order.
    for turn in range(times * size):
        mover = movers[turn % size]
        # extra[place] is the cost of landing there, less that of landing first.
        extra[0] = 0
        start, least, running = 0, 0, 0
        while order[np.uint64(start)] != mover:
            running += margins[mover, order[np.uint64(start)]]
            start += 1
            extra[np.uint64(start)] = running
            least = min(least, running)
        for place in range(start + 1, size):
            running += margins[mover, order[np.uint64(place)]]
            extra[np.uint64(place)] = running
            least = min(least, running)
        total = 0.0
        for place in range(size):
            excess = extra[place] - least
            if excess <= last:
                total += powers[np.uint64(excess)]
            elif excess <= reach:
                total += math.exp(-theta * excess)
            totals[place] = total
        if seats > 1 or -least <= reach:
            firsts[mover] += totals[seats - 1] / total
        else:
            firsts[mover] += math.exp(theta * least) / total
        drawn, target = np.random.random() * total, start
        while target < size - 1 and totals[np.uint64(target)] <= drawn:
            order[np.uint64(target)] = order[np.uint64(target + 1)]
            target += 1
        while target and totals[np.uint64(target - 1)] > drawn:
            order[np.uint64(target)] = order[np.uint64(target - 1)]
            target -= 1
        order[target] = mover
        change += extra[target] - extra[start]
    return change


@kernel
def _sort_into(room: Orders, candidates: Orders) -> None:
    """Put the candidates at the start of `room`, which has a place for everyone, by number."""
    for c in range(len(room)):
        room[c] = 0
    for c in candidates:
        room[c] = 1
    found = 0
    for c in range(len(room)):
        is_there, room[found] = room[c], c
        found += is_there


@kernel
def _rotate(margins: Ints, order: Orders, theta: float) -> int:
    """Rotate a stretch of an order by the exact conditional law. Gives the cost added."""
    stretch, end = order.copy(), len(order)
    extra = np.zeros(end, np.int64)
    for i in range(end - 1):
        mover, running = stretch[i], extra[i]
        for j in range(end):
            running += margins[mover, stretch[j]]
        extra[i + 1] = running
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
