"""What a model believes of the true order, and what other losses would decide from it."""

from dataclasses import dataclass, replace

import numpy as np

from rules.arrays import descending
from rules.budget import Budget
from rules.framework import KENDALL, RANK, Belief
from rules.framework.orders import LEADERS


@dataclass(frozen=True)
class Truth:
    """`places[i][r]` is the probability that `leaders[i]` is truly in place r + 1, and
    `pairs[i][j]` that they are truly above `leaders[j]`. Both are within `error`.

    `ranking` has the least expected Kendall distance from the truth, if `ranking_proven`.
    """

    leaders: tuple[str, ...]
    places: list[list[float]]
    pairs: list[list[float]]
    error: float
    seat_probability: dict[str, float]
    expected_rank: dict[str, float]
    least_expected_rank: tuple[str, ...]
    ranking: tuple[str, ...]
    ranking_distance: float
    ranking_proven: bool


def truth(belief: Belief, seats: int, budget: Budget) -> Truth:
    """The tables hold only the leaders by expected rank, and as many places."""
    ranks, kendall = replace(RANK, seats=seats).decide(belief), KENDALL.decide(belief, budget)
    leaders = descending(-np.array(list(ranks.risk.values())))[:LEADERS]
    on_top = belief.among_best(seats).clip(0, 1).tolist()
    return Truth(
        tuple(belief.candidates[c] for c in leaders),
        belief.places[leaders, :LEADERS].clip(0, 1).tolist(),
        belief.pairs[np.ix_(leaders, leaders)].clip(0, 1).tolist(),
        belief.error,
        dict(zip(belief.candidates, on_top, strict=True)),
        ranks.risk,
        ranks.choices,
        kendall.choices[0],
        kendall.risk[kendall.choices[0]],
        kendall.exact,
    )
