"""Whether the ballots look like those that Mallows' model would give."""

import math
from dataclasses import dataclass

import numpy as np

from rules.arrays import Floats, Ints
from rules.ballots.marks import preferences
from rules.ballots.no_opinion import parts
from rules.ballots.reweighting import distinct_ballots, seeded
from rules.ballots.tally import Tally
from rules.budget import Budget
from rules.models.window import Window
from rules.settings import Settings, Unranked

_CANDIDATES = 8
"""How many candidates around the last seat are tested."""
_BALLOTS = 1_000
"""The most ballots that are sampled for the test."""
_SIMULATIONS = 199
"""With the real ballots these make 200, so the least possible p is 0.005."""
_NOTABLE_GAP = 0.05
"""The least gap between a pair's observed and expected lead that counts as a misfit."""
_NOTABLE_CAMPS = 1.2
"""The least `Fit.camps` that counts as a misfit."""


@dataclass(frozen=True)
class Fit:
    """Some `ballots`, on the `candidates` nearest the last seat, against simulated ones.

    `camps` is how many times more than in the model the voters differ, along the line that divides
    them most. `pair` is where the model is furthest out: its first leads by `observed` as a share
    of the ballots, and by `expected` in the model. Each p is the share of simulations as far out.
    """

    fits: bool
    candidates: tuple[str, ...]
    ballots: int
    camps: float
    camps_p: float
    pair: tuple[str, ...]
    observed: float
    expected: float
    pair_p: float

    @property
    def has_camps(self) -> bool:
        """Whether voters divide by more than chance, and enough to matter."""
        return _is_notable(self.camps, _NOTABLE_CAMPS, self.camps_p)


def fit(tally: Tally, settings: Settings, order: Ints, phi: float, budget: Budget) -> Fit:
    """Simulate ballots of the same shapes from a best order and the learned φ, and compare.

    The model restricted to a stretch of its true order is the same model, with the same φ.
    """
    random = seeded(tally)
    members = Window.around(order, settings.seats, _CANDIDATES).members
    levels = _levels(tally, settings.unranked, members, random)
    leads, spread = _figures(levels)
    simulated = []
    for _ in range(_SIMULATIONS):
        budget.check()
        simulated.append(_figures(_simulated(levels, phi, random)))
    model_leads, model_spreads = map(np.array, zip(*simulated, strict=True))
    expected = model_leads.mean(axis=0)
    worst = int(np.abs(leads - expected).argmax())
    gap = float(abs(leads - expected)[worst])
    pair_p = _p(gap, np.abs(model_leads - expected).max(axis=1))
    camps, camps_p = (
        (spread + 1e-9) / (float(model_spreads.mean()) + 1e-9),
        _p(spread, model_spreads),
    )
    return Fit(
        not (_is_notable(camps, _NOTABLE_CAMPS, camps_p) or _is_notable(gap, _NOTABLE_GAP, pair_p)),
        tally.names(members),
        len(levels),
        camps,
        camps_p,
        tally.names([members[side[worst]] for side in np.triu_indices(len(members), 1)]),
        float(leads[worst]),
        float(expected[worst]),
        pair_p,
    )


def _p(value: float, simulated: Floats) -> float:
    return (1 + int((simulated >= value - 1e-12).sum())) / (1 + len(simulated))


def _is_notable(size: float, enough: float, p: float) -> bool:
    """Whether a misfit is both significant and large. With many ballots, any is significant."""
    return size >= enough and p <= 1 / (1 + _SIMULATIONS)


def _levels(
    tally: Tally, unranked_means: Unranked, members: list[int], random: np.random.Generator
) -> Floats:
    """A row for each sampled ballot, with each member's place on it, or NaN for no opinion."""
    rankings, counts = distinct_ballots(tally.profile)
    taken = random.multivariate_hypergeometric(counts, min(_BALLOTS, tally.ballots))
    rows = []
    for i in np.flatnonzero(taken).tolist():
        ranked, unranked = parts(rankings[i])
        levels: dict[int, float] = {}
        if unranked_means == "last":
            levels = dict.fromkeys(members if unranked is None else unranked, len(ranked))
        levels |= {c: level for level, place in enumerate(ranked) for c in place}
        rows += [[levels.get(c, math.nan) for c in members]] * taken[i]
    return np.array(rows, float)


def _simulated(levels: Floats, phi: float, random: np.random.Generator) -> Floats:
    """Deal each ballot's levels out afresh, in an order drawn from the model by insertion."""
    compared, theta = ~np.isnan(levels), -math.log(phi)
    places = np.full(levels.shape, -1)
    for c in range(levels.shape[1]):
        placed = compared[:, :c].sum(axis=1)
        # How many of those placed c jumps over: geometric, and no more than there are.
        chance = random.random(len(levels)) * np.expm1(-theta * (placed + 1))
        place = placed - np.minimum(np.floor(-np.log1p(chance) / theta), placed).astype(int)
        places += (places >= place[:, None]) & compared[:, c : c + 1]
        places[:, c] = np.where(compared[:, c], place, -1)
    return np.where(compared, np.take_along_axis(np.sort(levels), places, axis=1), np.nan)


def _figures(levels: Floats) -> tuple[Floats, float]:
    """Each pair's mean preference, and the largest variance of the preferences in any direction."""
    signs = preferences(levels)
    centred = signs - signs.mean(axis=0)
    return signs.mean(axis=0), float(np.linalg.eigvalsh(centred.T @ centred / len(signs))[-1])
