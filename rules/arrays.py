"""Names for the array types used in annotations, and sorting by an array of doubles."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


def descending(values: Floats) -> list[int]:
    """Indexes from the highest value down. Values that only rounding separates keep their order.

    >>> descending(np.array([0.3, 0.1 + 0.2, 0.7]))
    [2, 0, 1]
    """
    order = np.argsort(-values, kind="stable")
    level = np.isclose(values[order][1:], values[order][:-1], rtol=1e-11, atol=1e-11)
    groups = np.concatenate([[0], np.cumsum(~level)])
    return order[np.lexsort((order, groups))].tolist()
