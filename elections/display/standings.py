"""The ranked list under a contest's answer: each candidate's chance, and one plain fact."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from django.utils.translation import gettext, ngettext

from rules.counts.report import Report
from rules.election.outcome import ContestOutcome
from rules.exports.intervals import Mark, marks_of
from rules.methods.borda import PointsResult
from rules.prose import labels, numbers
from rules.results.qualities import QualityResult, signed
from rules.results.result import Result
from rules.transfers.result import TransferResult
from rules.wording.restrictions import as_shown

LEADERS = 8
"""So many are listed where there is no room for all, with any lower ones who matter."""
_ALL_FIT = 10
_WORTH_A_ROW = 0.025
"""The least chance for which someone lower down is listed too."""
_LETTERS = 32


@dataclass(frozen=True)
class Placing:
    """`label` is the name as it is shown. `chance` is empty until it is known.

    `length` is that of its bar, out of 100. A quality has a `mark` in place of that.
    """

    place: int
    name: str
    label: str
    wins: bool
    tag: str
    chance: str
    length: str
    fact: str
    mark: Mark | None


class Standings:
    """In the official rule's order, for a count whose result is settled."""

    def __init__(self, outcome: ContestOutcome, result: Result, short: Mapping[str, str]) -> None:
        self._outcome, self._count, self._result = outcome, outcome.count, result
        self._short, self.confidence = short, outcome.confidence
        self._passed = {each.name: each for each in outcome.passed_over}
        tied = (self._count.chosen or result).tied
        self._awaiting_lot = () if self._count.seating else tied
        if self._count.selection:  # Whoever is passed over keeps the place that they won.
            self._places = places(self._count, self._count.order, (), ())
        else:
            order = outcome.by_quality if outcome.qualities else result.ranking
            self._places = places(self._count, order, self._count.winners, tied, outcome.qualities)
        self._order = list(self._places)

    @cached_property
    def all(self) -> list[Placing]:
        return self._rows(self._order)

    @cached_property
    def leaders(self) -> list[Placing]:
        if len(self._order) <= _ALL_FIT or self._outcome.seeks_order:
            return self.all
        first = self._order[: max(LEADERS, self._count.settings.seats + 1)]
        chances = self.confidence.chances if self.confidence else {}
        likeliest = sorted(chances, key=chances.__getitem__, reverse=True)[: len(first) + 2]
        rivals = (name for name in likeliest if chances[name] >= _WORTH_A_ROW)
        none = [self._count.selection.restrictions.none] if self._count.selection else []
        shown = {*first, *(self._outcome.elected or ()), *rivals, *none}
        return self._rows([name for name in self._order if name in shown])

    @property
    def is_cut(self) -> bool:
        return len(self.leaders) < len(self._order)

    def _rows(self, names: Sequence[str]) -> list[Placing]:
        outcome, found = self._outcome, self.confidence
        marks = marks_of(outcome.qualities, names) if outcome.qualities else {}
        return [
            Placing(
                self._places[name],
                name,
                as_shown(self._count, name),
                name in outcome.starred and name not in self._awaiting_lot,
                self._tag(name),
                found.percent_of(name) if found else "",
                numbers.length(found.chances[name]) if found else "0",
                self._fact(name),
                marks.get(name),
            )
            for name in names
        ]

    def _tag(self, name: str) -> str:
        if name in self._awaiting_lot:
            return gettext("Tied")
        standing = "passed-over" if name in self._passed else self._outcome.standing_of(name)
        return {
            "elected-by-lot": gettext("By lot"),
            "elected-by-recount": gettext("By recount"),
            "declined": gettext("Declined"),
            "disqualified": gettext("Disqualified"),
            "passed-over": gettext("Passed over"),
        }.get(standing or "", "")

    def _fact(self, name: str) -> str:
        passed = self._passed.get(name)
        if passed and passed.affiliation:
            return gettext("%(affiliation)s is at its cap") % {"affiliation": passed.affiliation}
        limits = self._count.selection.restrictions if self._count.selection else None
        if limits and name == limits.none and limits.seats > 1:
            return gettext("the chance that a seat stays vacant") if self.confidence else ""
        if isinstance(self._result, QualityResult) and not passed:
            return _quality(self._result, name)
        if isinstance(self._result, TransferResult) and self._result.rounds:
            return _in_the_rounds(self._result, name)
        if isinstance(self._result, PointsResult) and not passed:
            score = self._result.score[name]
            points = ngettext("%(number)s point", "%(number)s points", _for_plural(score))
            return points % {"number": numbers.decimal(score)}
        rival = self._rival_of(name)
        return self._head_to_head(name, rival) if rival else ""

    def _rival_of(self, name: str) -> str | None:
        """Winners are set against the best loser, and losers against the last winner."""
        selection, seats = self._count.selection, self._count.settings.seats
        inside, outside = self._order[:seats], self._order[seats:]
        if selection:
            none, winners = selection.restrictions.none, self._count.winners
            inside = [each for each in self._order if each in winners]
            outside = [each for each in self._order if each not in (*winners, *self._passed)]
            if none and (name in self._passed or (name != none and not inside)):
                return none
            if name in inside:  # Where they tie, they are set against one another.
                return next((each for each in (*outside, *inside) if each != name), None)
            return next((each for each in (*inside[::-1], *self._order) if each != name), None)
        if not outside:
            return None
        return outside[0] if name in inside else inside[-1]

    def _head_to_head(self, name: str, rival: str) -> str:
        won, lost = self._count.preferring(name, rival), self._count.preferring(rival, name)
        other = as_shown(self._count, self._short[rival], in_a_sentence=True)
        if won != lost and other[-1].isdigit():
            other += ","  # As in “beats Entry 2, 11 to 9”.
        if won > lost:
            fact = gettext("beats %(other)s %(won)s to %(lost)s")
        elif won < lost:
            fact = gettext("loses to %(other)s %(won)s to %(lost)s")
        elif won:
            fact = gettext("level with %(other)s, %(won)s each")
        else:
            fact = gettext("not compared with %(other)s")
        return fact % {"other": other, "won": numbers.whole(won), "lost": numbers.whole(lost)}


def short_names(report: Report) -> dict[str, str]:
    """What each candidate is called within a line of text."""
    return labels.short(report.candidates, _LETTERS)


def places(
    report: Report,
    ranking: Sequence[str],
    winners: Sequence[str],
    tied: Sequence[str],
    rated: QualityResult | None = None,
) -> dict[str, int]:
    """Each candidate's place from 1, with the winners first, wherever a lot has found them.

    Neighbours share a place if they tie for a seat, or have the same figures: their qualities if
    they are `rated`, and otherwise their first choices and margins.
    """

    def group(name: str) -> int:
        """Outright winners, then the tied who win, the tied who do not, and the rest."""
        if name in tied:
            return 1 if name in winners else 2
        return 0 if name in winners else 3

    order = sorted(ranking, key=group)
    rows = zip(report.candidates, report.firsts, report.margins, strict=True)
    figures = {
        name: (name in winners, round(rated.quality[name], 9) if rated else (firsts, margins))
        for name, firsts, margins in rows
    }
    found = {order[0]: 1}
    for place, (above, name) in enumerate(pairwise(order), 2):
        alike = figures[above] == figures[name] or (above in tied and name in tied)
        found[name] = found[above] if alike else place
    return found


def _quality(result: QualityResult, name: str) -> str:
    figures = {"quality": result.quality, "low": result.low, "high": result.high}
    # Translators: A quality and its interval, as in “quality +1.20 (+0.61 to +1.79)”.
    fact = gettext("quality %(quality)s (%(low)s to %(high)s)")
    return fact % {key: signed(figure[name]) for key, figure in figures.items()}


def _in_the_rounds(result: TransferResult, name: str) -> str:
    held = result.votes_of(name) or [0]
    first, most = numbers.votes(held[0]), numbers.votes(max(held))
    if first == most:
        fact = ngettext("%(first)s first choice", "%(first)s first choices", _for_plural(held[0]))
    else:
        fact = ngettext(
            "%(first)s first choice, rising to %(most)s",
            "%(first)s first choices, rising to %(most)s",
            _for_plural(held[0]),
        )
    return fact % {"first": first, "most": most}


def _for_plural(value: float) -> int:
    """A whole number that takes the same form of a noun. Fractions take the plural."""
    return int(value) if value == int(value) else 2
