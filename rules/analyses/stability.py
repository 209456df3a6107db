"""Stability: who is elected in the electorates that the ballots may have come from."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from rules.arrays import Floats, descending
from rules.ballots import likeness
from rules.ballots.profile import Profile
from rules.ballots.reweighting import Electorates, Reweighting, cost_of_margins, cost_of_tally
from rules.budget import Budget, OutOfTime, Stage
from rules.counts.outcome import Outcome
from rules.counts.progress import Progress, Watch, unless_compiling, watched
from rules.prose.values import Brief
from rules.registry import RULES, Rule
from rules.results.lottery import LotteryResult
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
    """

    share: float
    reweightings: int
    elected: dict[str, float]
    among: int | None
    complete: bool
    tempered: bool = False


def is_quick(outcome: Outcome, rule: str) -> bool:
    """Whether the stability should take no more than about a second."""
    return _FEWEST * _cost(outcome.tally.profile, RULES[rule]) <= _QUICK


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
    # A transfer count reads every ballot from the top, whatever unranked means.
    unranked = "last" if row.with_lot else settings.unranked
    ballots = Reweighting(
        outcome.tally.profile, unranked, settings.seats, row.reads_only_pairs, budget
    )
    names, profile = ballots.tally.candidates, ballots.tally.profile
    won, held = np.isin(names, result.winners), np.isin(names, settings.seated)
    kinds = likeness.kinds(ballots.tally.wins, ballots.marks, won + 2 * held, budget)
    cost, seats = _cost(profile, row), np.zeros(len(names))
    same, done, work, complete = 0, 0, 0.0, True
    try:
        for electorates in ballots.electorates(budget):
            shares, counted_singly = _counted(row, electorates, settings, budget)
            seats += shares.sum(axis=0)
            same += int(((shares > 0) == won).all(axis=1).sum())
            done += len(shares)
            work += cost * len(shares) + cost_of_tally(profile) * counted_singly
            budget.advance(min(work / (WORK + 1), done / _FEWEST))
            if done >= _FEWEST and (work >= WORK or _is_precise(seats / done, done)):
                break
    except OutOfTime:
        complete = False
        if done < _FEWEST // 4:
            raise
    means = likeness.evened(seats / done, kinds).clip(max=1)
    elected = {names[c]: float(means[c]) for c in descending(means) if means[c]}
    return Stability(same / done, done, elected, None, complete, tempered=True)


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


def _counted(
    rule: Rule, electorates: Electorates, settings: Settings, budget: Budget
) -> tuple[Floats, int]:
    """Each candidate's share of a seat in each electorate, and how many the rule itself counted."""
    names = electorates.ballots.tally.candidates
    shares = np.full((len(electorates.weights), len(names)), np.nan)
    if rule.with_many_voters:
        scores = rule.with_many_voters(electorates, settings)
        is_decided = ~np.isnan(scores[:, 0])
        shares[is_decided] = _by_score(scores[is_decided], settings.seats)
    undecided = np.flatnonzero(np.isnan(shares[:, 0])).tolist()
    for row in undecided:
        result = rule.decide(electorates.tally(row), settings, budget.share(1))
        budget.check()
        found = seat_shares(rule, result, settings.seats)
        shares[row] = [found.get(name, 0) for name in names]
    return shares, len(undecided)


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
