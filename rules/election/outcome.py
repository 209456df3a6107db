"""A contest's outcome. Every page, file and answer that shows a result is a view of this."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

from rules.analyses.confidence import Confidence, confidence_in
from rules.analyses.explanation import Explanation
from rules.analyses.stability import Stability
from rules.counts.report import Report
from rules.counts.warnings import PropertyWarning, Warnings
from rules.documents import Document, field_names, plain
from rules.election.analysis import Analysis
from rules.election.contest import FrozenContest
from rules.election.count import ContestCount
from rules.election.ledger import Seat, Vacancy
from rules.election.selection import PassedOver
from rules.models.model import Model
from rules.registry import REFERENCE_RULE, RULES, Rule, model_for
from rules.results.probabilities import ProbabilityResult
from rules.results.qualities import QualityResult
from rules.results.result import Result

Standing = Literal[
    "elected",
    "elected-unopposed",
    "elected-by-lot",
    "elected-by-recount",
    "declined",
    "disqualified",
    "passed-over",
    "withdrew",
    "excluded",
    "no-quorum",
    "not-elected",
]
_OF_THE_BALLOTS = ("cycle", "never-compared", "unsettled")
_OF_A_FAVOURITE = ("majority-winner-loses", "condorcet-winner-loses")


@dataclass(frozen=True)
class Recount:
    """Why it was held, whom it left out, and its `count`, which is None until that begins."""

    vacancy: Vacancy
    passed_over: tuple[Seat, ...]
    count: ContestCount | None

    @property
    def cause(self) -> Document:
        """As the API and the record give it."""
        seat = self.vacancy.declined
        return {
            "declined": None if seat.disqualified_for else seat.name,
            "declined_in": seat.contest,
            "disqualified": seat.name if seat.disqualified_for else None,
            "reason": seat.disqualified_for or None,
        }


@dataclass(frozen=True)
class Probabilities:
    """The probabilities that are shown, the rule that gave them, and what they mean."""

    rule: Rule
    model: Model
    result: ProbabilityResult


@dataclass(frozen=True)
class ContestOutcome:
    """A contest's first `count`, and all that has followed from it.

    `elected` holds the seats now. It is None until that is decided, and always for a live count,
    a what-if or a file. `inconsistency` compares files that were counted as one. The official
    rule's `early_stability` comes ahead of the analysis, or without one.
    """

    count: ContestCount
    analysis: Analysis | None = None
    elected: tuple[str, ...] | None = None
    recounts: tuple[Recount, ...] = ()
    ballots_needed: int = 0
    inconsistency: Warnings = field(default_factory=Warnings)
    early_stability: Stability | None = None
    contest: FrozenContest | None = None
    """None for a file."""
    turnout: int | None = None
    """The people who took part. In a pairwise poll, the count's `ballots` are their answers."""

    @classmethod
    def of_file(
        cls,
        report: Report,
        inconsistency: Warnings,
        rule: str = REFERENCE_RULE,
        explanation: Explanation | None = None,
    ) -> Self:
        """A count outside any election. Its figures and any explanation concern one `rule`."""
        count = ContestCount(
            **vars(report),
            title="",
            rule=rule,
            struck=(),
            unopposed=None,
            quorate=True,
            by_lot=None,
            seating=None,
            purpose="file",
        )
        analysis = Analysis(explanation) if explanation else None
        return cls(count, analysis, inconsistency=inconsistency)

    def document(self) -> Document:
        """The one JSON form: the API's contest, `results.json`, and a file's result document."""
        document: Document = plain(self.count) | {"warnings": plain(self._counts_warnings)}
        if self.count.purpose == "file":
            report = {name: document[name] for name in field_names(Report)}
            return self.explanation.added_to(report) if self.explanation else report
        analysis = self.analysis and {
            "explanation": self.analysis.explanation.part(),
            "comparisons": plain(self.analysis.comparisons),
            "warnings": plain(self.warnings),
            "confidence": plain(self.confidence),
        }
        recounts = [
            {
                **recount.cause,
                "passed_over": [seat.name for seat in recount.passed_over],
                "result": plain(recount.count),
            }
            for recount in self.recounts
        ]
        return document | {
            "elected": plain(self.elected),
            "withdrawn": plain(self.withdrawn),
            "added": plain(self.added),
            "passed_over": plain(self.passed_over),
            "vacant": self.vacant,
            "ballots_needed": self.ballots_needed,
            "confidence": plain(self.confidence),
            "analysis": analysis,
            "recounts": recounts,
        }

    @property
    def rule(self) -> Rule:
        """The official one."""
        return RULES[self.count.rule]

    @property
    def kind(self) -> str:
        """`jury` or `pairs` for a judged contest, and otherwise empty."""
        return self.contest.kind if self.contest and self.contest.is_judged else ""

    @property
    def qualities(self) -> QualityResult | None:
        """The official result, if it has them."""
        return self.count.official if isinstance(self.count.official, QualityResult) else None

    @property
    def ballot_noun(self) -> str:
        """What the count's `ballots` are, in English."""
        return {"jury": "judge", "pairs": "answer"}.get(self.kind, "ballot")

    @property
    def seeks_order(self) -> bool:
        """Whether the whole order was asked for, and not only the best."""
        return bool(self.contest and self.contest.goal == "order")

    @cached_property
    def by_quality(self) -> list[str]:
        """The count's `order`. Where the whole of that was sought, the losers go by quality."""
        order, result = self.count.order, self.qualities
        if not (result and self.seeks_order):
            return list(order)
        losers = order[len(result.winners) :]
        return [*result.winners, *sorted(losers, key=lambda name: -round(result.quality[name], 9))]

    @property
    def withdrawn(self) -> tuple[str, ...]:
        return self.contest.withdrawn if self.contest else ()

    @property
    def added(self) -> tuple[str, ...]:
        """Those who were added while voting was open, and were counted."""
        added = self.contest.added if self.contest else ()
        return tuple(name for name in added if name in self.count.candidates)

    @cached_property
    def barely_compared(self) -> dict[str, int]:
        """Each added winner whom most ballots came too early for, with the most in any one pair."""
        count, found = self.count, {}
        for name in filter(count.winners.__contains__, () if self.kind else self.added):
            at = count.candidates.index(name)
            found[name] = max(
                won + row[at] for won, row in zip(count.wins[at], count.wins, strict=True)
            )
        return {name: n for name, n in found.items() if 2 * n < count.ballots - count.blanks}

    @cached_property
    def passed_over(self) -> tuple[PassedOver, ...]:
        """Those whom the restrictions kept from a seat, and who have had none since."""
        counts = [self.count, *(recount.count for recount in self.recounts)]
        found = (each for c in counts if c and c.selection for each in c.selection.passed_over)
        latest, since = {each.name: each for each in found}, (*self.starred, *self.declined)
        return tuple(each for name, each in latest.items() if name not in since)

    @property
    def vacant(self) -> int | None:
        """The seats that nobody holds. None until that is decided, and for a motion."""
        if self.contest is None or self.contest.is_motion or self.elected is None:
            return None
        return self.contest.seats - len(self.elected)

    @property
    def starred(self) -> tuple[str, ...]:
        """Those who hold the seats, or else those whom the count puts first."""
        return self.count.winners if self.elected is None else self.elected

    @property
    def declined(self) -> list[str]:
        """Those who gave up a seat in this contest, or were disqualified from one."""
        return [r.vacancy.declined.name for r in self.recounts if not r.vacancy.is_refill]

    @property
    def excluded(self) -> list[str]:
        """Those who were left out for winning an earlier contest, and have not won here since."""
        since = (*self.withdrawn, *(self.elected or ()), *self.declined)
        return [name for name in self.count.struck if name not in since]

    @property
    def everyone(self) -> list[str]:
        """All who were on the ballot, the leaders first."""
        return list(dict.fromkeys([*self.count.order, *self.count.struck]))

    def standing_of(self, name: str) -> Standing | None:
        """What became of a candidate. None where nobody is elected by this count, or not yet."""
        count = self.count
        if self.elected is None or count.seating is None:
            return None
        if name in self.elected:
            if name not in count.seating.elected:
                return "elected-by-recount"
            if name in count.seating.drawn:
                return "elected-by-lot"
            return "elected" if count.unopposed is None else "elected-unopposed"
        for seat in (r.vacancy.declined for r in self.recounts if not r.vacancy.is_refill):
            if seat.name == name:
                return "disqualified" if seat.disqualified_for else "declined"
        if name in (each.name for each in self.passed_over):
            return "passed-over"
        if name in count.struck:
            return "withdrew" if name in self.withdrawn else "excluded"
        return "not-elected" if count.quorate else "no-quorum"

    @property
    def explanation(self) -> Explanation | None:
        return self.analysis.explanation if self.analysis else None

    @property
    def stability(self) -> Stability | None:
        """Under the official rule."""
        return self.stability_under(self.count.rule)

    def stability_under(self, rule: str) -> Stability | None:
        early = self.early_stability if rule == self.count.rule else None
        found = early or (self.explanation.stability.get(rule) if self.explanation else None)
        if found or (rule == self.count.rule and self.count.selection):
            return found
        return Stability.stated_by(self.count.results.get(rule))

    @cached_property
    def confidence(self) -> Confidence | None:
        """How sure the first count's winners are."""
        return self.confidence_under(self.count.rule)

    def confidence_under(self, rule: str) -> Confidence | None:
        truth = self.explanation.truth if self.explanation else None
        count, found = self.count, self.stability_under(rule)
        if rule != count.rule:
            return confidence_in(count, rule, found, truth)
        if not count.selection:
            return confidence_in(count, rule, found, truth, count.winners)
        none = [count.selection.restrictions.none] * count.selection.none_wins
        sure = confidence_in(count, rule, found, None, [*count.winners, *none], count.preferred)
        return replace(sure, few_ballots=True) if sure and self.barely_compared else sure

    @cached_property
    def probabilities(self) -> Probabilities | None:
        """By the model that judges the official rule. A file without that count shows any other."""
        results = self.count.results
        if not results:
            return None
        judge, _ = model_for(self.count.rule, self.count.settings.seats)
        any_will_do = self.count.purpose == "file" and judge not in results
        for rule in results if any_will_do else [judge]:
            result, model = results.get(rule), RULES[rule].model
            if model and isinstance(result, ProbabilityResult) and result.error_bound < 1:
                return Probabilities(RULES[rule], model, result)
        return None

    @property
    def all_results(self) -> Mapping[str, Result]:
        """By the count's own rules, and by those that the analysis compared."""
        return {**self.count.results, **(self.analysis.comparisons if self.analysis else {})}

    @cached_property
    def warnings(self) -> Warnings:
        """The count's and the analysis's, the gravest first."""
        own = self._counts_warnings
        return self.explanation.with_warnings_of(own) if self.explanation else own

    @property
    def cautions(self) -> list[PropertyWarning]:
        """The warnings that bear on who is elected."""
        return [w for w in self.warnings if self.count.has_evidence and self._is_grave(w)]

    @property
    def remarks(self) -> list[PropertyWarning]:
        """The rest, which concern only the other rules or the lower places."""
        return [warning for warning in self.warnings if not self._is_grave(warning)]

    @property
    def _counts_warnings(self) -> Warnings:
        return Warnings([*self.inconsistency, *self.count.warnings])

    def _is_grave(self, warning: PropertyWarning) -> bool:
        if warning.code == "tie" or (warning.code == "unsettled" and self.count.by_lot):
            return False  # The headline tells of the official rule's tie and lot.
        if not self._holds_under_restrictions(warning):
            return False
        if warning.rule is None and self.rule.is_judging(self.count.settings.unranked):
            # Cycles abound, and other rules are misled, where each judge saw only a few.
            is_of_a_winner = not set(warning.candidates).isdisjoint(self.count.winners)
            return warning.code == "never-compared" and is_of_a_winner
        if warning.code == "rules-disagree" and self.rule.proportional:
            return self.count.settings.seats == 1  # With several seats, it is meant to differ.
        return warning.code != "lower-cycle" and warning.rule in (None, self.count.rule)

    def _holds_under_restrictions(self, warning: PropertyWarning) -> bool:
        """Warnings are of what the rules alone choose, which may not be who could be seated."""
        selection, seated = self.count.selection, self.count.preferred
        if not (selection and seated and self.count.official) or warning.code in _OF_THE_BALLOTS:
            return True
        if warning.code in _OF_A_FAVOURITE:
            return warning.candidates[0] not in seated.winners
        limits, preferring = selection.restrictions, self.count.preferring

        def is_restricted(name: str) -> bool:
            is_beaten = limits.none and preferring(name, limits.none) <= preferring(
                limits.none, name
            )
            return bool(is_beaten) or name in limits.groups

        is_same = set(seated.winners) == set(self.count.official.winners)
        return is_same and not any(map(is_restricted, warning.candidates))
