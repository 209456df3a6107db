"""The figures and tables under a contest's answer. They all come from its first count."""

from collections.abc import Sequence
from functools import cached_property

from django.core.paginator import Paginator

from elections.display.circle import Circle
from elections.display.matrix import Matrix, window
from elections.display.noise import AcrossNoise
from elections.display.pair import Pair
from elections.display.rounds import Rounds
from elections.display.true_places import PlaceRow, place_rows
from elections.display.verdicts import Verdict, verdict
from elections.display.workings import Workings, workings
from rules import RULES
from rules.analyses.variations import Withdrawal
from rules.election.outcome import ContestOutcome
from rules.exports import graph_layout

MATRIX_LEADERS = 15
MATRIX_PAGE = 25

_ANALYSES = {
    "stability": "stability",
    "truth": "the true places",
    "fit": "the model's fit",
    "curve": "the chart across φ",
    "other_reading": "the other reading of unranked",
    "withdrawals": "withdrawals",
}


class Evidence:
    """`beside` are the rules that are counted beside the official one."""

    def __init__(self, outcome: ContestOutcome, beside: Sequence[str]) -> None:
        self.outcome, self._count, self._beside = outcome, outcome.count, beside
        self.order, self.explanation = outcome.count.order, outcome.explanation

    @property
    def is_long(self) -> bool:
        """Whether the matrix on the results page has only the leaders."""
        return len(self.order) > MATRIX_LEADERS

    @cached_property
    def rounds(self) -> Rounds | None:
        """The official rule's, if it transfers votes."""
        return Rounds.of(self._count.decisive, self._count.selection)

    @cached_property
    def workings(self) -> Workings | None:
        """The official rule's, if it has any."""
        result = self._count.decisive
        return workings(result, self._count.selection) if result else None

    @cached_property
    def deciding_pair(self) -> Pair | None:
        """The last whom the count elects, and the first whom it neither elects nor passes over."""
        inside = [name for name in self.order if name in self._count.winners]
        passed = self._count.selection.passed_over if self._count.selection else ()
        out_of_the_race = {*inside, *(each.name for each in passed)}
        outside = [name for name in self.order if name not in out_of_the_race]
        return Pair(self.outcome, inside[-1], outside[0]) if inside and outside else None

    @cached_property
    def graph(self) -> graph_layout.Graph:
        return graph_layout.of_leaders(self.outcome)

    @property
    def has_graph(self) -> bool:
        """In a sparse log the leaders may never have met, which leaves nothing to draw."""
        return len(self.order) > 1 and bool(self.graph.edges or not self.outcome.qualities)

    @cached_property
    def matrix(self) -> Matrix:
        leaders = Paginator(self.order, MATRIX_LEADERS).page(1)
        return window(self._count, leaders, leaders)

    def matrix_page(self, rows: str | None, columns: str | None) -> Matrix:
        pages = Paginator(self.order, MATRIX_PAGE)
        return window(self._count, pages.get_page(rows), pages.get_page(columns))

    @cached_property
    def verdicts(self) -> list[Verdict]:
        """Every rule's answer, the official one first."""
        rules = dict.fromkeys([self._count.rule, *self._beside])
        return [verdict(self.outcome, rule) for rule in rules]

    @cached_property
    def comparisons(self) -> list[Verdict]:
        compared = self.outcome.analysis.comparisons if self.outcome.analysis else ()
        return [verdict(self.outcome, rule) for rule in RULES if rule in compared]

    @cached_property
    def circle(self) -> Circle | None:
        return Circle.of(self.outcome)

    @cached_property
    def noise(self) -> AcrossNoise | None:
        curve = self.explanation and self.explanation.curve
        return AcrossNoise(curve) if curve else None

    @cached_property
    def places(self) -> list[PlaceRow]:
        truth = self.explanation and self.explanation.truth
        return place_rows(truth) if truth and len(self.order) > 2 else []

    @property
    def cut_short(self) -> list[str]:
        return [_ANALYSES[part] for part in self.explanation.unfinished] if self.explanation else []

    @property
    def spoilers(self) -> list[Withdrawal]:
        """The withdrawals of one loser that change the winners, or may."""
        if not (self.explanation and self._count.official):
            return []
        winners = set(self._count.official.winners)
        return [case for case in self.explanation.withdrawals if set(case.winners) != winners]
