"""The kernels of the urns. chances[x, y] is the probability that x wins a comparison with y."""

import numpy as np

from rules.arrays import Floats, Ints
from rules.kernels import kernel

MAX_BALLS = 10**15
"""A colour stops growing here, so that counts stay exact in doubles and in JSON."""


@kernel
def stationary_weights(chances: Floats, p: Floats, flows: Floats, law: Floats) -> None:
    """Fill `law` in proportion to p[∞], where everyone is recurrent. `flows` is working space.

    States are removed one at a time with no subtraction, so the least weight is as accurate as the
    greatest. Grassmann, Taksar and Heyman (1985).
    """
    size = len(p)
    for x in range(size):
        for y in range(size):
            flows[x, y] = p[y] * chances[y, x]
    for k in range(size - 1, 0, -1):
        leaving = 0.0
        for y in range(k):
            leaving += flows[k, y]
        for x in range(k):
            flows[x, k] = through = flows[x, k] / leaving
            for y in range(k):
                flows[x, y] += through * flows[k, y]
    law[0] = 1
    for k in range(1, size):
        arriving = 0.0
        for x in range(k):
            arriving += law[x] * flows[x, k]
        law[k] = arriving


@kernel
def run_drawing(
    chances: Floats, balls: Ints, draws: int, stops: Ints, rng: np.random.Generator
) -> Ints:
    """The balls of the two-draw or three-draw urn after each number of steps in `stops`."""
    size = len(balls)
    history = np.zeros((len(stops), size), np.int64)
    # Running totals, so that neither drawing nor adding a ball needs a branch.
    totals = np.cumsum(balls)
    step, start = 0, totals[-1]
    for row, stop in enumerate(stops):
        while step < stop:
            holder = 0
            for draw in range(draws):
                point = rng.random() * (start + step)
                ball = int(point)
                drawn = 0
                for colour in range(size - 1):
                    drawn += totals[colour] <= ball
                # What is left of the random number after choosing a ball decides the comparison.
                chance = chances[drawn, holder] if draw else 1.0
                holder += (point - ball < chance) * (drawn - holder)
            for colour in range(size):
                totals[colour] += colour >= holder
            step += 1
        for colour in range(size):
            history[row, colour] = totals[colour] - (totals[colour - 1] if colour else 0)
    return history


@kernel
def run_fast(chances: Floats, balls: Ints, stops: Ints, rng: np.random.Generator) -> Ints:
    """The same for the fast urn, among candidates who are all recurrent."""
    size = len(balls)
    history = np.zeros((len(stops), size), np.int64)
    counts, flows, law = balls.astype(np.float64), np.zeros((size, size)), np.zeros(size)
    step = 0
    for row, stop in enumerate(stops):
        while step < stop:
            stationary_weights(chances, counts, flows, law)
            counts[_pick(law, -1, rng)] += 1
            step += 1
        for colour in range(size):
            history[row, colour] = counts[colour]
    return history


@kernel
def draw_rivals(balls: Ints, drawn: Ints, rng: np.random.Generator) -> None:
    """Play the steps whose draws are all alike, and fill `drawn` with the first that are not.

    Such steps come to outnumber the rest without bound, so the leader's are skipped in one go.
    While only the leader gains, the wait for another colour at each draw is geometric with a Beta
    parameter, as in Pólya's urn.
    """
    waits = np.zeros(len(drawn))
    while True:
        leader = int(balls.argmax())
        others = balls.sum() - balls[leader]
        for draw in range(len(drawn)):
            chance = rng.beta(float(others), float(balls[leader]))
            waits[draw] = np.floor(rng.standard_exponential() / -np.log1p(-chance))
        wait = waits.min()
        balls[leader] = min(balls[leader] + wait, MAX_BALLS)
        for draw in range(len(drawn)):
            drawn[draw] = _pick(balls, leader, rng) if waits[draw] == wait else leader
        if drawn.min() < drawn.max():
            return
        balls[drawn[0]] += 1


@kernel
def poll(
    chances: Floats, balls: Ints, draws: int, stops: Ints, rng: np.random.Generator
) -> tuple[Ints, Ints]:
    """The balls, and the wins of each over each, after each number of comparisons in `stops`."""
    size = len(balls)
    history = np.zeros((len(stops), size), np.int64)
    wins = np.zeros((len(stops), size, size), np.int64)
    drawn = np.zeros(draws, np.int64)
    row = asked = 0
    while row < len(stops):
        draw_rivals(balls, drawn, rng)
        holder = drawn[0]
        for rival in drawn[1:]:
            if rival != holder and row < len(stops):
                if rng.random() < chances[rival, holder]:
                    holder, rival = rival, holder
                wins[row, holder, rival] += 1
                asked += 1
                if asked == stops[row]:
                    for colour in range(size):
                        history[row, colour] = balls[colour]
                    row += 1
        balls[holder] += 1
    return history, wins


@kernel
def _pick(weights: Floats | Ints, barred: int, rng: np.random.Generator) -> int:
    """An index other than `barred`, in proportion to its weight."""
    total = 0.0
    for index in range(len(weights)):
        total += weights[index] * (index != barred)
    point, reached, passed = rng.random() * total, 0.0, 0
    for index in range(len(weights) - 1):
        reached += weights[index] * (index != barred)
        passed += reached <= point
    return passed
