"""The ranked list under a contest's answer: each candidate's chance, and one plain fact."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from rules.counts.report import Report
from rules.election.outcome import ContestOutcome
from rules.methods.borda import PointsResult
from rules.prose import labels, numbers
from rules.results.result import Result
from rules.transfers.result import TransferResult

LEADERS = 8
"""So many are listed where there is no room for all, with any lower ones who matter."""
_ALL_FIT = 10
_WORTH_A_ROW = 0.025
"""The least chance for which someone lower down is listed too."""
_LETTERS = 32
_TAGS = {"elected-by-lot": "By lot", "elected-by-recount": "By recount", "declined": "Declined"}


@dataclass(frozen=True)
class Placing:
    """`chance` is empty until it is known. `length` is that of its bar, out of 100."""

    place: int
    name: str
    wins: bool
    tag: str
    chance: str
    length: str
    fact: str


class Standings:
    """In the official rule's order, for a count whose result is settled."""

    def __init__(self, outcome: ContestOutcome, result: Result, short: Mapping[str, str]) -> None:
        self._outcome, self._count, self._result = outcome, outcome.count, result
        self._short, self.confidence = short, outcome.confidence
        tied = (self._count.official or result).tied
        self._awaiting_lot = () if self._count.seating else tied
        self._places = places(self._count, result.ranking, self._count.winners, tied)
        self._order = list(self._places)

    @cached_property
    def all(self) -> list[Placing]:
        return self._rows(self._order)

    @cached_property
    def leaders(self) -> list[Placing]:
        if len(self._order) <= _ALL_FIT:
            return self.all
        first = self._order[: max(LEADERS, self._count.settings.seats + 1)]
        chances = self.confidence.chances if self.confidence else {}
        likeliest = sorted(chances, key=chances.__getitem__, reverse=True)[: len(first) + 2]
        rivals = (name for name in likeliest if chances[name] >= _WORTH_A_ROW)
        shown = {*first, *(self._outcome.elected or ()), *rivals}
        return self._rows([name for name in self._order if name in shown])

    @property
    def is_cut(self) -> bool:
        return len(self.leaders) < len(self._order)

    def _rows(self, names: Sequence[str]) -> list[Placing]:
        outcome, found = self._outcome, self.confidence
        return [
            Placing(
                self._places[name],
                name,
                name in outcome.starred and name not in self._awaiting_lot,
                self._tag(name),
                found.percent_of(name) if found else "",
                numbers.share(found.chances[name]) if found else "0",
                self._fact(name),
            )
            for name in names
        ]

    def _tag(self, name: str) -> str:
        if name in self._awaiting_lot:
            return "Tied"
        return _TAGS.get(self._outcome.standing_of(name) or "", "")

    def _fact(self, name: str) -> str:
        if isinstance(self._result, TransferResult) and self._result.rounds:
            return _in_the_rounds(self._result, name)
        if isinstance(self._result, PointsResult):
            points = numbers.decimal(self._result.score[name])
            return f"{points} point{'' if points == '1' else 's'}"
        # Winners are set against the best loser, and losers against the last winner.
        seats = self._count.settings.seats
        if len(self._order) <= seats:
            return ""
        rival = self._order[seats if name in self._order[:seats] else seats - 1]
        won, lost = self._count.preferring(name, rival), self._count.preferring(rival, name)
        other = self._short[rival]
        if won == lost:
            return f"level with {other}, {won:,} each" if won else f"not compared with {other}"
        apart = "," if other[-1].isdigit() else ""  # As in “beats Entry 2, 11 to 9”.
        return f"{'beats' if won > lost else 'loses to'} {other}{apart} {won:,} to {lost:,}"


def short_names(report: Report) -> dict[str, str]:
    """What each candidate is called within a line of text."""
    return labels.short(report.candidates, _LETTERS)


def places(
    report: Report, ranking: Sequence[str], winners: Sequence[str], tied: Sequence[str]
) -> dict[str, int]:
    """Each candidate's place from 1, with the winners first, wherever a lot has found them.

    Neighbours share a place if they tie for a seat, or have the same figures.
    """

    def group(name: str) -> int:
        """Outright winners, then the tied who win, the tied who do not, and the rest."""
        if name in tied:
            return 1 if name in winners else 2
        return 0 if name in winners else 3

    order = sorted(ranking, key=group)
    rows = zip(report.candidates, report.firsts, report.margins, strict=True)
    figures = {name: (name in winners, firsts, margins) for name, firsts, margins in rows}
    found = {order[0]: 1}
    for place, (above, name) in enumerate(pairwise(order), 2):
        alike = figures[above] == figures[name] or (above in tied and name in tied)
        found[name] = found[above] if alike else place
    return found


def _in_the_rounds(result: TransferResult, name: str) -> str:
    held = result.votes_of(name) or [0]
    first, most = numbers.votes(held[0]), numbers.votes(max(held))
    start = f"{first} first choice{'' if first == '1' else 's'}"
    return start if first == most else f"{start}, rising to {most}"
