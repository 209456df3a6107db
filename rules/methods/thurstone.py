"""The framework's rule on Thurstone's model: those likeliest to have the best qualities."""

import math
from collections.abc import Sequence
from itertools import accumulate

from rules.arrays import Floats
from rules.ballots.tally import Tally
from rules.bayes.thurstone.chances import chances
from rules.bayes.thurstone.fit import Qualities, fit
from rules.budget import Budget
from rules.results.qualities import QualityResult
from rules.settings import Settings


def thurstone(tally: Tally, settings: Settings, budget: Budget) -> QualityResult:
    """Elect the K of least risk 1 − P(c has one of the K highest qualities).

    Its work is bounded by the size of the input and not by the clock, so that it always decides,
    and a recount finds the same. Thurstone (1927).
    """
    found = fit(tally.profile, settings.unranked, budget.renewed(math.inf))
    return decided(found, tally.candidates, settings.seats)


def decided(found: Qualities, names: Sequence[str], seats: int) -> QualityResult:
    """The result that a posterior gives."""
    seats = min(seats, len(names))
    seated = chances(found, seats, names)
    ends = accumulate(map(len, seated.levels))
    end, last = next(pair for pair in zip(ends, seated.levels, strict=True) if pair[0] >= seats)
    ranking, (low, high) = tuple(names[c] for c in seated.order), found.interval

    def by_name(values: Floats) -> dict[str, float]:
        return dict(zip(names, values.tolist(), strict=True))

    return QualityResult(
        winners=ranking[:end],
        settled=True,
        ranking=ranking,
        tied=ranking[end - len(last) : end] if end > seats else (),
        probability=by_name(seated.chance),
        risk=by_name(1 - seated.chance),
        quality=by_name(found.mean),
        low=by_name(low),
        high=by_name(high),
        noise=found.noise,
        same_winners=seated.same,
        method="ballots" if found.is_whole else "tally",
        error=seated.error,
    )
