"""Stability: who is elected in the electorates that the ballots may have come from."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

import numpy as np

from rules.analyses.restricted import shares_by_quality, shares_under
from rules.arrays import Floats, Ints, descending
from rules.ballots import likeness
from rules.ballots.edits import among_only, without
from rules.ballots.reweighting import Electorates, Reweighting, Size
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
from rules.results.tiers import TierResult
from rules.settings import Settings, Unranked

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
    size, row = Size.of(outcome.tally.profile), RULES[rule]
    return (
        size.cost_of_reading(row.reads_only_pairs) + _FEWEST * counts * _cost(size, row) <= _QUICK
    )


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
    return dict(Stabilities(outcome).of([rule], budget))[rule]


class Stabilities:
    """For several rules of one outcome. Those that read the ballots alike share the work."""

    def __init__(self, outcome: Outcome) -> None:
        self._outcome = outcome
        self._read: dict[tuple[Unranked, bool], Reweighting] = {}

    def of(self, rules: Sequence[str], budget: Budget) -> Iterator[tuple[str, Stability]]:
        """Given time, each is as it would be alone. Raises `OutOfTime` if some cannot be given."""
        outcome, alike = self._outcome, dict[tuple[Unranked, bool], list[str]]()
        for rule in rules:
            if stated := Stability.stated_by(outcome.results[rule]):
                limits = _restrictions(outcome, rule)
                yield rule, _by_quality_under(limits, outcome, budget) if limits else stated
            else:
                # A transfer count reads every ballot from the top, whatever unranked means.
                unranked = "last" if RULES[rule].with_lot else outcome.settings.unranked
                alike.setdefault((unranked, RULES[rule].reads_only_pairs), []).append(rule)
        for (unranked, pairs_only), group in alike.items():
            if (unranked, pairs_only) not in self._read:
                self._read[unranked, pairs_only] = Reweighting(
                    outcome.tally.profile, unranked, outcome.settings.seats, pairs_only, budget
                )
            yield from self._together(group, self._read[unranked, pairs_only], budget)

    def _together(
        self, rules: list[str], ballots: Reweighting, budget: Budget
    ) -> Iterator[tuple[str, Stability]]:
        going = {rule: _Totals(self._outcome, rule, ballots, budget) for rule in rules}
        try:
            for electorates in ballots.electorates(budget):
                for rule, totals in list(going.items()):
                    totals.add(electorates)
                    if totals.are_enough:
                        yield rule, going.pop(rule).stability(complete=True)
                if not going:
                    return
                budget.advance(min(totals.fraction for totals in going.values()))
        except OutOfTime:
            usable = {rule: totals for rule, totals in going.items() if totals.done >= _FEWEST // 4}
            yield from ((rule, totals.stability(complete=False)) for rule, totals in usable.items())
            if len(usable) < len(going):
                raise


class _Totals:
    """Who has been elected by one rule, in the electorates that are `done`."""

    def __init__(self, outcome: Outcome, rule: str, ballots: Reweighting, budget: Budget) -> None:
        self._names = names = ballots.tally.candidates
        self._restrictions = limits = _restrictions(outcome, rule)
        self._won = np.isin(names, outcome.selected if limits else outcome.results[rule].winners)
        roles = self._won + 2 * np.isin(names, outcome.settings.seated)
        roles += 4 * _parts_in(limits, names) if limits else 0
        self._kinds = likeness.kinds(ballots.tally.wins, ballots.marks, roles, budget)
        self._counting = _Counting(RULES[rule], outcome.settings, ballots.size, budget)
        self._seats, self._same, self.done = np.zeros(len(names)), 0, 0

    def add(self, electorates: Electorates) -> None:
        shares = self._counting.shares(electorates, self._restrictions)
        self._seats += shares.sum(axis=0)
        self._same += int(((shares > 0) == self._won).all(axis=1).sum())
        self.done += len(shares)

    @property
    def fraction(self) -> float:
        return min(self._counting.work / (WORK + 1), self.done / _FEWEST)

    @property
    def are_enough(self) -> bool:
        done, is_spent = self.done, self._counting.work >= WORK
        return done >= _FEWEST and (is_spent or _is_precise(self._seats / done, done))

    def stability(self, complete: bool) -> Stability:
        elected = _by_name(self._seats / self.done, self._kinds, self._names)
        return Stability(self._same / self.done, self.done, elected, None, complete, tempered=True)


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


def _cost(size: Size, rule: Rule) -> float:
    """The nominal microseconds for each electorate."""
    rankings, m = size.rankings, size.candidates
    if rule.with_many_voters is None:
        return size.cost_of_tally
    if rule.reads_only_pairs:
        # With more than a dozen candidates, a cycle is likely and takes a search.
        return size.cost_of_margins + 3 * max(0, min(m, 24) - 12)
    return 2 + size.pools / 20 + rankings * (0.04 + min(m, rankings) / 400) + m * m / 500


def _is_precise(shares: Floats, done: int) -> bool:
    """The 4 keeps a short run in which all agree from passing for certainty."""
    return bool(((shares * (1 - shares)).max() + 4 / done) / done <= STANDARD_ERROR**2 * 1.001)


@dataclass
class _Counting:
    """Finds each candidate's share of a seat in each electorate, and adds up the nominal `work`."""

    rule: Rule
    settings: Settings
    size: Size
    budget: Budget
    work: float = 0.0
    _places: dict[int, Floats] = field(default_factory=dict)
    """By the row of this batch, from a rule whose tiers are the same for any number of seats."""

    def shares(self, electorates: Electorates, restrictions: Restrictions | None) -> Floats:
        self._places.clear()
        of_batch = partial(self._of_batch, electorates)
        if restrictions is None:
            return of_batch(self.settings.seats)
        if self.rule.with_lot:  # It is counted once, and not through `of_batch`.
            self.work += _cost(self.size, self.rule) * len(electorates)
        of_one = partial(self._of_one, self.settings, electorates)
        return shares_under(restrictions, electorates, self.settings, of_batch, of_one)

    def _of_batch(self, electorates: Electorates, seats: int) -> Floats:
        self.budget.check()
        settings = replace(self.settings, seats=seats)
        shares = np.full((len(electorates), self.size.candidates), np.nan)
        if self.rule.with_many_voters:
            scores = self.rule.with_many_voters(electorates, settings)
            is_decided = ~np.isnan(scores[:, 0])
            shares[is_decided] = _by_score(scores[is_decided], seats)
        undecided = np.flatnonzero(np.isnan(shares[:, 0])).tolist()
        for row in undecided:
            shares[row] = self._of_one(settings, electorates, row)
        self.work += _cost(self.size, self.rule) * len(shares)
        return shares

    def _of_one(
        self, settings: Settings, electorates: Electorates, row: int, out: Collection[str] = ()
    ) -> Floats:
        """By the rule itself, with a share for each candidate who is not struck `out`."""
        if row in self._places and not out:
            return _by_score(-self._places[row][None], settings.seats)[0]
        if self.rule.reads_only_pairs:
            tally = electorates.pairs(row)
            tally = among_only(
                tally, [c for c, name in enumerate(tally.candidates) if name not in out]
            )
            self.work += self.size.cost_of_rule
        else:
            tally = electorates.tally(row)
            tally = Tally.of(without(tally.profile, out), tally.unranked) if out else tally
            self.work += self.size.cost_of_tally
        result = self.rule.decide(tally, settings, self.budget.share(1))
        self.budget.check()
        if isinstance(result, TierResult) and self.rule.many_seats and not out:
            self._places[row] = np.array([result.place[name] for name in tally.candidates])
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
