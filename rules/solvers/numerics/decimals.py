"""Arrays of decimals, for equations that are too delicate for doubles."""

from decimal import Decimal

import numpy as np

from rules.budget import Budget


def decimals(values: np.ndarray) -> np.ndarray:
    """An array of the same numbers, whose arithmetic has the current context's precision."""
    return np.frompyfunc(Decimal, 1, 1)(values.astype(object))


def solve(matrix: np.ndarray, target: np.ndarray, budget: Budget) -> np.ndarray:
    """The x with matrix @ x = target, in the arrays' own kind of number."""
    if matrix.dtype != object:
        return np.linalg.solve(matrix, target)
    table = np.column_stack([matrix, target])
    for k in range(len(table)):
        budget.check()
        pivot = k + int(np.abs(table[k:, k]).argmax())
        table[[k, pivot]] = table[[pivot, k]]
        table[k, k:] /= table[k, k]
        table[k + 1 :, k:] -= np.outer(table[k + 1 :, k], table[k, k:])
    x = table[:, -1]
    for k in reversed(range(len(table))):
        x[:k] -= table[:k, k] * x[k]
    return x
