"""Names for the array types used in annotations, and sorting and hashing arrays."""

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


def scrambled(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """A hash of each 64-bit number."""
    values = (values ^ values >> np.uint64(31)) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(1)
    return values ^ values >> np.uint64(29)
