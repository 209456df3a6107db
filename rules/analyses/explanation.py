"""Explaining a count: analyses that run after it, under a time limit of their own."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from rules.analyses import variations
from rules.analyses.confidence import confidence_in
from rules.analyses.findings import Findings
from rules.analyses.stability import Stabilities, Stability
from rules.budget import Budget, OutOfTime, Stage
from rules.counts.outcome import Outcome
from rules.counts.progress import Progress, Watch, check_watch, watched
from rules.counts.report import Report, check_counted
from rules.counts.warnings import PropertyWarning, Warnings
from rules.documents import Document, parse, plain
from rules.errors import InputError
from rules.models.curve import Curve
from rules.models.fit import Fit
from rules.models.truth import Truth
from rules.prose.values import Brief, described
from rules.registry import RULES, model_for
from rules.settings import DEFAULT_TIME_LIMIT, Settings


@dataclass(frozen=True)
class Explanation(Brief):
    """The analyses of one `rule`'s result. `unfinished` names those that time cut short.

    A part is None where it is unfinished, or does not apply.
    """

    rule: str
    stability: dict[str, Stability] = field(default_factory=dict)
    truth: Truth | None = None
    fit: Fit | None = None
    curve: Curve | None = None
    other_reading: variations.OtherReading | None = None
    withdrawals: tuple[variations.Withdrawal, ...] = ()
    unfinished: tuple[str, ...] = ()
    warnings: Warnings = field(default_factory=Warnings)

    def with_warnings_of(self, count: Iterable[PropertyWarning]) -> Warnings:
        """A count's warnings and these, in place of any from an earlier explanation."""
        own = [warning for warning in count if warning.code not in Findings.CODES]
        return Warnings.gravest_first([*own, *self.warnings])

    def part(self) -> Document:
        """As it stands in a result document, where the warnings are with the count's."""
        return {key: value for key, value in plain(self).items() if key != "warnings"}

    def added_to(self, document: Document) -> Document:
        """A copy of the count's document with all this in it, in place of any earlier one."""
        if not isinstance(document, dict) or not {"results", "warnings"} <= document.keys():
            raise InputError(f"Pass outcome.document(), not {described(document)}.")
        shares = {rule: found.share for rule, found in self.stability.items()}
        found = self.stability.get(self.rule)
        sure = found and confidence_in(parse(Report, document), self.rule, found, self.truth)
        return document | {
            "results": {
                rule: result | {"stability": shares.get(rule)}
                for rule, result in document["results"].items()
            },
            "warnings": plain(self.with_warnings_of(parse(Warnings, document["warnings"]))),
            "confidence": plain(sure),
            "explanation": self.part(),
        }


def explain(
    outcome: Outcome,
    rule: str,
    *,
    time_limit: float = DEFAULT_TIME_LIMIT,
    watch: Watch | None = None,
    known: Stability | None = None,
) -> Explanation:
    """Analyse one rule's result, and the stability of every rule's.

    The most important analyses go first, and none may take more than half of the time that is
    left. Each is seeded from the ballots. `watch` is called as it is by `count`. The rule's
    stability is not worked out again if it is `known`.

    >>> from rules import Profile, count
    >>> profile = Profile.from_rankings(["A", "B"], [["A", "B"], ["B", "A"]], [30, 20])
    >>> round(explain(count(profile), "fb1").stability["fb1"].share, 1)
    0.9
    """
    if not isinstance(outcome, Outcome):
        raise InputError(f"Pass the Outcome that rules.count returns, not {described(outcome)}.")
    check_counted(rule, outcome.results)
    check_watch(watch)
    budget = Budget(Settings.given(time_limit=time_limit).time_limit)
    work = _Work(outcome, rule, budget, known)
    return watched(work.run, work.budget, watch, lambda: work.progress)


class _Work:
    """The analyses in turn. Each fills in its part of the explanation."""

    def __init__(
        self, outcome: Outcome, rule: str, budget: Budget, known: Stability | None
    ) -> None:
        self._outcome, self._tally, self._rule, self.budget = outcome, outcome.tally, rule, budget
        self._found = Explanation(rule)
        self._stabilities = Stabilities(outcome)
        if known:
            self._keep(stability={rule: known}, unfinished=() if known.complete else ("stability",))
        self._steps = list(self._plan())
        self._now = 0, "starting", budget

    @property
    def progress(self) -> Progress:
        done, stage, budget = self._now
        share = (done + budget.fraction) / max(1, len(self._steps))
        return Progress(max(share, self.budget.fraction), Stage(stage), self._outcome)

    def run(self) -> Explanation:
        for done, (part, step) in enumerate(self._steps):
            budget = self.budget.share(0.5 if self._steps[done + 1 :] else 1)
            self._now = done, part, budget
            try:
                budget.check()
                step(budget)
            except OutOfTime:
                self._keep(unfinished=tuple(dict.fromkeys((*self._found.unfinished, part))))
        return replace(self._found, warnings=Warnings(self._warnings()))

    def _plan(self) -> Iterator[tuple[str, Callable[[Budget], None]]]:
        settled = [rule for rule, result in self._outcome.results.items() if result.settled]
        if self._rule in settled and not self._found.stability:
            yield "stability", partial(self._stability, [self._rule])
        modelled, model = model_for(self._rule)
        for part, analyse in model.analyses(modelled, self._tally, self._outcome.settings):
            yield part, partial(self._by_the_model, part, analyse)
        is_judging = RULES[self._rule].is_judging(self._outcome.settings.unranked)
        if self._tally.wins.any() and self._rule in settled and not is_judging:
            yield "other_reading", self._other_reading
            yield "withdrawals", self._withdrawals
        others = [rule for rule in settled if rule != self._rule]
        # Rules that share a step keep pace with the slowest of them.
        if quick := [rule for rule in others if RULES[rule].is_quick_with_many_voters]:
            yield "stability", partial(self._stability, quick)
        for rule in others:
            if rule not in quick:
                yield "stability", partial(self._stability, [rule])

    def _keep(self, **parts: Any) -> None:
        self._found = replace(self._found, **parts)

    def _stability(self, rules: list[str], budget: Budget) -> None:
        for rule, found in self._stabilities.of(rules, budget):
            known = self._found.stability | {rule: found}
            order = dict.fromkeys([self._rule, *self._outcome.results])
            self._keep(stability={each: known[each] for each in order if each in known})
        if not all(self._found.stability[rule].complete for rule in rules):
            raise OutOfTime

    def _by_the_model(self, part: str, analyse: Callable[[Budget], object], budget: Budget) -> None:
        self._keep(**{part: analyse(budget)})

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
