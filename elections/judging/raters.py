"""Everyone's judgements as ballots: what is fitted while judging goes on, and sealed at its end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from elections.db import comparisons, judgements, loose
from elections.judging.entries import Entries
from elections.models import Election
from rules.ballots.profile import Ranking


@dataclass(frozen=True)
class Rater:
    """Someone who has judged. Only a jury's has a `voter_id`, and can be set `aside`."""

    ballots: dict[Ranking, int]
    tracker: str
    voter_id: int | None = None
    aside: bool = False
    acknowledged: Sequence[str] = ()


def of(election: Election, entries: Entries) -> Iterator[Rater]:
    """Without the withdrawn, the barred or those in conflict. Sealing takes a poll's away."""
    if election.is_pairs:
        for sheet in comparisons.everyones(election):
            yield Rater(
                sheet.ballots(entries.withdrawn), sheet.tracker, acknowledged=sheet.acknowledged
            )
        return
    key = loose.key_of(election)
    for work in judgements.everyones(election):
        if work.places:
            tracker = key.tracker_of(work.voter_id) if key else ""
            yield Rater({work.ranking(entries.withdrawn): 1}, tracker, work.voter_id, work.aside)
