"""Interpolation of functions of log θ that are costly to evaluate.

The functions are bounded and analytic in a strip about the real axis. Products of tanh play the
part that products of (x − node) play for polynomials, so the interpolant stays bounded far from
its nodes, and its error at x is proportional to `Interpolant.log_reach(x)`.
"""

import numpy as np

from rules.arrays import Floats

_SCALE = 0.45
"""Each node contributes the factor tanh(_SCALE × (x − node))."""


class Interpolant:
    """Several functions, known at the same nodes."""

    def __init__(self, functions: int) -> None:
        self.nodes: Floats = np.empty(0)
        self._newton: Floats = np.empty((functions, 0))

    def add(self, node: float, values: Floats) -> None:
        """Take the functions' values at one more node."""
        at = np.array([node])
        missed = values - self(at)[:, 0]
        self.nodes = np.append(self.nodes, node)
        self._newton = np.column_stack([self._newton, missed / self._basis(at)[-1, 0]])

    def __call__(self, points: Floats) -> Floats:
        """A row of values for each function."""
        return self._newton @ self._basis(points)

    def log_reach(self, points: Floats) -> Floats:
        """The log of the interpolation error at each point, up to a constant."""
        factors = np.abs(np.tanh(_SCALE * (points - self.nodes[:, None])))
        return np.log(np.maximum(factors, 1e-300)).sum(axis=0)

    def _basis(self, points: Floats) -> Floats:
        """Row k vanishes at the first k nodes, and row 0 is constant."""
        factors = np.tanh(_SCALE * (points - self.nodes[:, None]))
        basis = np.ones_like(factors)
        basis[1:] = np.cumprod(factors[:-1], axis=0)
        return basis
