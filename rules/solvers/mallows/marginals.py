"""The probability of every place and pair, read from the table of the recursion over subsets."""

import numpy as np

from rules.arrays import Floats, Ints
from rules.budget import Budget
from rules.solvers.mallows.subsets import Subsets, members_of


class Places(Subsets):
    """Takes m·2^m numbers of memory, and m²·2^m steps for each φ."""

    def __init__(self, margins: Ints, budget: Budget) -> None:
        super().__init__(margins, budget)
        m = len(margins)
        sets = np.arange(1 << m)
        self._members = members_of(sets, m).astype(float)
        self._sizes = np.eye(m + 1)[np.bitwise_count(sets), :m]
        self._below = (len(sets) - 1 - sets)[:, None] ^ 1 << np.arange(m)
        # The cost of putting a set on top, and c next. No member of the set can come next.
        entries = (1 - self._members) @ self._against
        crossing = (entries * self._members).sum(axis=1, keepdims=True)
        self._costs = np.where(self._members, np.inf, crossing + entries)

    def tables(self, theta: float) -> Floats:
        """P(c is in place r), and P(a is above b), at φ = e^−θ."""
        logs = self.log_table(theta)
        follows = np.exp(logs[:, None] + logs[self._below] - theta * self._costs - logs[-1])
        follows /= follows.sum(axis=0)  # Takes out the rounding of logs that are very large.
        return np.array([follows.T @ self._sizes, self._members.T @ follows])
