"""Condorcet's model as a belief about the true tournament."""

import numpy as np

from rules.ballots.tally import Tally
from rules.bayes.condorcet import Condorcet
from rules.budget import Budget
from rules.errors import InputError
from rules.framework.beliefs import UNIFORM, Belief, Noise, Prior
from rules.settings import Settings


def condorcet(
    tally: Tally, phi: float | None = None, prior: Prior = UNIFORM, budget: Budget | None = None
) -> Belief:
    """The posterior where each pair has a truth of its own: a beats b with 1 / (1 + φ^w[a,b]).

    A candidate's place follows from how many truly beat them. Exact, in m³ steps for each φ.
    """
    if prior.order:
        raise InputError("In Condorcet's model the truth is no order, so a prior cannot weigh one.")
    phi, budget, m = Settings(phi).phi, budget or Budget(), len(tally.candidates)
    noise = Noise.of(phi, Condorcet(tally, budget).log_likelihood, prior, budget)
    places, pairs = np.zeros((2, m, m))
    for theta, probability in zip(noise.thetas, noise.probability, strict=True):
        budget.check()
        beats = np.exp(-np.logaddexp(0, -theta * tally.margins))
        np.fill_diagonal(beats, 0)
        defeats = np.tile(np.eye(m)[0], (m, 1))
        for row in beats:
            defeats += row[:, None] * (np.roll(defeats, 1, axis=1) - defeats)
        places += probability * defeats
        pairs += probability * beats
    return Belief(tally.candidates, places, pairs, noise)
