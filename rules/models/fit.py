"""Whether the ballots look like those that Mallows' model would give."""

import math
from dataclasses import dataclass

import numpy as np

from rules.arrays import Floats, Ints
from rules.ballots.marks import NO_OPINION, Levels, preferences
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
_AT_ONCE = 25
"""The simulations in one batch."""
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
    [leads], [spread] = _figures(levels[:, None])
    simulated = []
    for done in range(0, _SIMULATIONS, _AT_ONCE):
        budget.check()
        times = min(_AT_ONCE, _SIMULATIONS - done)
        simulated.append(_figures(_simulated(levels, phi, times, random)))
    model_leads, model_spreads = map(np.concatenate, zip(*simulated, strict=True))
    expected = model_leads.mean(axis=0)
    worst = int(np.abs(leads - expected).argmax())
    gap = float(abs(leads - expected)[worst])
    pair_p = _p(gap, np.abs(model_leads - expected).max(axis=1))
    camps, camps_p = (
        float((spread + 1e-9) / (model_spreads.mean() + 1e-9)),
        _p(spread, model_spreads),
    )
    return Fit(
        not (_is_notable(camps, _NOTABLE_CAMPS, camps_p) or _is_notable(gap, _NOTABLE_GAP, pair_p)),
        tally.names(members),
        levels.shape[1],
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
) -> Levels:
    """The members' levels on a sample of the ballots."""
    rankings, counts = distinct_ballots(tally.profile)
    taken = random.multivariate_hypergeometric(counts, min(_BALLOTS, tally.ballots))
    rows = []
    for i in np.flatnonzero(taken).tolist():
        ranked, unranked = parts(rankings[i])
        levels: dict[int, int] = {}
        if unranked_means == "last":
            levels = dict.fromkeys(members if unranked is None else unranked, len(ranked))
        levels |= {c: level for level, place in enumerate(ranked) for c in place}
        rows += [[levels.get(c, NO_OPINION) for c in members]] * taken[i]
    return np.array(rows, np.int16).T.copy()


def _simulated(levels: Levels, phi: float, times: int, random: np.random.Generator) -> Levels:
    """Deal each ballot's levels out afresh, in an order drawn from the model by insertion.

    Gives [candidate, simulation, ballot].
    """
    (m, ballots), compared, theta = levels.shape, levels != NO_OPINION, -math.log(phi)
    chances, places = random.random((times, m, ballots)), np.full((m, times, ballots), -1, np.int8)
    for c in range(m):
        placed = compared[:c].sum(axis=0)
        # How many of those placed c jumps over: geometric, and no more than there are.
        jumps = np.log1p(chances[:, c] * np.expm1(-theta * (placed + 1))) / -theta
        place = (placed - np.minimum(np.floor(jumps), placed)).astype(np.int8)
        places[:c] += (places[:c] >= place) & compared[c]
        places[c] = np.where(compared[c], place, -1)
    # As an unsigned number no opinion sorts last, which is where the place −1 finds it.
    rising = np.sort(levels.view(np.uint16), axis=0).view(np.int16)
    dealt: Levels = rising.take(places.astype(np.intp) * ballots + np.arange(ballots))
    return dealt


def _figures(levels: Levels) -> tuple[Floats, Floats]:
    """By simulation: each pair's mean preference, and their largest variance in any direction.

    Single precision holds the sums of signs exactly.
    """
    signs, ballots = preferences(levels).astype(np.float32).transpose(1, 0, 2), levels.shape[2]
    means = signs.sum(axis=2).astype(float) / ballots
    squares = (signs @ signs.transpose(0, 2, 1)).astype(float) / ballots
    return means, np.linalg.eigvalsh(squares - means[:, None] * means[:, :, None])[:, -1]
