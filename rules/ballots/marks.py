"""Rankings as a list of marks, one for each candidate on each ballot, for work on whole arrays."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rules.arrays import Ints
from rules.ballots.tally import Batch, Shorts
from rules.settings import Unranked

Levels = Shorts
"""A row for each candidate, with their level on each ballot, or `NO_OPINION`."""
NO_OPINION = -1


@dataclass(frozen=True, eq=False)
class Marks:
    """Each mark's `ballot`, `candidate` and `level`, in order. Level 0 is first place.

    A ballot that `abstains` has no opinion on those whom it does not mark. It also marks those
    whom it leaves unranked, and only such marks are not `ranked`.
    """

    counts: Ints
    abstains: NDArray[np.bool_]
    ballot: NDArray[np.int32]
    candidate: Shorts
    level: Shorts
    ranked: NDArray[np.bool_]

    @classmethod
    def of(cls, batch: Batch) -> Self:
        ballots, levels, ranked_places = layout(batch)
        ballot, level = np.repeat(ballots, batch.sizes), np.repeat(levels, batch.sizes)
        abstains = ranked_places < batch.places
        return cls(
            batch.counts, abstains, ballot, batch.members, level, level < ranked_places[ballot]
        )

    def levels(self, candidates: int, unranked: Unranked) -> Levels:
        """A column for each ballot."""
        table = np.full((candidates, len(self.counts)), NO_OPINION, np.int16)
        if unranked == "last":
            table[:, ~self.abstains] = candidates
        counted = self.ranked | (unranked == "last")
        table[self.candidate[counted], self.ballot[counted]] = self.level[counted]
        return table


def layout(batch: Batch) -> tuple[NDArray[np.int32], Shorts, Ints]:
    """Each place's ballot and level, and each ballot's number of places before any empty one."""
    ballots = np.repeat(np.arange(len(batch.counts), dtype=np.int32), batch.places)
    starts = np.cumsum(batch.places) - batch.places
    levels = (np.arange(len(ballots)) - starts[ballots]).astype(np.int16)
    ranked_places, is_empty = batch.places.copy(), batch.sizes == 0
    ranked_places[ballots[is_empty]] = levels[is_empty]
    return ballots, levels, ranked_places


def struck(batch: Batch, candidate: int) -> Batch:
    """The same ballots without one candidate. Those after them are numbered one lower."""
    at, sizes = np.flatnonzero(batch.members == candidate), batch.sizes.copy()
    shrunk = np.searchsorted(sizes.cumsum(), at, "right")
    sizes[shrunk] -= 1
    emptied, places = shrunk[sizes[shrunk] == 0], batch.places.copy()
    places[np.searchsorted(places.cumsum(), emptied, "right")] -= 1
    members = np.delete(batch.members, at)
    return Batch(batch.counts, places, np.delete(sizes, emptied), members - (members > candidate))


def preferences(levels: Levels) -> NDArray[np.int8]:
    """A row for each pair a < b: 1 where a is above b, −1 where below, and otherwise 0."""
    # No opinion is the least level as a signed number, and the greatest as an unsigned one.
    m, unsigned = len(levels), levels.view(np.uint16)
    signs, start = np.empty((m * (m - 1) // 2, *levels.shape[1:]), np.int8), 0
    for a in range(m - 1):
        above = (unsigned[a] < unsigned[a + 1 :]) & (levels[a] < levels[a + 1 :])
        below = (unsigned[a] > unsigned[a + 1 :]) & (levels[a] > levels[a + 1 :])
        rows = signs[start : (start := start + len(above))]
        np.subtract(above.view(np.int8), below.view(np.int8), out=rows)
    return signs
