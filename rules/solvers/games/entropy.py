"""The distribution of greatest entropy in a cone.

Under Mp ≤ 0 it is in proportion to q = exp(−Mᵀλ), where the multipliers λ ≥ 0 minimise Σ q.
Newton's method minimises over a working set of rows. The most violated row then joins, and a row
leaves when its multiplier reaches 0. Residuals have many digits, so that the answer is right to a
double's last.
"""

from decimal import Context, Decimal, localcontext

import numpy as np

from rules.arrays import Floats, Ints
from rules.budget import Budget
from rules.solvers.numerics.decimals import decimals, solve
from rules.solvers.numerics.products import times

_DIGITS = 80
"""The precision of the decimal arithmetic."""
_CONVERGED = Decimal("1e-56")
"""Newton's method stops when a step would gain less than this."""
_VIOLATED = Decimal("1e-20")
"""A row that is violated by this much joins the working set."""
_RIDGE = Decimal("1e-60")
"""Added to the Hessian's diagonal, so that it is never singular."""
_WELL_CONDITIONED = 1e-12
"""The least ratio of the Hessian's smallest eigenvalue to its largest at which doubles will do."""


def greatest_entropy(rows: Ints, equalities: list[int], budget: Budget) -> Floats:
    """The p with rows @ p ≤ 0. `equalities` are independent rows that any such p meets with 0."""
    with localcontext(Context(prec=_DIGITS, traps=[])):
        scaled, rough = np.empty(rows.shape, object), np.empty(rows.shape)
        for at, row in enumerate(rows):
            budget.check()
            rough[at] = scaled[at] = decimals(row) / max(int(np.abs(row).max()), 1)
        working, multipliers = list(equalities), decimals(np.zeros(len(rows)))
        logs = decimals(np.zeros(rows.shape[1]))
        while True:
            budget.check()
            q = np.exp(logs)
            gradient = times(scaled[working], q, budget)
            direction = _newton(scaled[working], rough[working], q, gradient, budget)
            if (gain := gradient @ direction) < _CONVERGED:
                violations = times(scaled, q, budget)
                violations[working] = 0
                if violations.max() < _VIOLATED:
                    return (q / q.sum()).astype(float)
                working.append(int(violations.argmax()))
                continue
            bounded = list(zip(working, direction, strict=True))[len(equalities) :]
            room = {row: multipliers[row] / -change for row, change in bounded if change < 0}
            step = min([Decimal(1), *room.values()])
            slopes = times(scaled[working].T, -direction, budget)
            # A step that raises no logarithm by more than 1 is sure to lower Σ q.
            while step * slopes.max() > 1 and (
                np.exp(logs + step * slopes).sum() > q.sum() - step * gain / 4
            ):
                step /= 2
            logs += step * slopes
            multipliers[working] += step * direction
            working = [row for row in working if room.get(row) != step]


def _newton(
    rows: np.ndarray, rough: Floats, q: np.ndarray, gradient: np.ndarray, budget: Budget
) -> np.ndarray:
    """Newton's direction, by a Hessian in doubles where that is good enough."""
    if not len(rows):
        return gradient
    hessian = rough * q.astype(float) @ rough.T
    values = np.linalg.eigvalsh(hessian)
    if values[0] > _WELL_CONDITIONED * values[-1]:
        return decimals(np.linalg.solve(hessian, gradient.astype(float)))
    lines = []
    for row in rows:
        budget.check()
        lines.append(times(rows, row * q, budget))
    return solve(np.array(lines) + np.diag([_RIDGE] * len(rows)), gradient, budget)
