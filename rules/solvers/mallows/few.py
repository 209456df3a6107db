"""The recursion over subsets at many values of φ at once, for a few candidates."""

import numpy as np

from rules.arrays import Floats, Ints
from rules.budget import Budget
from rules.solvers.mallows.subsets import members_of
from rules.solvers.numerics.quadrature import log_sum


def log_weights(margins: Ints, seats: int, thetas: Floats, budget: Budget) -> Floats:
    """A column for each θ, of what `Subsets.log_weights` gives, or `TopSets` for several seats."""
    budget.check()
    m = len(margins)
    sets = np.arange(1 << m)
    members, sizes = members_of(sets, m), np.bitwise_count(sets)
    entries = members @ np.maximum(margins, 0)  # [S, c]: the cost of putting c above all of S.
    logs = np.zeros((len(sets), len(thetas)))
    for size in range(2, max(seats, m - seats) + 1):
        layer = sets[sizes == size]
        firsts = np.nonzero(members[layer])[1].reshape(-1, size).T
        logs[layer] = log_sum(logs[layer ^ 1 << firsts] - entries[layer, firsts, None] * thetas, 0)
    tops = sets[sizes == seats]
    rests = len(sets) - 1 - tops
    crossing = (entries[rests] * members[tops]).sum(axis=1)
    weights = logs[tops] + logs[rests] - np.outer(crossing, thetas)
    if seats == 1:
        return weights
    events = np.hstack([members[tops], members[rests]])
    return np.array([log_sum(weights[event], 0) for event in events.T])
