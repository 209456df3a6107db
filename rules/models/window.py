"""The stretch of a good order where the last seat is decided, for analyses of many candidates."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rules.arrays import Ints
from rules.ballots.tally import Tally


@dataclass(frozen=True)
class Window:
    """Those `above` it are taken to have seats, and its `members` compete for the `seats` left.

    Given who is above and below a stretch, Mallows' posterior within it is that of its own margins.
    """

    above: list[int]
    members: list[int]
    seats: int

    @classmethod
    def around(cls, order: Ints, seats: int, size: int) -> Self:
        """At most `size` candidates, as evenly as can be on both sides of the last seat."""
        start = max(0, min(seats - size // 2, len(order) - size))
        return cls(order[:start].tolist(), order[start : start + size].tolist(), seats - start)

    def tally(self, whole: Tally) -> Tally:
        """The tally with only the members' pairwise counts.

        Its other fields still describe all the candidates, so φ cannot be learned from it.
        """
        wins = whole.wins[np.ix_(self.members, self.members)]
        return replace(whole, candidates=whole.names(self.members), wins=wins)
