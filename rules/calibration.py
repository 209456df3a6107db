"""Claimed against actual accuracy, on subsamples of real ballots."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from rules.analyses.confidence import confidence_in
from rules.analyses.explanation import Explanation
from rules.analyses.stability import stability
from rules.ballots.profile import Profile
from rules.ballots.reweighting import Reweighting, distinct_ballots
from rules.budget import Budget
from rules.counts.run import count
from rules.settings import Unranked

Truth = Literal["ballots", "first"]
TRUTHS: tuple[Truth, ...] = get_args(Truth)
SIZES = (50, 100, 400)
TRIALS = 50
_RULE = "fb1"
_REWEIGHTINGS = 100
_SECONDS = 20


@dataclass(frozen=True)
class Row:
    """Means over the subsamples of one size, from the `profiles` that have that many ballots.

    `trials` are those with one settled winner. The others, `undecided`, claim nothing.
    """

    ballots: int
    profiles: int
    trials: int
    undecided: int
    right: float
    probability: float
    stability: float
    confidence: float


def calibrate(
    profiles: Sequence[Profile],
    truth: Truth = "ballots",
    sizes: Iterable[int] = SIZES,
    *,
    trials: int = TRIALS,
    unranked: Unranked = "last",
    seed: int = 0,
    watch: Callable[[], None] = lambda: None,
) -> list[Row]:
    """Count `trials` subsamples of each profile and size by f_B¹, with φ learned.

    The right winner is that of all the `ballots`, or the candidate who is listed `first`. Ballots
    are drawn without replacement, and candidates are shuffled. `watch` is called after each trial.
    """
    rights = [
        profile.candidates[:1]
        if truth == "first"
        else count(profile, [_RULE], unranked=unranked).results[_RULE].winners
        for profile in profiles
    ]
    rows = []
    for size in sizes:
        random, figures = np.random.default_rng([seed, size]), []
        enough = [pair for pair in zip(profiles, rights, strict=True) if pair[0].ballots >= size]
        for profile, right in enough:
            for sample in _subsamples(profile, size, trials, random):
                figures += _trial(sample, right, unranked)
                watch()
        if figures:
            undecided = len(enough) * trials - len(figures)
            means = np.mean(figures, axis=0).tolist()
            rows.append(Row(size, len(enough), len(figures), undecided, *means))
    return rows


def _subsamples(
    profile: Profile, size: int, trials: int, random: np.random.Generator
) -> Iterator[Profile]:
    rankings, counts = distinct_ballots(profile)
    for _ in range(trials):
        taken = random.multivariate_hypergeometric(counts, size)
        chosen = np.flatnonzero(taken).tolist()
        names = profile.candidates
        yield Profile.from_rankings(
            [names[c] for c in random.permutation(len(names))],
            [[[names[c] for c in place] for place in rankings[i]] for i in chosen],
            taken[chosen].tolist(),
        )


def _trial(sample: Profile, right: tuple[str, ...], unranked: Unranked) -> list[list[float]]:
    """One row of figures, or none if nobody wins outright with a known probability."""
    outcome = count(sample, [_RULE], unranked=unranked, time_limit=_SECONDS)
    result = outcome.results[_RULE]
    if not result.settled or result.tied:
        return []
    tallies = Reweighting(outcome.tally, unranked, Budget())
    found = stability(outcome, _RULE, tallies, Budget(), _REWEIGHTINGS)
    sure = confidence_in(outcome.report(), Explanation(_RULE, {_RULE: found}), _RULE)
    if sure is None or sure.probability is None:
        return []
    return [[result.winners[0] in right, sure.probability, sure.stability, sure.value]]
