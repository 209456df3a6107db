"""The difference between two candidates' weights, as a polynomial in φ with exact coefficients.

Whatever the two have in common cancels in integers, so the sign of what is left can be read even
where their probabilities agree to thousands of digits. Only the low powers are expanded.
"""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from rules.arrays import Floats, Ints
from rules.budget import Budget, OutOfTime

Polynomial = dict[int, int]
"""The coefficient of each power of φ."""

_MAX_TERMS = 4_000_000
"""Keeps an expansion to a few hundred megabytes."""


@dataclass(frozen=True)
class Gap:
    """The true difference lies within ± `tail` of `terms`, at every φ in (0, 1)."""

    terms: Polynomial
    tail: Polynomial


def order_gap(
    margins: Ints, least: Floats, seats: int, a: int, b: int, limit: int, budget: Budget
) -> Gap:
    """Σ φ^cost over orders with a in the top `seats`, less the same for b, up to the power `limit`.

    `least[S]` is the least cost of ordering the set S.
    """
    against = np.maximum(margins, 0)
    m = len(margins)
    layer = {(1 << m) - 1: {0: 1}}
    tail: Counter[int] = Counter()
    for unplaced in range(m - 1, -1, -1):
        following: dict[int, Counter[int]] = defaultdict(Counter)
        completions, held = math.factorial(unplaced), 0
        for left, terms in layer.items():
            budget.check()
            members = [c for c in range(m) if left >> c & 1]
            steps = against[members].sum(axis=0).tolist()
            for c in members:
                rest = left ^ 1 << c
                sign = (rest >> b & 1) - (rest >> a & 1) if m - unplaced == seats else 1
                if not sign:
                    continue
                ahead = steps[c] + int(least[rest])
                for power, coefficient in terms.items():
                    if power + ahead > limit:
                        tail[power + ahead] += abs(coefficient) * completions
                    else:
                        following[rest][power + steps[c]] += sign * coefficient
                        held += 1
            if held + len(tail) > _MAX_TERMS:
                raise OutOfTime
        layer = {
            rest: kept
            for rest, terms in budget.paced(following.items())
            if (kept := _nonzero(terms))
        }
    return Gap(layer.get(0, {}), dict(tail))


def product_gap(
    first: tuple[int, list[int]], second: tuple[int, list[int]], limit: int, budget: Budget
) -> Gap:
    """The difference of two products φ^g × ∏ (1 + φ^k), each given as (g, [k, ...])."""
    total: Counter[int] = Counter()
    tail: Counter[int] = Counter()
    for (lowest, powers), sign in ((first, 1), (second, -1)):
        terms = Counter({lowest: sign})
        for done, k in enumerate(powers, 1):
            budget.check()
            for power, coefficient in budget.paced(terms.copy().items()):
                if power + k > limit:
                    tail[power + k] += abs(coefficient) << len(powers) - done
                else:
                    terms[power + k] += coefficient
            if len(terms) + len(tail) > _MAX_TERMS:
                raise OutOfTime
        total.update(terms)
    return Gap(_nonzero(total), dict(tail))


def _nonzero(terms: Counter[int]) -> Polynomial:
    return {power: coefficient for power, coefficient in terms.items() if coefficient}
