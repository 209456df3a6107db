"""The posterior of the qualities, with the panel's noise and each judge's learned too."""

import math
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import Any

import numpy as np

from rules.arrays import Floats
from rules.ballots.profile import Profile
from rules.bayes.thurstone import propagation
from rules.bayes.thurstone.evidence import Evidence
from rules.budget import Budget
from rules.results.qualities import INTERVAL
from rules.settings import Unranked

PANEL_WIDTH = 1.0
"""The log of the ratio of the panel's noise to the qualities' spread is normal, around 0."""
JUDGE_WIDTH = 0.6
"""So is the log of the ratio of a judge's noise to the panel's."""
TOLERANCE = 1e-3
"""Fitting ends when a round moves no quality by this share of its deviation."""

_MOST_ROUNDS = 80
_TEMPER = 1.3
"""A judge's log weight falls by this times the variance of their log noise. From simulations."""
_WARMING = 2
"""Rounds before the sites are good enough to learn a noise from."""
_FEW = 4
"""After so many more comparisons than one, a judge's log noise has half of its prior variance."""
_STEP = 0.7
"""Sites move only part of the way, since all move at once."""
_FURTHEST = 2.0
"""Of a judge's log noise from the panel's. One who repeats a ballot would else seem flawless."""
_LONGEST_STRIDE = 0.4
"""The most that a log noise changes in a round."""


@dataclass(frozen=True, eq=False)
class Qualities:
    """A normal posterior, in units in which the prior is standard normal.

    `noise` is the panel's deviation in those units, and `noises` has each rater's own.
    """

    mean: Floats
    covariance: Floats
    noise: float
    noises: Floats
    is_whole: bool = True

    @cached_property
    def spread(self) -> Floats:
        """The deviation of each quality from the average of all, which no ballot tells of."""
        shared = self.covariance.mean(axis=0)
        return np.sqrt((self.covariance.diagonal() - 2 * shared + shared.mean()).clip(0))

    @property
    def gap_variance(self) -> Floats:
        """[a, b]: the variance of a's quality minus b's."""
        own = self.covariance.diagonal()
        return own[:, None] + own - 2 * self.covariance

    @property
    def interval(self) -> tuple[Floats, Floats]:
        """The low and the high end for each quality."""
        reach = NormalDist().inv_cdf((1 + INTERVAL) / 2) * self.spread
        return self.mean - reach, self.mean + reach

    def draws(self, number: int) -> Floats:
        """Rows of qualities, the same each time. NumPy keeps this generator's stream for good."""
        normal = np.random.RandomState(0).standard_normal((number, len(self.mean)))
        return self.mean + normal @ np.linalg.cholesky(self.covariance).T


def fit(
    profile: Profile,
    unranked: Unranked = "last",
    budget: Budget | None = None,
    *,
    noise: float | None = None,
    tolerance: float = TOLERANCE,
) -> Qualities:
    """Noises are set to their likeliest values, unless one `noise` is given for every ballot.

    >>> found = fit(Profile.from_rankings("AB", [["A", "B"]]), noise=1)
    >>> found.mean.round(2).tolist()
    [0.4, -0.4]
    """
    budget = budget or Budget()
    fitting = _Fitting(Evidence.of(profile, unranked, budget), noise)
    for rounds in range(1, _MOST_ROUNDS + 1):
        budget.check()
        budget.advance(rounds / _MOST_ROUNDS)
        moved = fitting.improve(learning=noise is None and rounds > _WARMING)
        if moved < tolerance and rounds > _WARMING + 1:
            break
    fitting.allow_for_doubt()
    spread, evidence = math.exp(fitting.log_spread), fitting.evidence
    noises = np.exp(fitting.log_noises[: evidence.raters]) / spread
    mean, covariance = fitting.mean / spread, fitting.covariance / spread**2
    return Qualities(mean - mean.mean(), covariance, 1 / spread, noises, evidence.is_whole)


class _Fitting:
    """Here the panel's noise is the unit, and the spread is learned, which settles sooner."""

    def __init__(self, evidence: Evidence, noise: float | None) -> None:
        self.evidence = evidence
        self.log_spread, self.log_noises = -math.log(noise or 1), np.zeros(evidence.raters + 1)
        # The likeliest noise of a judge with few comparisons would flatter whatever they said.
        made = evidence.comparisons
        further = (made[:-1] - 1).clip(0)
        self._prior_variances = JUDGE_WIDTH**2 * further / (further + _FEW)
        self._floats = made[:-1][further > 0].sum() > 0.9 * made.sum()
        """Whether too few ballots have the panel's noise to fix it. It is then the judges' mean."""
        pairs = evidence.pairs
        self._pairs = (pairs.winner, pairs.loser, pairs.weight, pairs.judge)
        self._pair_sites = np.zeros((len(pairs.winner), 2))
        self._rankings = [
            (
                (each.shape.upper, each.shape.lower, each.shape.first),
                (each.members, each.weight, each.judge),
                np.tile(_first_sites(each.shape.gap), (len(each.members), 1, 1)),
            )
            for each in evidence.rankings
        ]
        self._step, self._moves = _STEP, np.zeros(2 * evidence.candidates)
        self._gain, self._stride = 1.0, 0.0
        self._doubts = np.zeros(evidence.raters)
        """The posterior variance of each judge's log noise."""
        self._add_up()

    def improve(self, learning: bool) -> float:
        """One round. Gives the furthest move of a quality, as a share of its deviation."""
        mean, deviation = self.mean, np.sqrt(self.covariance.diagonal())
        slopes = np.zeros((len(self.log_noises), 2))
        state = mean, self.covariance, np.exp(self.log_noises), self._step, slopes
        if len(self._pair_sites):
            propagation.refine_pairs(self._pairs, self._pair_sites, *state)
        for links, ballots, sites in self._rankings:
            propagation.refine_rankings(links, ballots, sites, *state)
        if learning:
            self._learn_spread()
            self._learn_noises(*slopes[:-1].T)
        self._add_up()
        after = np.sqrt(self.covariance.diagonal())
        moves = np.concatenate([(self.mean - mean) / after, 1 - deviation / after])
        if moves @ self._moves < -0.5 * self._moves @ self._moves:  # It swings to and fro.
            self._step *= 0.7
        self._moves = moves
        return float(abs(moves).max())

    def allow_for_doubt(self) -> None:
        """Count a judge for less while their noise is unsure, or the chances would be too high."""
        if self._doubts.any():
            self._add_up(np.exp(-_TEMPER * np.append(self._doubts, 0)))

    def _learn_spread(self) -> None:
        """A step of Newton's method, which lengthens while the steps go the same way."""
        prior = math.exp(-2 * self.log_spread)
        learned = np.eye(len(self.mean)) - prior * self.covariance
        excess = prior * self.mean @ self.mean - learned.trace()
        slope = excess - self.log_spread / PANEL_WIDTH**2
        curve = 2 * (learned**2).sum() + 2 * max(0, -excess) + 1 / PANEL_WIDTH**2
        self._gain = min(self._gain * 1.2, 4) if slope * self._stride >= 0 else self._gain / 2
        stride = self._gain * self._step * slope / curve
        self._stride = min(max(stride, -_LONGEST_STRIDE), _LONGEST_STRIDE)
        self.log_spread += self._stride

    def _learn_noises(self, slope: Floats, curve: Floats) -> None:
        """The same for each judge who has made enough comparisons."""
        own, prior = self.log_noises[:-1], self._prior_variances
        curve = curve + 2 * slope.clip(0)  # The fit of one who is wrong bends more than it would.
        self._doubts = reach = prior / (1 + prior * curve)
        strides = (prior * slope - own) / (1 + prior * curve)
        if self._floats:
            strides -= reach * (strides.sum() + own.sum()) / reach.sum()
        own += self._step * strides.clip(-_LONGEST_STRIDE, _LONGEST_STRIDE)
        # A keen voter mostly agrees with themselves, which must not win their weight back.
        own.clip(np.where(self.evidence.is_reined, 0, -_FURTHEST), _FURTHEST, out=own)

    def _add_up(self, trust: Floats | None = None) -> None:
        m, noises = self.evidence.candidates, np.exp(self.log_noises)
        precision, pull = math.exp(-2 * self.log_spread) * np.eye(m), np.zeros(m)
        if len(self._pair_sites):
            propagation.add_pairs(_weighed(self._pairs, trust), self._pair_sites, precision, pull)
        for links, ballots, sites in self._rankings:
            propagation.add_rankings(
                links, _weighed(ballots, trust), sites, noises, precision, pull
            )
        self.covariance: Floats = np.linalg.inv(precision).astype(float, copy=False)
        self.mean: Floats = self.covariance @ pull


def _first_sites(gap: Floats) -> Floats:
    return np.stack([0.25 / gap**2, 0.5 / gap], axis=1)


def _weighed(ballots: Any, trust: Floats | None) -> Any:
    """Ballots as the kernels take them, with each weight times its judge's `trust`."""
    *said, weight, judge = ballots
    return ballots if trust is None else (*said, weight * trust[judge], judge)
