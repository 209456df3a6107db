"""Thurstone's model as a belief about the order of the candidates' true qualities."""

import math
from functools import cache

import numpy as np

from rules.arrays import Floats
from rules.ballots.likeness import evened
from rules.ballots.tally import Tally
from rules.bayes.thurstone.chances import STANDARD_ERRORS, chances, kinds
from rules.bayes.thurstone.fit import Qualities, fit
from rules.budget import Budget
from rules.framework.beliefs import Belief, Noise, Truths

_CELLS = 2_000_000
_FEWEST, _MOST = 2_000, 20_000
"""Draws. Between these, draws times candidates is `_CELLS`."""


def thurstone(tally: Tally, budget: Budget | None = None) -> Belief:
    """The posterior where each candidate has a quality, and each ballot orders noisy impressions.

    `places` is from a fixed sample. The chance of a top place is the rule `thurstone`'s own.
    """
    found, names = fit(tally.profile, tally.unranked, budget), tally.candidates
    truths = true_orders(found)
    places = truths.places(np.arange(len(names)))
    return Belief(
        names,
        # The sample's noise must not part candidates whom the ballots treat alike.
        np.apply_along_axis(evened, 0, places, kinds(found)),
        _above(found),
        Noise(np.array([-math.log(found.noise)]), np.ones(1)),
        STANDARD_ERRORS / 2 / math.sqrt(len(truths.orders)),
        lambda: truths,
        cache(lambda seats: chances(found, seats, names).chance),
    )


def true_orders(found: Qualities) -> Truths:
    """A sample of orders, best first, which is the same each time."""
    draws = found.draws(min(max(_CELLS // len(found.mean), _FEWEST), _MOST))
    return Truths(np.argsort(-draws, axis=1), np.full(len(draws), 1 / len(draws)), exact=False)


def _above(found: Qualities) -> Floats:
    """[a, b]: the probability that a's quality is above b's."""
    variance = found.gap_variance.clip(1e-300)
    gaps = (found.mean - found.mean[:, None]) / np.sqrt(2 * variance)
    pairs: Floats = np.vectorize(math.erfc)(gaps) / 2
    np.fill_diagonal(pairs, 0)
    return pairs
