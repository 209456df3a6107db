"""The chances that are claimed against how often they come true, on subsamples of real ballots."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import fmean
from typing import Any, Literal, get_args

import numpy as np

from rules.analyses.confidence import Confidence, confidence_in
from rules.analyses.stability import seat_shares, stability
from rules.ballots.edits import renamed
from rules.ballots.profile import Profile
from rules.ballots.reweighting import distinct_ballots
from rules.budget import Budget
from rules.counts.outcome import Outcome
from rules.counts.run import count
from rules.errors import InputError
from rules.registry import REFERENCE_RULE, rule_named
from rules.settings import Unranked

Truth = Literal["ballots", "first"]
TRUTHS: tuple[Truth, ...] = get_args(Truth)
SIZES = (10, 20, 50, 100, 200, 400)
TRIALS = 50
WHOSE = {"winner": "The winner's figure", "all": "Every candidate's chance"}
"""The kinds of claim, in words."""
_EDGES = (0, 0.4, 0.6, 0.8, 0.95, 1)
_SECONDS = 20

Claim = tuple[float, float]
"""A candidate's chance, and their share of a seat in truth: 1 or 0, unless that is a tie."""


@dataclass(frozen=True)
class Trial:
    """A subsample of so many `ballots` from the `profile` with this index.

    `claims` has every candidate's, unless the count was not settled. `winner` is that of the least
    sure winner, unless it was tied too.
    """

    profile: int
    ballots: int
    confidence: Confidence | None = None
    claims: tuple[Claim, ...] = ()
    winner: Claim | None = None


@dataclass(frozen=True)
class Row:
    """Means over the subsamples of one size, from the `profiles` that have that many ballots.

    `trials` are those whose winners are settled and not tied. The others are `undecided`.
    `probability` is None where the count has no model's.
    """

    ballots: int
    profiles: int
    trials: int
    undecided: int
    right: float
    probability: float | None
    stability: float
    confidence: float


@dataclass(frozen=True)
class Band:
    """The `claims` from `low` up to `high`: the mean they `said`, and the share `right`."""

    low: float
    high: float
    claims: int
    said: float
    right: float


@dataclass(frozen=True)
class Reliability:
    """Some claims by band, and their Brier score: the mean of (said − right)²."""

    bands: tuple[Band, ...]
    brier: float


def calibrate(
    profiles: Sequence[Profile],
    truth: Truth = "ballots",
    sizes: Iterable[int] = SIZES,
    **options: Any,
) -> list[Row]:
    """`run_trials`, summed up by size."""
    return by_size(run_trials(profiles, truth, sizes, **options))


def run_trials(
    profiles: Sequence[Profile],
    truth: Truth = "ballots",
    sizes: Iterable[int] = SIZES,
    *,
    trials: int = TRIALS,
    rule: str = REFERENCE_RULE,
    seats: int | Sequence[int] = 1,
    unranked: Unranked = "last",
    seed: int = 0,
    watch: Callable[[], None] = lambda: None,
) -> list[Trial]:
    """Count `trials` subsamples of each profile and size, for its `seats` and with φ learned.

    The right winners are those of all the `ballots`, or the candidates who are listed `first`.
    Ballots are drawn without replacement, and candidates are shuffled. `watch` is called after
    each trial.
    """
    each_seats = [seats] * len(profiles) if isinstance(seats, int) else seats
    contests = [_Contest(rule, own, unranked) for own in each_seats]
    rights = [each.right(profile, truth) for each, profile in zip(contests, profiles, strict=True)]
    done = []
    for size in dict.fromkeys(sizes):
        random = np.random.default_rng([seed, size])
        for at, profile in enumerate(profiles):
            for sample in _subsamples(profile, size, trials, random):
                done.append(contests[at].trial(at, sample, rights[at]))
                watch()
    return done


def by_size(trials: Iterable[Trial]) -> list[Row]:
    """A row for each size at which some trial had its winners."""
    rows = []
    for size, group in groupby(trials, lambda trial: trial.ballots):
        own = list(group)
        if decided := [(t.winner[1], t.confidence) for t in own if t.winner and t.confidence]:
            modelled = [sure.probability for _, sure in decided if sure.probability is not None]
            row = Row(
                size,
                profiles=len({trial.profile for trial in own}),
                trials=len(decided),
                undecided=len(own) - len(decided),
                right=fmean(right for right, _ in decided),
                probability=fmean(modelled) if modelled else None,
                stability=fmean(sure.stability for _, sure in decided),
                confidence=fmean(sure.value for _, sure in decided),
            )
            rows.append(row)
    return rows


def by_band(trials: Sequence[Trial]) -> dict[str, Reliability]:
    """Of the `winner`'s figure, and of the chances of `all` the candidates."""
    claims = {
        "winner": [trial.winner for trial in trials if trial.winner],
        "all": [claim for trial in trials for claim in trial.claims],
    }
    return {whose: reliability(own) for whose, own in claims.items() if own}


def reliability(claims: Sequence[Claim]) -> Reliability:
    """Bands that hold no claim are left out.

    >>> reliability([(0.5, 1), (0.5, 0)])
    Reliability(bands=(Band(low=0.4, high=0.6, claims=2, said=0.5, right=0.5),), brier=0.25)
    """
    said, right = np.array(claims, float).T
    numbers = np.digitize(said, _EDGES[1:-1])
    bands = [
        Band(low, high, int(own.sum()), fmean(said[own]), fmean(right[own]))
        for number, (low, high) in enumerate(pairwise(_EDGES))
        if (own := numbers == number).any()
    ]
    return Reliability(tuple(bands), fmean((said - right) ** 2))


def _subsamples(
    profile: Profile, size: int, trials: int, random: np.random.Generator
) -> Iterator[Profile]:
    rankings, counts = distinct_ballots(profile)
    for _ in range(trials if profile.ballots >= size else 0):
        taken = random.multivariate_hypergeometric(counts, size)
        sample = {rankings[i]: int(taken[i]) for i in np.flatnonzero(taken).tolist()}
        names = profile.candidates
        shuffled = [names[c] for c in random.permutation(len(names))]
        yield renamed(Profile(names, sample), dict(zip(names, names, strict=True)), shuffled)


@dataclass(frozen=True)
class _Contest:
    """How one profile and its subsamples are counted."""

    rule: str
    seats: int
    unranked: Unranked

    def right(self, profile: Profile, truth: Truth) -> Mapping[str, float]:
        if truth == "first":
            return dict.fromkeys(profile.candidates[: self.seats], 1.0)
        result = self._count(profile).results[self.rule]
        if not result.settled:
            raise InputError("The count of all the ballots is not settled, so no winner is right.")
        return seat_shares(rule_named(self.rule), result, self.seats)

    def trial(self, at: int, sample: Profile, right: Mapping[str, float]) -> Trial:
        outcome = self._count(sample)
        result = outcome.results[self.rule]
        found = stability(outcome, self.rule, Budget()) if result.settled else None
        sure = confidence_in(outcome.report(), self.rule, found)
        if sure is None:
            return Trial(at, sample.ballots)
        claims = {name: (chance, right.get(name, 0.0)) for name, chance in sure.chances.items()}
        winner = None if result.tied else claims[sure.least_sure]
        return Trial(at, sample.ballots, sure, tuple(claims.values()), winner)

    def _count(self, profile: Profile) -> Outcome:
        return count(
            profile, [self.rule], unranked=self.unranked, seats=self.seats, time_limit=_SECONDS
        )
