"""g: the candidate whose defeats add up to least."""

import numpy as np

from rules.ballots.tally import Tally
from rules.budget import Budget
from rules.results import cutoff
from rules.results.kinds import ScoreResult
from rules.settings import Settings


def g(tally: Tally, settings: Settings, budget: Budget) -> ScoreResult:
    """Elect every c of least Σ over b of max(w[b,c], 0).

    This is what f_B² tends to as ballots grow. Costs m². Azari Soufiani, Parkes and Xia (2014).
    """
    defeats = np.maximum(tally.margins, 0).sum(axis=0)
    winners, tied = cutoff.top((-defeats).tolist(), settings.seats)
    return ScoreResult(
        winners=tally.names(winners),
        tied=tally.names(tied),
        settled=True,
        ranking=tally.names(np.argsort(defeats, kind="stable").tolist()),
        score=dict(zip(tally.candidates, defeats.tolist(), strict=True)),
    )
