"""Integrals over φ of functions that are known by their logarithms.

The variable is θ = −log φ. With many ballots the integrands are peaks a thousandth wide, each
candidate's in a different place, and their heights differ by thousands of orders of magnitude.
Their logarithms are smooth in log θ, though. So panels in log θ are halved wherever some integrand
is both steep and near its own top, and every integral keeps its relative precision.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rules.arrays import Floats
from rules.budget import Budget

LogIntegrands = Callable[[Floats], tuple[Floats, Floats]]
"""Given values of θ, the log of a factor that all share, and a row of logs for each integrand."""

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(16)
_FIRST_EDGES = np.array([-55.0, -45, -37, -31, -25, -21, -17, *range(-13, 6, 2)])
"""The edges of the first panels, in log θ."""
_NEGLIGIBLE = 36
"""A panel below e^−36 of an integrand's peak is lost in a double's rounding."""
_STEEP = 10
"""A panel at an integrand's peak is halved if the logarithm varies by more than this across it."""
_PANELS_AT_ONCE = 32
_INTEGRALS_AT_ONCE = 256
"""Thousands of integrals can need thousands of panels. So no table of all by all is copied."""


@dataclass(frozen=True)
class Integrals:
    """log ∫ f dφ is `shift + logs[i]`. The shift is apart so that ratios keep their digits."""

    logs: Floats
    shift: float
    thetas: Floats
    """The nodes that mattered to some integral."""
    widths: Floats
    """Each node's weight in log θ."""


def log_sum(logs: Floats, axis: int = -1) -> Floats:
    """log Σ exp along an axis."""
    top = logs.max(axis=axis, keepdims=True)
    terms = np.maximum(logs - top, -700.0)  # Far below rounding, and exp is slow to underflow.
    return np.log(np.exp(terms, out=terms).sum(axis=axis)) + top.squeeze(axis)


def integrate(integrands: LogIntegrands, budget: Budget) -> Integrals:
    """Integrate each function over φ in (0, 1), to about 12 digits."""
    panels = np.column_stack([_FIRST_EDGES[:-1], _FIRST_EDGES[1:]])
    shifts, sums, nodes, widths = [], [], [], []
    best: Floats | float = -np.inf
    while len(panels):
        batches = np.array_split(panels, -(-len(panels) // _PANELS_AT_ONCE))
        measured = [_measure(integrands, batch, budget) for batch in batches]
        best = np.maximum(best, np.max([top.max(axis=0) for *_, top, _ in measured], axis=0))
        steep = []
        for batch in batches:
            thetas, shift, total, top, span = measured.pop(0)
            # A peak between two nodes stands above them by less than a tenth of the panel's span.
            depth = np.maximum(best - top - span / 10, 0)
            matters = depth < _NEGLIGIBLE
            split = (matters & (span > _STEEP + depth * 0.7)).any(axis=1)
            split &= batch[:, 1] - batch[:, 0] > 1e-9
            keep = matters.any(axis=1) & ~split
            shifts.append(shift[keep])
            sums.append(total[keep])
            nodes.append(thetas[keep].ravel())
            widths.append((np.diff(batch[keep]) / 2 * _WEIGHTS).ravel())
            steep.append(batch[split])
        left, right = np.concatenate(steep).T
        middle = (left + right) / 2
        panels = np.column_stack([np.append(left, middle), np.append(middle, right)])
    shift = np.concatenate(shifts)
    scales, logs = (shift - shift.max())[:, None], np.empty(sums[0].shape[1])
    for start in range(0, len(logs), _INTEGRALS_AT_ONCE):
        some = slice(start, start + _INTEGRALS_AT_ONCE)
        logs[some] = log_sum(np.concatenate([part[:, some] for part in sums]) + scales, axis=0)
    return Integrals(logs, float(shift.max()), np.concatenate(nodes), np.concatenate(widths))


def _measure(integrands: LogIntegrands, panels: Floats, budget: Budget) -> tuple[Floats, ...]:
    """Per panel: its nodes, a shift, and each integrand's log integral, top and span."""
    budget.check()
    half = (panels[:, 1:] - panels[:, :1]) / 2
    log_thetas = panels[:, :1] + half * (1 + _NODES)
    thetas = np.exp(log_thetas)
    common, own = integrands(thetas.ravel())
    common = common.reshape(thetas.shape) + log_thetas - thetas  # dφ = θ e^−θ d(log θ)
    shift = common.max(axis=1, keepdims=True)
    logs = own.reshape(-1, *thetas.shape) + (common - shift)
    top = logs.max(axis=2).T
    total = log_sum(logs + np.log(half * _WEIGHTS)).T
    return thetas, shift[:, 0], total, top + shift, top - logs.min(axis=2).T
