"""The stretch of a good order where the last seat is decided, for analyses of many candidates."""

from dataclasses import dataclass
from typing import Self

from rules.arrays import Ints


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
