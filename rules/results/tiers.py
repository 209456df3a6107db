"""The result of a rule that sorts candidates into tiers, with no score."""

from dataclasses import dataclass

from rules.ballots.tally import Tally
from rules.results import cutoff
from rules.results.kinds import Result


@dataclass(frozen=True)
class PlacesResult(Result):
    """Each candidate's `place`: 1 more than the number of candidates in higher tiers."""

    place: dict[str, int]
    notes: str


def from_tiers(tiers: list[list[int]], tally: Tally, to_fill: int, notes: str) -> PlacesResult:
    """Fill seats from the top tier down. The members of a tier are tied."""
    place, above = [0] * len(tally.candidates), 0
    for tier in tiers:
        for candidate in tier:
            place[candidate] = above + 1
        above += len(tier)
    winners, tied = cutoff.top([-at for at in place], to_fill)
    return PlacesResult(
        winners=tally.names(winners),
        tied=tally.names(tied),
        settled=True,
        ranking=tally.names([candidate for tier in tiers for candidate in tier]),
        place=dict(zip(tally.candidates, place, strict=True)),
        notes=notes,
    )
