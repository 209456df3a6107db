"""Stability: who is elected in the electorates that the ballots may have come from."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from rules.analyses.restricted import shares_by_quality, shares_under
from rules.arrays import Floats, Ints, descending
from rules.ballots import likeness
from rules.ballots.profile import Profile
from rules.ballots.reweighting import Electorates, Reweighting, cost_of_margins, cost_of_tally
from rules.ballots.tally import Tally
from rules.bayes.thurstone.fit import fit
from rules.budget import Budget, OutOfTime, Stage
from rules.counts.outcome import Outcome
from rules.counts.progress import Progress, Watch, unless_compiling, watched
from rules.counts.restrictions import Restrictions
from rules.framework.qualities import true_orders
from rules.prose.values import Brief
from rules.registry import RULES, Rule
from rules.results.lottery import LotteryResult
from rules.results.qualities import QualityResult
from rules.results.result import Result
from rules.settings import Settings

STANDARD_ERROR = 0.005
"""Drawing stops when every share is known this closely: after 400 to about 10,000 electorates."""
WORK = 150_000
"""It also stops after this much work, in nominal microseconds. A clock would not repeat itself."""
_FEWEST = 200
"""The fewest electorates, whatever the work. Out of time, a quarter as many will do."""
_QUICK = 1_000_000
"""The most work that a winner may be kept waiting for."""


@dataclass(frozen=True)
class Stability(Brief):
    """The `share` of some `reweightings` of the ballots that gave the same winners.

    `elected` is how often each candidate took a seat, a tie counting in part. Releases up to
    0.4.0 used weights that were not `tempered`, and solved some rules `among` a few candidates.
    A rule with qualities needs no reweightings: its model gives the same figures.
    """

    share: float
    reweightings: int
    elected: dict[str, float]
    among: int | None
    complete: bool
    tempered: bool = False

    @classmethod
    def stated_by(cls, result: Result | None) -> Self | None:
        """None unless the result itself has these figures."""
        if not isinstance(result, QualityResult):
            return None
        elected = {name: result.probability[name] for name in result.ranking}
        return cls(result.same_winners, 0, elected, None, complete=True, tempered=True)


def is_quick(outcome: Outcome, rule: str) -> bool:
    """Whether the stability should take no more than about a second."""
    if RULES[rule].gives_qualities:
        return True
    counts = 1 + 2 * outcome.settings.seats if _restrictions(outcome, rule) else 1
    return _FEWEST * counts * _cost(outcome.tally.profile, RULES[rule]) <= _QUICK


def watched_stability(
    outcome: Outcome, rule: str, time_limit: float, watch: Watch | None = None
) -> Stability | None:
    """The stability by itself, ahead of any explanation. None if the time was far too short."""
    budget = Budget(time_limit)

    def progress() -> Progress:
        return Progress(budget.fraction, unless_compiling(Stage("stability")), outcome)

    try:
        return watched(partial(stability, outcome, rule, budget), budget, watch, progress)
    except OutOfTime:
        return None


def stability(outcome: Outcome, rule: str, budget: Budget) -> Stability:
    """Count huge electorates by a rule whose result is settled."""
    row, result, settings = RULES[rule], outcome.results[rule], outcome.settings
    if stated := Stability.stated_by(result):
        limits = _restrictions(outcome, rule)
        return _by_quality_under(limits, outcome, budget) if limits else stated
    # A transfer count reads every ballot from the top, whatever unranked means.
    unranked = "last" if row.with_lot else settings.unranked
    ballots = Reweighting(
        outcome.tally.profile, unranked, settings.seats, row.reads_only_pairs, budget
    )
    names, profile = ballots.tally.candidates, ballots.tally.profile
    won, held = np.isin(names, result.winners), np.isin(names, settings.seated)
    roles, restrictions = won + 2 * held, _restrictions(outcome, rule)
    if restrictions:
        won = np.isin(names, outcome.selected)
        roles = won + 2 * held + 4 * _parts_in(restrictions, names)
    kinds = likeness.kinds(ballots.tally.wins, ballots.marks, roles, budget)
    counting, seats = _Counting(row, settings, profile, budget), np.zeros(len(names))
    same, done, complete = 0, 0, True
    try:
        for electorates in ballots.electorates(budget):
            shares = counting.shares(electorates, restrictions)
            seats += shares.sum(axis=0)
            same += int(((shares > 0) == won).all(axis=1).sum())
            done += len(shares)
            work = counting.work
            budget.advance(min(work / (WORK + 1), done / _FEWEST))
            if done >= _FEWEST and (work >= WORK or _is_precise(seats / done, done)):
                break
    except OutOfTime:
        complete = False
        if done < _FEWEST // 4:
            raise
    elected = _by_name(seats / done, kinds, names)
    return Stability(same / done, done, elected, None, complete, tempered=True)


def _by_quality_under(restrictions: Restrictions, outcome: Outcome, budget: Budget) -> Stability:
    """Who would be seated if each draw from the posterior were the truth."""
    tally, names = outcome.tally, outcome.tally.candidates
    orders = true_orders(fit(tally.profile, tally.unranked, budget)).orders
    shares, won = shares_by_quality(restrictions, tally, orders), np.isin(names, outcome.selected)
    kinds = likeness.kinds(tally.wins, [], won + 2 * _parts_in(restrictions, names), budget)
    same = float(((shares > 0) == won).all(axis=1).mean())
    elected = _by_name(shares.mean(axis=0), kinds, names)
    return Stability(same, len(orders), elected, None, complete=True, tempered=True)


def _parts_in(restrictions: Restrictions, names: tuple[str, ...]) -> Ints:
    """A number for each candidate, shared by those whom the restrictions treat alike."""
    marks = [(name == restrictions.none, restrictions.groups.get(name, "")) for name in names]
    return np.array([marks.index(each) for each in marks])


def _by_name(shares: Floats, kinds: Ints, names: tuple[str, ...]) -> dict[str, float]:
    means = likeness.evened(shares, kinds).clip(max=1)
    return {names[c]: float(means[c]) for c in descending(means) if means[c]}


def _restrictions(outcome: Outcome, rule: str) -> Restrictions | None:
    """They bind only the official rule."""
    found = outcome.restrictions
    return found if found and found.rule == rule else None


def _cost(profile: Profile, rule: Rule) -> float:
    """The nominal microseconds for each electorate."""
    rankings, m = len(profile.counts), len(profile.candidates)
    if rule.with_many_voters is None:
        return cost_of_tally(profile)
    if rule.reads_only_pairs:
        # With more than a dozen candidates, a cycle is likely and takes a search.
        return cost_of_margins(profile) + 3 * max(0, min(m, 24) - 12)
    return 2 + rankings * (0.05 + min(m, rankings) / 100) + m * m / 500


def _is_precise(shares: Floats, done: int) -> bool:
    """The 4 keeps a short run in which all agree from passing for certainty."""
    return bool(((shares * (1 - shares)).max() + 4 / done) / done <= STANDARD_ERROR**2 * 1.001)


@dataclass
class _Counting:
    """Finds each candidate's share of a seat in each electorate, and adds up the nominal `work`."""

    rule: Rule
    settings: Settings
    profile: Profile
    budget: Budget
    work: float = 0.0

    def shares(self, electorates: Electorates, restrictions: Restrictions | None) -> Floats:
        of_batch = partial(self._of_batch, electorates)
        if restrictions is None:
            return of_batch(self.settings.seats)
        if self.rule.with_lot:  # It is counted once, and not through `of_batch`.
            self.work += _cost(self.profile, self.rule) * len(electorates.weights)
        of_one = partial(self._of_one, self.settings)
        return shares_under(restrictions, electorates, self.settings, of_batch, of_one)

    def _of_batch(self, electorates: Electorates, seats: int) -> Floats:
        self.budget.check()
        settings = replace(self.settings, seats=seats)
        shares = np.full((len(electorates.weights), len(self.profile.candidates)), np.nan)
        if self.rule.with_many_voters:
            scores = self.rule.with_many_voters(electorates, settings)
            is_decided = ~np.isnan(scores[:, 0])
            shares[is_decided] = _by_score(scores[is_decided], seats)
        undecided = np.flatnonzero(np.isnan(shares[:, 0])).tolist()
        for row in undecided:
            shares[row] = self._of_one(settings, electorates.tally(row))
        self.work += _cost(self.profile, self.rule) * len(shares)
        return shares

    def _of_one(self, settings: Settings, tally: Tally) -> Floats:
        result = self.rule.decide(tally, settings, self.budget.share(1))
        self.budget.check()
        self.work += cost_of_tally(self.profile)
        found = seat_shares(self.rule, result, settings.seats)
        return np.array([found.get(name, 0.0) for name in tally.candidates])


def _by_score(scores: Floats, seats: int) -> Floats:
    """Those who tie for the last seats share them equally, as a lot would have it."""
    last = np.sort(scores)[:, -seats, None]
    above, level = scores > last, scores == last
    left = seats - above.sum(axis=1, keepdims=True)
    shares: Floats = above + level * left / level.sum(axis=1, keepdims=True)
    return shares


def seat_shares(rule: Rule, result: Result, seats: int) -> dict[str, float]:
    """Each winner's chance of a seat once any lot is drawn."""
    if rule.lottery and isinstance(result, LotteryResult) and result.settled:
        return result.lottery
    sharing = (result.settled and result.tied) or result.winners
    part = min(1.0, (seats - len(result.winners) + len(sharing)) / len(sharing))
    return dict.fromkeys(result.winners, 1.0) | dict.fromkeys(sharing, part)
