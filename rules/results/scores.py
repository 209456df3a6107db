"""Results with a score for each candidate, and filling seats from the top of one."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.prose import numbers
from rules.prose.words import listed
from rules.results.result import Result
from rules.settings import StatedSettings


@dataclass(frozen=True)
class ScoreResult(Result):
    """A score for each candidate."""

    score: dict[str, int | float]

    def describe(self, settings: StatedSettings) -> str:
        return f"Score {self._winning_scores(settings.seats)}"

    def _winning_scores(self, seats: int) -> str:
        return listed([numbers.decimal(self.score[name]) for name in self.winners[:seats]])


def top(scores: Sequence[float], seats: int) -> tuple[list[int], list[int]]:
    """Those who take or share a seat, highest score first, and those of them who only share one.

    >>> top([5, 9, 5, 1], seats=2)
    ([1, 0, 2], [0, 2])
    """
    order = sorted(range(len(scores)), key=lambda c: -scores[c])
    last = scores[order[min(seats, len(order)) - 1]]
    winners = [c for c in order if scores[c] >= last]
    return winners, [c for c in winners if scores[c] == last and len(winners) > seats]
