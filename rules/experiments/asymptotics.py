"""How often the rules disagree as ballots grow: section 6.1 of Azari Soufiani, Parkes and Xia."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from rules.arrays import Ints
from rules.ballots.tally import Tally
from rules.budget import Budget
from rules.experiments.samplers import Sampler
from rules.registry import RULES
from rules.settings import Settings

PHIS = (0.1, 0.5, 0.9)
PAIRS = (("g", "kemeny"), ("fb2", "g"), ("fb1", "kemeny"))
MODELS: Mapping[str, Callable[[float], Sampler]] = {
    "Condorcet": Sampler.circle,
    "Mallows": lambda phi: Sampler.mallows(5, phi),
}
_CLOSE = 1e-9
"""Scores that differ by less than this are too close for doubles to separate."""
_BATCH = 2_000


@dataclass(frozen=True)
class Disagreement:
    """For each of the `PAIRS` of rules, the profiles in which their sets of winners `differ`."""

    model: str
    phi: float
    ballots: int
    profiles: int
    differ: tuple[int, ...]


def disagreements(
    model: str, sizes: Iterable[int], profiles: int, seed: int
) -> Iterator[Disagreement]:
    """Draw profiles for each φ and number of ballots, and count them with that φ."""
    for ballots in sizes:
        for number, phi in enumerate(PHIS):
            sampler = MODELS[model](phi)
            rng = np.random.default_rng([seed, number, ballots])
            differ = np.zeros(len(PAIRS), np.int64)
            for done in range(0, profiles, _BATCH):
                won = winners(sampler, sampler.counts(ballots, min(_BATCH, profiles - done), rng))
                differ += [(won[a] != won[b]).any(axis=1).sum() for a, b in PAIRS]
            yield Disagreement(model, phi, ballots, profiles, tuple(differ.tolist()))


def winners(sampler: Sampler, counts: Ints) -> dict[str, np.ndarray]:
    """Whether each candidate wins each profile, by rule.

    All the profiles are scored at once, over every order. Where doubles cannot separate the leaders
    under a Bayesian rule, the rule itself counts that profile exactly.
    """
    size, log_phi = len(sampler.truth), math.log(sampler.phi)
    above = sampler.above.reshape(-1, size * size)
    wins = (counts @ above).reshape(-1, size, size)
    losses = wins.transpose(0, 2, 1)
    # K for each order, grouped by who is first.
    distances = (losses.reshape(-1, size * size) @ above.T).reshape(len(counts), size, -1)
    excess = distances - distances.min(axis=(1, 2), keepdims=True)
    scores = {
        "kemeny": -excess.min(axis=2),
        "g": -np.maximum(losses - wins, 0).sum(axis=2),
        "fb1": np.logaddexp.reduce(log_phi * excess, axis=2),
        "fb2": -np.logaddexp(0, log_phi * (wins - losses)).sum(axis=2),
    }
    won = {rule: s >= s.max(axis=1, keepdims=True) - _CLOSE for rule, s in scores.items()}
    for rule in ("fb1", "fb2"):
        for close in np.flatnonzero(won[rule].sum(axis=1) > 1):
            tally = Tally.of(sampler.profile(counts[close]))
            exact = RULES[rule].decide(tally, Settings(sampler.phi), Budget()).winners
            won[rule][close] = [name in exact for name in tally.candidates]
    return won
