"""Rankings as a list of marks, one for each candidate on each ballot, for work on whole arrays."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rules.arrays import Floats, Ints
from rules.ballots.tally import Batch, Shorts
from rules.settings import Unranked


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
        ballots = np.repeat(np.arange(len(batch.counts), dtype=np.int32), batch.places)
        starts = np.cumsum(batch.places) - batch.places
        levels = (np.arange(len(ballots)) - starts[ballots]).astype(np.int16)
        ranked_places, is_empty = batch.places.copy(), batch.sizes == 0
        ranked_places[ballots[is_empty]] = levels[is_empty]
        ballot, level = np.repeat(ballots, batch.sizes), np.repeat(levels, batch.sizes)
        abstains = ranked_places < batch.places
        return cls(
            batch.counts, abstains, ballot, batch.members, level, level < ranked_places[ballot]
        )

    def levels(self, candidates: int, unranked: Unranked) -> Floats:
        """A row for each ballot, with each candidate's level, or NaN for no opinion."""
        table = np.full((len(self.counts), candidates), np.nan)
        if unranked == "last":
            table[~self.abstains] = candidates
        counted = self.ranked | (unranked == "last")
        table[self.ballot[counted], self.candidate[counted]] = self.level[counted]
        return table


def preferences(levels: Floats) -> NDArray[np.int8]:
    """From rows of levels, a column for each pair a < b: 1 if a is above b, −1 if below, or 0."""
    first, second = np.triu_indices(levels.shape[1], 1)
    a, b = levels[:, first], levels[:, second]
    return (a < b).astype(np.int8) - (a > b)
