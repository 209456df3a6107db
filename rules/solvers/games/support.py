"""Who has weight in some optimal strategy of a symmetric zero-sum game.

The payoffs A are skew-symmetric, and p ≥ 0 is optimal if Ap ≤ 0. Some optimal p has, for each x,
either p(x) > 0 or (Ap)(x) < 0 (Tucker, 1956), and no optimal strategy plays an x of the second
kind. An interior-point method tends to such a p. Its guess is then proved in whole numbers.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Context, localcontext
from itertools import count

import numpy as np

from rules.arrays import Ints
from rules.budget import Budget
from rules.solvers.numerics import rational
from rules.solvers.numerics.decimals import decimals, solve
from rules.solvers.numerics.products import times

_DOUBLE_DIGITS = 16


@dataclass(frozen=True)
class Support:
    """The `members`, whole `weights` for them that are optimal, and a `basis` of their rows."""

    members: list[int]
    weights: list[int]
    basis: list[int]


def largest_support(payoffs: Ints, budget: Budget) -> Support:
    """Try in doubles, then with twice as many digits each time, until a guess is proved."""
    for attempt in count():
        digits = _DOUBLE_DIGITS << attempt
        prime = rational.PRIMES[attempt % len(rational.PRIMES)]
        with localcontext(Context(prec=digits)), suppress(np.linalg.LinAlgError):
            numbers = decimals(payoffs) if attempt else payoffs.astype(float)
            for members, hint in _guesses(numbers, digits, budget):
                if support := _proved(payoffs, members, hint, prime, budget):
                    return support
    raise AssertionError


def _guesses(
    payoffs: np.ndarray, digits: int, budget: Budget
) -> Iterator[tuple[list[int], list[int]]]:
    """Follow x·s = μ towards 0, while s tends to −Ax. Guess at a few points near the end."""
    one = payoffs[0, 0] + 1
    payoffs = payoffs / max(one, np.abs(payoffs).max())
    x = s = np.full(len(payoffs), one)
    marks = [digits - 1, digits * 3 // 4, digits * 5 // 8]
    for _ in range(10 * digits):
        budget.check()
        gap, shortfall = x @ s / len(x), (s + payoffs @ x) * 4 / 5
        dx = solve(np.diag(s / x) - payoffs, gap / 5 / x - s + shortfall, budget)
        ds = gap / 5 / x - s - s / x * dx
        step = one / max(one, (-dx / x).max() * 5 / 4, (-ds / s).max() * 5 / 4)
        x, s = x + step * dx, s + step * ds
        if gap * 10 ** marks[-1] < 1:
            # The smallest come last, where the proof keeps them as they are.
            members = [c for c in np.argsort(-x).tolist() if dx[c] / x[c] > ds[c] / s[c]]
            yield members, [1 + int(x[c] * 10**digits) for c in members]
            marks.pop()
            if not marks:
                return


def _proved(
    payoffs: Ints, members: list[int], hint: list[int], prime: int, budget: Budget
) -> Support | None:
    found = members and rational.null_vector(payoffs[np.ix_(members, members)], hint, prime, budget)
    if not found:
        return None
    weights, basis = found
    outsiders = np.delete(payoffs, members, axis=0)[:, members]
    if min(weights) <= 0 or (times(outsiders, np.array(weights, object), budget) >= 0).any():
        return None
    return Support(members, weights, [members[row] for row in basis])
