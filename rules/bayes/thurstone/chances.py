"""From a posterior of the qualities to each candidate's chance of a seat, and their order."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rules.arrays import Floats, Ints
from rules.ballots.likeness import evened
from rules.bayes.thurstone.fit import Qualities
from rules.kernels import kernel_beyond

_CELLS = 500_000
_FEWEST, _MOST = 2_000, 10_000
"""Draws, each with its mirror image. Between these, draws times candidates is `_CELLS`."""
STANDARD_ERRORS = 2.58
"""For 99% confidence."""
_HOPELESS = 6
"""Deviations below a seat, from which the chance is a billionth."""
_NEGLIGIBLE = 0.001
"""A gap between two chances that never outranks a gap in quality."""
_EQUAL = 1e-6
"""Qualities this close, as a share of their deviation, differ only by rounding."""


@dataclass(frozen=True, eq=False)
class Chances:
    """`levels` has the candidates best first, with equals together.

    Each `chance` is within `error` with 99% confidence. `same` is the chance that the first of
    them are the very ones who deserve the seats.
    """

    chance: Floats
    levels: list[list[int]]
    error: float
    same: float

    @property
    def order(self) -> list[int]:
        return [c for level in self.levels for c in level]


def chances(found: Qualities, seats: int, names: Sequence[str]) -> Chances:
    """By a fixed sample, which goes by the candidates' qualities and not by their declared order.

    Where it cannot tell two chances apart, the higher goes to the higher quality.
    """
    m = len(names)
    if seats >= m:
        return Chances(np.ones(m), quality_levels(found), 0.0, 1.0)
    grade, kind = _grades(-found.mean, found.spread), kinds(found)
    by_quality = np.lexsort((np.array(list(names)), kind))
    mean, covariance = found.mean[by_quality], found.covariance[np.ix_(by_quality, by_quality)]
    factor = np.linalg.cholesky(covariance)
    normal = np.random.RandomState(0).standard_normal((np.clip(_CELLS // m, _FEWEST, _MOST), m))
    offsets, inverse = normal @ factor.T, np.linalg.inv(factor)
    precision = (inverse**2).sum(axis=0)
    expected = offsets - normal @ inverse / precision
    sums, squares = _sampled(mean, offsets, expected, precision**0.5, seats) / len(normal)
    chance, errors = np.empty((2, m))
    chance[by_quality] = sums
    errors[by_quality] = STANDARD_ERRORS * np.sqrt((squares - sums**2).clip(0) / len(normal))
    chance = _summing_to(seats, evened(chance, kind))
    margin = evened(errors, kind) + _NEGLIGIBLE / 2
    order = _ordered(chance, margin, kind)
    is_apart = (np.diff(grade[order]) != 0) | (-np.diff(chance[order]) > 2 * margin[order[1:]])
    level = np.concatenate([[0], np.cumsum(is_apart)])
    chance[order] = evened(np.sort(chance)[::-1], level)
    won = np.isin(by_quality, order[:seats])
    drawn = mean + offsets
    same = float((drawn[:, won].min(axis=1) > drawn[:, ~won].max(axis=1)).mean())
    levels = [sorted(each.tolist()) for each in np.split(order, np.flatnonzero(is_apart) + 1)]
    same = float(chance[order[0]]) if seats == 1 else min(same, float(chance[order[seats - 1]]))
    return Chances(chance, levels, float(margin.max()), same)


def kinds(found: Qualities) -> Ints:
    """A number for each candidate, from the best quality down. Equal candidates share one."""
    grade, width = _grades(-found.mean, found.spread), _grades(found.spread, found.spread)
    return np.unique(grade * len(grade) + width, return_inverse=True)[1]


def quality_levels(found: Qualities) -> list[list[int]]:
    """The candidates by their expected quality, best first, with equals together."""
    grade = _grades(-found.mean, found.spread)
    return [np.flatnonzero(grade == each).tolist() for each in range(grade.max() + 1)]


def _grades(values: Floats, spread: Floats) -> Ints:
    """Each value's rank from 0, which it shares with those that only rounding sets apart."""
    order, grades = np.argsort(values), np.zeros(len(values), np.int64)
    grades[order[1:]] = np.cumsum(np.diff(values[order]) > _EQUAL * spread[order[1:]] + 1e-12)
    return grades


def _summing_to(seats: int, chance: Floats) -> Floats:
    """What sampling has added or lost goes to those whose chances are least sure."""
    doubt = chance * (1 - chance)
    return (chance + (seats - chance.sum()) * doubt / max(doubt.sum(), 1e-9)).clip(0, 1)


def _ordered(chance: Floats, margin: Floats, kind: Ints) -> Ints:
    """Each in turn by quality, passing those whose chance is clearly less than their own."""
    order: list[int] = []
    floors, ceilings = (chance - margin).tolist(), (chance + margin).tolist()
    for c in np.argsort(kind, kind="stable").tolist():
        passed = (at for at, other in enumerate(order) if ceilings[other] < floors[c])
        order.insert(next(passed, len(order)), c)
    return np.array(order)


@kernel_beyond(130_000)
def _sampled(
    mean: Floats, offsets: Floats, expected: Floats, sharpness: Floats, seats: int
) -> Floats:
    """The sum of each candidate's chance over the draws, and the sum of its squares.

    In a draw, it is their chance if only the others' qualities were known. That is smoother than
    whether they won, and so needs fewer draws and barely feels a machine's rounding.
    """
    m = len(mean)
    totals, own, best = np.zeros((2, m)), np.zeros(m), np.empty(seats + 1)
    for row in range(len(offsets)):
        for sign in (1.0, -1.0):
            best.fill(-np.inf)
            for c in range(m):
                value, place = mean[c] + sign * offsets[row, c], seats
                if value > best[place]:
                    while place and value > best[place - 1]:
                        best[place] = best[place - 1]
                        place -= 1
                    best[place] = value
            for c in range(m):
                wins = mean[c] + sign * offsets[row, c] >= best[seats - 1]
                bar = best[seats] if wins else best[seats - 1]
                z = (bar - mean[c] - sign * expected[row, c]) * sharpness[c]
                if z < _HOPELESS:
                    own[c] += math.erfc(z / math.sqrt(2)) / 4
        for c in range(m):
            totals[0, c] += own[c]
            totals[1, c] += own[c] ** 2
            own[c] = 0
    return totals
