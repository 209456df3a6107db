"""Each leader's probability across φ, and the points where the winners change."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rules.arrays import Floats, Ints, descending
from rules.ballots.edits import among_only
from rules.ballots.tally import Tally
from rules.bayes import ties
from rules.bayes.posterior import Posterior
from rules.budget import Budget
from rules.framework.losses import least_regret
from rules.models.window import Window
from rules.settings import Settings

_POINTS = 41
"""The values of φ in the main grid."""
_HALVINGS = 14
"""The bisection steps that locate a change of winners."""
_NEAR = 6
"""How many candidates around the last seat get a line, even if they never win or lose it."""
_LINES = 10
"""The most candidates on one chart."""


@dataclass(frozen=True)
class Stretch:
    """The `winners` for every φ from `low` to `high`. Stretches meet where the winners change."""

    low: float
    high: float
    winners: tuple[str, ...]


@dataclass(frozen=True)
class Curve:
    """A Bayesian `rule`'s `probability` for each leader at each `phi`, within `error`.

    `supported` is the central 95% of the posterior of φ. Only the `among` candidates nearest the
    last seat take part; None means all. With one seat, `least_regret` are those whose probability
    is never far below the best, and `regret` is the most that it is.
    """

    rule: str
    phi: tuple[float, ...]
    probability: dict[str, tuple[float, ...]]
    error: float
    among: int | None
    stretches: tuple[Stretch, ...]
    supported: tuple[float, float]
    least_regret: tuple[str, ...]
    regret: float | None


Posteriors = Callable[[Tally, int], Callable[[float], Posterior]]
"""For a tally and its seats, a model's posterior as a function of φ."""


def curve(
    rule: str,
    tally: Tally,
    settings: Settings,
    order: Ints,
    supported: tuple[float, float],
    size: int,
    posteriors: Posteriors,
    budget: Budget,
) -> Curve:
    """Count at many φ, among the `size` candidates who are nearest the last seat in a good order.

    A lead that begins and ends between two values is missed.
    """
    m = len(order)
    window = Window.around(order, settings.seats, size)
    across = _Across(among_only(tally, window.members), window.seats, posteriors, budget.share(1))
    thetas = _grid(int(tally.margins.max()), supported, settings.phi)
    points = []
    for theta in thetas:
        points.append(across.at(theta))
        budget.advance(len(points) / len(thetas))
    chances = np.exp([point.log_probability for point in points])
    error = max(point.error for point in points)
    decided = [(t, won) for t, p in zip(thetas, points, strict=True) if (won := across.winners(p))]
    changes = [change for ends in pairwise(decided) for change in across.changes(*ends)]
    budget.check()
    edges = [0.0, *(math.exp(-theta) for theta, _ in changes), 1.0]
    reigns = [winners for _, winners in decided[:1] + changes]
    regret = least_regret(across.names, -chances, not error)
    steady = regret.choices if settings.seats == 1 else ()
    shown = _shown(chances, reigns, window.seats)
    above = tally.names(window.above)
    return Curve(
        rule,
        tuple(np.exp(-thetas).tolist()),
        {across.names[c]: tuple(chances[:, c].tolist()) for c in shown},
        error,
        len(window.members) if len(window.members) < m else None,
        tuple(
            Stretch(low, high, above + tuple(across.names[c] for c in winners))
            for (low, high), winners in zip(pairwise(edges), reigns, strict=False)
        ),
        supported,
        steady,
        regret.risk[steady[0]] if steady else None,
    )


def _grid(largest: int, supported: tuple[float, float], given: float | None) -> Floats:
    """Values of θ as φ rises: from 0.01 to where the largest margin hardly counts, and more where
    the ballots support it."""
    wide = np.geomspace(-math.log(0.01), min(0.01, 0.1 / max(1, largest)), _POINTS)
    ends = -np.log(np.clip([*supported, *([given] if given else [])], 1e-300, 1 - 1e-15))
    near = np.geomspace(ends[0], ends[1], 7)[1:-1]
    return np.unique(np.concatenate([wide, near, ends]))[::-1]


def _shown(chances: Floats, reigns: list[tuple[int, ...]], seats: int) -> list[int]:
    """Those who win or lose a seat somewhere, and then those nearest the last seat."""
    changing = [c for won in reigns for c in won if not all(c in other for other in reigns)]
    by_chance = np.array(descending(chances.mean(axis=0)))
    shown = list(dict.fromkeys(changing + Window.around(by_chance, seats, _NEAR).members))[:_LINES]
    return [c for c in by_chance.tolist() if c in shown]


Point = tuple[float, tuple[int, ...]]
"""A value of θ, and the winners there."""


class _Across:
    """One rule on one window, as a function of θ."""

    def __init__(self, tally: Tally, seats: int, posteriors: Posteriors, budget: Budget) -> None:
        self.names, self._margins, self._budget = tally.candidates, tally.margins, budget
        self._posterior = posteriors(tally, seats)

    def at(self, theta: float) -> Posterior:
        self._budget.check()
        return self._posterior(math.exp(-theta))

    def winners(self, posterior: Posterior) -> tuple[int, ...]:
        """Empty where the leaders are too close to tell."""
        self._budget.check()
        shortlist, settled = ties.by_structure(self._margins, posterior.shortlist, self._budget)
        return tuple(sorted(shortlist.safe + shortlist.contenders)) if settled else ()

    def changes(self, start: Point, end: Point, halvings: int = _HALVINGS) -> Iterator[Point]:
        """Each θ between two points at which the winners change, with the new winners."""
        if start[1] == end[1]:
            return
        theta = math.sqrt(start[0] * end[0])
        winners = self.winners(self.at(theta)) if halvings else ()
        if winners:
            yield from self.changes(start, (theta, winners), halvings - 1)
            yield from self.changes((theta, winners), end, halvings - 1)
        else:
            yield theta, end[1]
