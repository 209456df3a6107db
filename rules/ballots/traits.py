"""The few facts about a contest's ballots that decide which file formats can hold them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from rules.ballots.no_opinion import parts
from rules.ballots.profile import Ranking


@dataclass(frozen=True)
class Traits:
    """They can be kept beside the ballots, so that describing a file needs no reading of it."""

    ranks: int
    """How often a candidate is ranked, over the different rankings. It measures a file's size."""
    blanks: int
    abstaining: int
    """The ballots that have no opinion on someone, whatever unranked means."""
    has_ties: bool
    is_complete: bool
    """Whether every ballot that is not blank ranks everyone."""

    @classmethod
    def of(cls, counts: Iterable[tuple[Ranking, int]], candidates: int) -> Self:
        ranks = blanks = abstaining = 0
        has_ties, is_complete = False, True
        for ranking, times in counts:
            places, unranked = parts(ranking)
            ranked = sum(map(len, places))
            ranks += ranked
            blanks += 0 if ranked else times
            abstaining += 0 if unranked is None else times
            has_ties = has_ties or ranked > len(places)
            is_complete = is_complete and ranked in (0, candidates)
        return cls(ranks, blanks, abstaining, has_ties, is_complete)
