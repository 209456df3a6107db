"""Borda's rule: points for each place."""

from dataclasses import dataclass

import numpy as np

from rules.ballots.tally import Tally
from rules.budget import Budget
from rules.prose.sentence import sentence
from rules.results.scores import ScoreResult, top
from rules.settings import Settings, StatedSettings


@dataclass(frozen=True)
class PointsResult(ScoreResult):
    """Each candidate's points, which may end in a half, out of the `most` that anyone could get."""

    most: int
    notes: str = sentence()

    def word(self) -> str:
        return f"Top score {max(self.score.values()):,} of a possible {self.most:,}"

    def describe(self, settings: StatedSettings) -> str:
        return self.notes


def borda(tally: Tally, settings: Settings, budget: Budget) -> PointsResult:
    """Elect those with most points: on each ballot, one for every candidate below them.

    A pair that a ballot ties or does not compare shares its point, and a blank ballot gives none.
    The order is therefore that of Σ over b of w[c,b]. Costs m². Borda (1781).
    """
    most = (tally.ballots - tally.blanks) * (len(tally.candidates) - 1)
    halves = most + tally.margins.sum(axis=1)
    points = [half / 2 if half % 2 else half // 2 for half in halves.tolist()]
    winners, tied = top(halves.tolist(), settings.seats)
    return PointsResult(
        winners=tally.names(winners),
        tied=tally.names(tied),
        settled=True,
        ranking=tally.names(np.argsort(-halves, kind="stable").tolist()),
        score=dict(zip(tally.candidates, points, strict=True)),
        most=most,
    )
