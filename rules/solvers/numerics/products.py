"""Products of arrays that hold Python's own numbers, where one can take seconds."""

import numpy as np

from rules.budget import Budget

_ROWS = 32
"""Rows between checks of the budget."""


def times(matrix: np.ndarray, vector: np.ndarray, budget: Budget) -> np.ndarray:
    """matrix @ vector, in whole numbers of any size or in decimals."""
    parts = [matrix[:_ROWS].astype(object) @ vector]
    for start in range(_ROWS, len(matrix), _ROWS):
        budget.check()
        parts.append(matrix[start : start + _ROWS].astype(object) @ vector)
    return np.concatenate(parts)
