"""The result of a rule that sorts candidates into tiers, with no score."""

from dataclasses import dataclass
from typing import Any, Self

from rules.ballots.tally import Tally
from rules.results.result import Column, Result
from rules.results.scores import top


@dataclass(frozen=True)
class TierResult(Result):
    """Each candidate's `place`: 1 more than the number of candidates in higher tiers."""

    place: dict[str, int]

    @classmethod
    def of(cls, tiers: list[list[int]], tally: Tally, seats: int, **more: Any) -> Self:
        """Fill seats from the top tier down. The members of a tier are tied."""
        place, above = [0] * len(tally.candidates), 0
        for tier in tiers:
            for candidate in tier:
                place[candidate] = above + 1
            above += len(tier)
        winners, tied = top([-at for at in place], seats)
        return cls(
            winners=tally.names(winners),
            tied=tally.names(tied),
            settled=True,
            ranking=tally.names([candidate for tier in tiers for candidate in tier]),
            place=dict(zip(tally.candidates, place, strict=True)),
            **more,
        )

    @property
    def columns(self) -> list[Column]:
        """None, since the places only repeat the ranking."""
        return []
