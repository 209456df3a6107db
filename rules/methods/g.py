"""g: the candidate whose defeats add up to least."""

from dataclasses import dataclass

import numpy as np

from rules.ballots.tally import Tally
from rules.budget import Budget
from rules.results.scores import ScoreResult, top
from rules.settings import Settings, StatedSettings


@dataclass(frozen=True)
class DefeatsResult(ScoreResult):
    """Each score is the total of a candidate's defeats, so the least wins."""

    def describe(self, settings: StatedSettings) -> str:
        return f"Defeats total {self._winning_scores(settings.seats)}"


def g(tally: Tally, settings: Settings, budget: Budget) -> DefeatsResult:
    """Elect every c of least Σ over b of max(w[b,c], 0).

    This is what f_B² tends to as ballots grow. Costs m². Azari Soufiani, Parkes and Xia (2014).
    """
    defeats = np.maximum(tally.margins, 0).sum(axis=0)
    winners, tied = top((-defeats).tolist(), settings.seats)
    return DefeatsResult(
        winners=tally.names(winners),
        tied=tally.names(tied),
        settled=True,
        ranking=tally.names(np.argsort(defeats, kind="stable").tolist()),
        score=dict(zip(tally.candidates, defeats.tolist(), strict=True)),
    )
