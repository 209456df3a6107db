"""The structure of the weighted majority graph."""

import numpy as np

from rules.arrays import Ints
from rules.budget import Budget

_GLANCE = 32
"""The columns on which `dominance` first compares two candidates."""


def condorcet_winner(margins: Ints) -> int | None:
    """The candidate who beats every other head to head, if there is one."""
    beats_all = np.flatnonzero((margins > 0).sum(axis=1) == len(margins) - 1)
    return int(beats_all[0]) if len(beats_all) else None


def tiers(margins: Ints) -> list[list[int]]:
    """The strong components of w ≥ 0, best first: everyone beats everyone in a later tier.

    The first tier is the top cycle.
    """
    scores = (margins > 0).sum(axis=1) - (margins > 0).sum(axis=0)
    order, above = np.argsort(-scores, kind="stable"), np.arange(1, len(scores))
    # Pairs within the top k cancel, so its scores add up to k(m − k) only if it wins the rest.
    ends = above[scores[order].cumsum()[:-1] == above * (len(scores) - above)]
    return [sorted(tier.tolist()) for tier in np.split(order, ends)]


def shortest_cycle(margins: Ints, start: int) -> list[int] | None:
    """A shortest cycle of strict majorities through `start`: each member beats the next."""
    came_from = np.full(len(margins), -1)
    frontier = np.array([start])
    while len(frontier) and came_from[start] < 0:
        steps = margins[frontier]
        reached = np.flatnonzero((steps.max(axis=0) > 0) & (came_from < 0))
        came_from[reached] = frontier[steps.argmax(axis=0)[reached]]
        frontier = reached
    if came_from[start] < 0:
        return None
    backwards = [int(came_from[start])]
    while backwards[-1] != start:
        backwards.append(int(came_from[backwards[-1]]))
    return backwards[::-1]


def on_cycles(margins: Ints) -> list[int]:
    """The candidates who lie on some cycle of strict majorities."""
    reach = (margins > 0).astype(np.float32)
    for _ in range(len(margins).bit_length()):
        reach, before = np.minimum(reach + reach @ reach, 1), reach
        if (reach == before).all():
            break
    return np.flatnonzero(reach.diagonal()).tolist()


def dominance(margins: Ints, among: list[int], budget: Budget | None = None) -> np.ndarray:
    """[a, b] says that a's margin is at least b's against everyone, and better against someone.

    Then a is more probably best, or among the best, in both models and at every φ. Out of time,
    some such pairs are missed.
    """
    rows = margins[among].astype(np.int32)  # Half the memory to read.
    totals = rows.sum(axis=1)
    dominates = np.zeros((len(among), len(among)), bool)
    for b, (row, total) in enumerate(zip(rows, totals, strict=True)):
        if budget and not budget.remaining:
            break
        # A few columns are enough to rule most rivals out.
        rivals = np.flatnonzero((totals > total) & (rows[:, :_GLANCE] >= row[:_GLANCE]).all(axis=1))
        dominates[rivals, b] = (rows[rivals] >= row).all(axis=1)
    return dominates
