"""Explaining a count: analyses that run after it, under a time limit of their own."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from rules import framework
from rules.analyses import variations
from rules.analyses.findings import Findings
from rules.analyses.reweighting import Reweighting
from rules.analyses.stability import Stability, stability
from rules.arrays import Ints
from rules.bayes.condorcet import Condorcet
from rules.budget import Budget, OutOfTime
from rules.counts.outcome import Document, Outcome, plain
from rules.counts.run import WATCH_SECONDS, Progress
from rules.counts.warnings import PropertyWarning, importance
from rules.errors import InputError
from rules.framework.beliefs import UNIFORM, Noise
from rules.models.curve import Curve, curve
from rules.models.fit import Fit, fit
from rules.models.truth import Truth, truth
from rules.settings import DEFAULT_TIME_LIMIT, Settings
from rules.solvers.kemeny.ordering import good_order


@dataclass(frozen=True)
class Explanation:
    """The analyses of one `rule`'s result. `unfinished` names those that time cut short.

    A part is None where it is unfinished, or does not apply.
    """

    rule: str
    stability: Mapping[str, Stability] = field(default_factory=dict)
    truth: Truth | None = None
    fit: Fit | None = None
    curve: Curve | None = None
    other_reading: variations.OtherReading | None = None
    withdrawals: tuple[variations.Withdrawal, ...] = ()
    unfinished: tuple[str, ...] = ()
    warnings: tuple[PropertyWarning, ...] = ()

    def added_to(self, document: Document) -> Document:
        """A copy of the count's document with all this in it, in place of any earlier one."""
        part = plain(self)
        earlier = [w for w in document["warnings"] if w["code"] not in Findings.CODES]
        shares = {rule: found.share for rule, found in self.stability.items()}
        return document | {
            "results": {
                rule: result | {"stability": shares.get(rule)}
                for rule, result in document["results"].items()
            },
            "warnings": sorted(earlier + part.pop("warnings"), key=lambda w: importance(w["code"])),
            "explanation": part,
        }


def explain(
    outcome: Outcome,
    rule: str,
    *,
    time_limit: float = DEFAULT_TIME_LIMIT,
    watch: Callable[[Progress], None] | None = None,
) -> Explanation:
    """Analyse one rule's result, and the stability of every rule's.

    The most important analyses go first, and none may take more than half of the time that is
    left. Each is seeded from the ballots. `watch` is called as it is by `count`.

    >>> from rules import Profile, count
    >>> profile = Profile.from_rankings(["A", "B"], [["A", "B"], ["B", "A"]], [30, 20])
    >>> round(explain(count(profile), "fb1").stability["fb1"].share, 1)
    0.9
    """
    if rule not in outcome.results:
        raise InputError(f"“{rule}” is not among the rules of this count.")
    work = _Work(outcome, rule, Budget(Settings(time_limit=float(time_limit)).time_limit))
    with ThreadPoolExecutor(1) as pool:
        try:
            future = pool.submit(work.run)
            while wait([future], WATCH_SECONDS).not_done:
                if watch:
                    watch(work.progress)
        finally:
            work.budget.stop()
    return future.result()


class _Work:
    """The analyses in turn. Each fills in its part of the explanation."""

    def __init__(self, outcome: Outcome, rule: str, budget: Budget) -> None:
        self._outcome, self._tally, self._rule, self.budget = outcome, outcome.tally, rule, budget
        self._found = Explanation(rule)
        self._steps = list(self._plan())
        self._now = 0, "Starting", budget
        self._tallies: Reweighting | None = None
        self._learned: framework.Belief | None = None

    @property
    def progress(self) -> Progress:
        done, stage, budget = self._now
        share = (done + budget.fraction) / max(1, len(self._steps))
        return Progress(max(share, self.budget.fraction), stage, self._outcome)

    def run(self) -> Explanation:
        for done, (part, stage, step) in enumerate(self._steps):
            budget = self.budget.share(0.5 if self._steps[done + 1 :] else 1)
            self._now = done, stage, budget
            try:
                budget.check()
                step(budget)
            except OutOfTime:
                self._keep(unfinished=tuple(dict.fromkeys((*self._found.unfinished, part))))
        return replace(self._found, warnings=tuple(self._warnings()))

    def _plan(self) -> Iterator[tuple[str, str, Callable[[Budget], None]]]:
        settled = [rule for rule, result in self._outcome.results.items() if result.settled]
        if self._rule in settled:
            yield "stability", "Reweighting the ballots", partial(self._stability, self._rule)
        yield "truth", "Placing the candidates", self._truth
        if self._tally.wins.any():
            yield "fit", "Checking the model's fit", self._fit
            yield "curve", "Counting at each φ", self._curve
        if self._tally.wins.any() and self._rule in settled:
            yield "other_reading", "Reading unranked the other way", self._other_reading
            yield "withdrawals", "Withdrawing each loser", self._withdrawals
        for rule in settled:
            if rule != self._rule:
                yield "stability", "Reweighting for the other rules", partial(self._stability, rule)

    def _keep(self, **parts: Any) -> None:
        self._found = replace(self._found, **parts)

    def _stability(self, rule: str, budget: Budget) -> None:
        unranked = self._outcome.settings.unranked
        self._tallies = self._tallies or Reweighting(self._tally, unranked, budget)
        found = stability(self._outcome, rule, self._tallies, budget)
        self._keep(stability={**self._found.stability, rule: found})
        if not found.complete:
            raise OutOfTime

    def _belief(self, phi: float | None, budget: Budget) -> framework.Belief:
        if phi is None and self._learned:
            return self._learned
        belief = framework.mallows(self._tally, phi, budget=budget.share(1))
        self._learned = self._learned if phi else belief
        return belief

    def _truth(self, budget: Budget) -> None:
        settings = self._outcome.settings
        self._keep(truth=truth(self._belief(settings.phi, budget), settings.seats))

    def _order(self, budget: Budget) -> Ints:
        order = good_order(self._tally.margins, budget)
        budget.check()
        return order

    def _fit(self, budget: Budget) -> None:
        phi = self._belief(None, budget).noise.mean
        self._keep(fit=fit(self._outcome, self._order(budget), phi, budget))

    def _curve(self, budget: Budget) -> None:
        if self._rule == "fb2":
            likelihood = Condorcet(self._tally, budget).log_likelihood
            rule, noise = "fb2", Noise.of(None, likelihood, UNIFORM, budget)
        else:
            rule, noise = "fb1", self._belief(None, budget).noise
        self._keep(curve=curve(self._outcome, rule, self._order(budget), noise.supported, budget))

    def _other_reading(self, budget: Budget) -> None:
        other = variations.other_reading(self._outcome, self._rule, budget)
        self._keep(other_reading=other)
        if other and not other.settled:
            raise OutOfTime

    def _withdrawals(self, budget: Budget) -> None:
        for case in variations.withdrawals(self._outcome, self._rule, budget):
            self._keep(withdrawals=(*self._found.withdrawals, case))
        if not all(case.settled for case in self._found.withdrawals):
            raise OutOfTime

    def _warnings(self) -> Iterator[PropertyWarning]:
        found, result = self._found, self._outcome.results[self._rule]
        if not result.settled or len(result.winners) > self._outcome.settings.seats:
            return
        findings = Findings(self._outcome, self._rule, found.stability.get(self._rule))
        if found.other_reading:
            yield from findings.of_reading(found.other_reading)
        if found.curve:
            yield from findings.of_curve(found.curve)
        yield from findings.of_withdrawals(found.withdrawals)
        if found.fit:
            yield from findings.of_fit(found.fit)
