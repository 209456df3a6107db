"""Settling leaders that doubles cannot tell apart. A tie is reported only where it is exact."""

import math
import random
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from rules.arrays import Floats, Ints
from rules.ballots import majority
from rules.bayes.posterior import Algebra, Contrast, Posterior, Shortlist
from rules.budget import Budget, OutOfTime
from rules.solvers.mallows import symmetry
from rules.solvers.mallows.gaps import Gap, Polynomial
from rules.solvers.mallows.subsets import PRIMES
from rules.solvers.numerics.quadrature import integrate, log_sum


def most_probable(
    posterior: Posterior, margins: Ints, phi: float | None, budget: Budget
) -> tuple[Shortlist, bool]:
    """The shortlist as far as it can be decided, and whether any contenders left tie exactly.

    The tests go from cheap to costly: the margins alone, then equality modulo large primes, then
    the sign of the exact difference.
    """
    # Even out of time, a moment is worth spending on the margins.
    shortlist, settled = by_structure(margins, posterior.shortlist, budget.extended(0.3))
    if settled or posterior.algebra is None:
        return shortlist, settled
    budget.report("separating")
    try:
        groups = _tied_groups(posterior.algebra, shortlist.contenders, phi)
        while shortlist.contenders:
            best, undecided = _best_group(posterior.algebra, groups, phi, budget)
            if len(best) >= shortlist.seats:
                return shortlist.narrowed([], sorted(best + undecided)), not undecided
            if undecided:
                return shortlist, False
            groups.remove(best)
            shortlist = shortlist.narrowed(best, [c for c in shortlist.contenders if c not in best])
    except OutOfTime:
        return shortlist, False
    return shortlist, True


def by_structure(margins: Ints, shortlist: Shortlist, budget: Budget) -> tuple[Shortlist, bool]:
    """The shortlist as the margins alone narrow it, and whether any contenders left must tie."""
    if shortlist.contenders:
        among = np.array(shortlist.contenders)
        dominates = majority.dominance(margins, shortlist.contenders, budget)
        safe = dominates.sum(axis=1) >= len(among) - shortlist.seats
        out = dominates.sum(axis=0) >= shortlist.seats
        shortlist = shortlist.narrowed(among[safe].tolist(), among[~safe & ~out].tolist())
    return shortlist, not shortlist.contenders or symmetry.are_symmetric(
        margins, shortlist.contenders, budget
    )


def _best_group(
    algebra: Algebra, groups: list[list[int]], phi: float | None, budget: Budget
) -> tuple[list[int], list[int]]:
    """The most probable group, but for the candidates who could not be compared with it."""
    best, *rivals = groups
    undecided: list[int] = []
    for rival in rivals:
        budget.check()
        sign = _sign(algebra.contrast(rival[0], best[0]), phi, budget)
        if sign is None:
            undecided += rival
        elif sign > 0:
            best = rival
    return best, undecided


def _tied_groups(algebra: Algebra, leaders: list[int], phi: float | None) -> list[list[int]]:
    """Group the leaders whose probabilities are equal: at this φ, or at every φ if it is learned.

    Different residues prove a difference. Unequal values share both residues by chance only, less
    than once in a billion at the largest margins allowed.
    """
    columns = []
    for prime in PRIMES:
        if phi is None:
            point = random.Random(prime).randrange(2, prime - 1)
        else:
            exact = _as_typed(phi)
            point = exact.numerator * pow(exact.denominator, -1, prime) % prime
        columns.append(algebra.residues(leaders, point, prime))
    groups: dict[tuple[int, ...], list[int]] = {}
    for leader, residues in zip(leaders, zip(*columns, strict=True), strict=True):
        groups.setdefault(residues, []).append(leader)
    return list(groups.values())


def _as_typed(phi: float) -> Fraction:
    """0.1 means one tenth, not the nearest double."""
    return Fraction(str(phi))


def _sign(contrast: Contrast, phi: float | None, budget: Budget) -> int | None:
    """The sign of a difference, from ever more terms. None if even all of them do not tell."""
    limit, reach = 0, 1
    while True:
        gap = contrast.expand(limit)
        if gap.terms:
            weighings = _integrated(gap, contrast, budget) if phi is None else _at(gap, phi, budget)
            for value, rounding, tail in weighings:
                if abs(value) > rounding + tail:
                    return 1 if value > 0 else -1
                if tail > rounding:
                    break
            else:
                return None
        if not gap.tail:
            return None
        limit, reach = min(gap.tail) + reach, reach * 2


def _at(gap: Gap, phi: float, budget: Budget) -> Iterator[tuple[float, float, float]]:
    """The terms' value at φ, its rounding error and the tail's value, at rising precision."""
    import mpmath  # Few counts come here, and the others start sooner without it.

    context = mpmath.MPContext()  # The default context's precision is shared between threads.
    exact = _as_typed(phi)
    for digits in (40, 400, 4000):
        context.dps = digits
        x = context.mpf(exact.numerator) / exact.denominator
        terms, tail = (
            [coefficient * x**power for power, coefficient in budget.paced(part.items())]
            for part in (gap.terms, gap.tail)
        )
        rounding = context.fsum(terms, absolute=True) * context.mpf(10) ** (20 - digits)
        yield context.fsum(terms), rounding, context.fsum(tail)


def _integrated(
    gap: Gap, contrast: Contrast, budget: Budget
) -> Iterator[tuple[float, float, float]]:
    """The same three figures with φ integrated out, on a scale of their own."""
    parts = {
        "gain": {power: c for power, c in gap.terms.items() if c > 0},
        "loss": {power: -c for power, c in gap.terms.items() if c < 0},
        "tail": gap.tail,
    }
    parts = {name: part for name, part in parts.items() if part}

    def integrands(thetas: Floats) -> tuple[Floats, Floats]:
        rows = [_log_values(part, thetas, budget) for part in parts.values()]
        return contrast.log_weight(thetas), np.array(rows)

    integrals = integrate(integrands, budget)
    size = dict(zip(parts, np.exp(integrals.logs - integrals.logs.max()).tolist(), strict=True))
    gain, loss = size.get("gain", 0.0), size.get("loss", 0.0)
    rounding = (gain + loss) * (1e-9 + 1e-14 * float(np.abs(integrals.logs).max()))
    yield gain - loss, rounding, size.get("tail", 0.0)


def _log_values(polynomial: Polynomial, thetas: Floats, budget: Budget) -> Floats:
    logs = np.array([math.log(coefficient) for coefficient in polynomial.values()])
    powers = np.array(list(polynomial), dtype=float)
    values = []
    for theta in thetas:
        budget.check()
        values.append(log_sum(logs - theta * powers))
    return np.array(values)
