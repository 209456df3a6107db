"""Stability: how often a similar electorate would elect the same winners. It assumes no model."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from rules.ballots.reweighting import Reweighting
from rules.ballots.tally import Tally
from rules.budget import Budget, OutOfTime
from rules.counts.outcome import Outcome
from rules.models.window import Window
from rules.prose.values import Brief
from rules.registry import RULES
from rules.results.result import Result
from rules.solvers.kemeny import local_search

REWEIGHTINGS = 500
_UNANIMOUS = 100
"""Stop early if this many reweightings all give the same winners: more would add nothing."""
_FEWEST = 50
"""The fewest reweightings to aim for, however costly. Out of time, half as many will do."""
_STEPS = 4_000_000_000
"""The tallying steps allowed over all reweightings, which take a few seconds."""
_WINDOW = 14
"""A costly rule is recounted among only this many candidates, those nearest the last seat."""


@dataclass(frozen=True)
class Stability(Brief):
    """The `share` of some `reweightings` of the ballots that gave the same winners.

    `elected` is how often each candidate took a seat, a tie counting in part. A costly rule is
    solved for the `among` candidates nearest the last seat in each reweighting, or None for all.
    """

    share: float
    reweightings: int
    elected: dict[str, float]
    among: int | None
    complete: bool


def stability(
    outcome: Outcome, rule: str, tallies: Reweighting, budget: Budget, most: int = REWEIGHTINGS
) -> Stability:
    """Recount reweighted ballots by a rule whose result is settled. A learned φ is held fixed."""
    recount = _Recount(outcome, rule, tallies.scale, budget)
    winners, m = set(outcome.results[rule].winners), len(outcome.tally.candidates)
    steps = len(outcome.tally.profile.counts) * m * min(m, 30) + 50 * m * m
    wanted = min(most, max(_FEWEST, _STEPS // steps))
    same, done, complete = 0, 0, True
    elected: dict[str, float] = defaultdict(float)
    try:
        for tally in tallies.within(budget):
            shares = recount(tally)
            done += 1
            same += shares.keys() == winners
            for name, share in shares.items():
                elected[name] += share
            budget.advance(done / wanted)
            if done == wanted or same == done == _UNANIMOUS:
                break
    except OutOfTime:
        complete = False
        if done < _FEWEST // 2:
            raise
    shares = {name: elected[name] / done for name in sorted(elected, key=lambda n: -elected[n])}
    return Stability(same / done, done, shares, _WINDOW if recount.windowed else None, complete)


class _Recount:
    """Gives each winner's share of a seat in a reweighted tally."""

    def __init__(self, outcome: Outcome, rule: str, scale: int, budget: Budget) -> None:
        tally, result = outcome.tally, outcome.results[rule]
        self._decide, self._settings, self._budget = RULES[rule].decide, outcome.settings, budget
        if model := RULES[rule].model:
            self._settings = model.held(self._settings, result, scale)
        self.windowed = RULES[rule].costly and len(tally.candidates) > _WINDOW
        order = np.array([tally.candidates.index(name) for name in result.ranking])
        self._order = self._improved(tally, order) if self.windowed else order

    def __call__(self, tally: Tally) -> dict[str, float]:
        settings, safe = self._settings, dict[str, float]()
        if self.windowed:
            window = Window.around(self._improved(tally, self._order), settings.seats, _WINDOW)
            safe = dict.fromkeys(tally.names(window.above), 1.0)
            tally, settings = window.tally(tally), replace(settings, seats=window.seats)
        result = self._decide(tally, settings, self._budget.share(1))
        self._budget.check()
        return safe | _shares(result, settings.seats)

    def _improved(self, tally: Tally, order: np.ndarray) -> np.ndarray:
        return local_search.improved(tally.margins, order, 0, 0, self._budget)


def _shares(result: Result, seats: int) -> dict[str, float]:
    sharing = (result.settled and result.tied) or result.winners
    part = min(1.0, (seats - len(result.winners) + len(sharing)) / len(sharing))
    return dict.fromkeys(result.winners, 1.0) | dict.fromkeys(sharing, part)
