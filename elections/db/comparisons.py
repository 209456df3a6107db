"""How a pairwise poll's answers are stored until they are sealed.

Each voter's are in one `Ballot`, encrypted as `elections.db.loose` describes, so turnout, trackers
and wiping work as for any ballot. Until their first answer, a voter is only a `Newcomer`.
"""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Literal, Self

from django.db import connection
from django.utils import timezone

from elections.db import bulk, loose
from elections.models import Acknowledgement, Ballot, Election
from rules.ballots.profile import Ranking

Pair = tuple[int, int]
Verdict = Literal["<", ">", "=", "?"]
"""On a pair in order of index: the first is worse, better or as good, or the pair was skipped."""

NEWCOMERS = 2**14
"""The most that one poll keeps, however many ask for a pair and never answer."""

_REPEATS_COME_FOR = timedelta(days=1)
_BATCH = 900
_BALLOT = "SELECT content FROM elections_ballot WHERE slot = %s"
_NEWCOMER = "SELECT content FROM elections_newcomer WHERE election_id = %s AND place = %s"
_SAVE_BALLOT = (
    "INSERT INTO elections_ballot (content, election_id, slot) VALUES (%s, %s, %s) "
    "ON CONFLICT (slot) DO UPDATE SET content = excluded.content"
)
_SAVE_NEWCOMER = (
    "INSERT INTO elections_newcomer (content, election_id, place) VALUES (%s, %s, %s) "
    "ON CONFLICT (election_id, place) DO UPDATE SET content = excluded.content"
)


@dataclass
class Sheet:
    """One voter's answers."""

    tracker: str
    verdicts: dict[Pair, Verdict] = field(default_factory=dict)
    holding: Pair | None = None
    """The pair that was dealt, left and right."""
    acknowledged: list[str] = field(default_factory=list)
    """The digests of the latest answers, which the close keeps as `Acknowledgement`s."""

    @classmethod
    def read(cls, tracker: str, marks: bytes) -> Self:
        verdicts, holding, acknowledged = json.loads(marks)
        answers = {(low, high): verdict for low, high, verdict in verdicts}
        return cls(tracker, answers, tuple(holding) if holding else None, acknowledged)

    def written(self) -> bytes:
        verdicts = [(*pair, verdict) for pair, verdict in self.verdicts.items()]
        lists = [verdicts, self.holding, self.acknowledged]
        return json.dumps(lists, separators=(",", ":")).encode()

    @property
    def answered(self) -> int:
        """The number of pairs, not counting skips."""
        return sum(verdict != "?" for verdict in self.verdicts.values())

    def ballots(self, withdrawn: Collection[int]) -> dict[Ranking, int]:
        """A ballot of two names for each answer that counts."""
        found: dict[Ranking, int] = {}
        for (low, high), verdict in self.verdicts.items():
            if verdict == "?" or low in withdrawn or high in withdrawn:
                continue
            better, worse = (low, high) if verdict == ">" else (high, low)
            found[((low, high),) if verdict == "=" else ((better,), (worse,))] = 1
        return found


def load(election: Election, key: loose.Key, tracker: str) -> Sheet:
    """A voter's sheet, which is empty until it is first saved."""
    slot = key.slot(tracker)
    with connection.cursor() as cursor:
        row = cursor.execute(_BALLOT, [slot]).fetchone()
        row = row or cursor.execute(_NEWCOMER, [election.pk, _place(slot)]).fetchone()
    owner, marks = key.unlock(row[0]) if row else ("", b"")
    return Sheet.read(tracker, marks) if owner == tracker else Sheet(tracker)


def save(election: Election, key: loose.Key, sheet: Sheet) -> None:
    slot, content = key.slot(sheet.tracker), key.lock(sheet.tracker, sheet.written())
    with connection.cursor() as cursor:
        if sheet.answered:
            cursor.execute(_SAVE_BALLOT, [content, election.pk, slot])
        else:
            cursor.execute(_SAVE_NEWCOMER, [content, election.pk, _place(slot)])


def unsave(key: loose.Key, sheet: Sheet) -> None:
    """Remove the ballot of a voter who has taken back their only answer."""
    Ballot.objects.filter(pk=key.slot(sheet.tracker)).delete()


def everyones(election: Election) -> Iterator[Sheet]:
    """The sheet of each voter who has answered."""
    return (Sheet.read(tracker, marks) for tracker, marks in loose.opened(election))


def forget_old() -> None:
    """Drop the acknowledgements of polls that closed over a day ago, a batch at a time."""
    old = Acknowledgement.objects.filter(election__closed_at__lt=timezone.now() - _REPEATS_COME_FOR)
    if batch := list(old.values_list("pk", flat=True)[:_BATCH]):
        bulk.delete(Acknowledgement.objects.filter(pk__in=batch))


def _place(slot: str) -> int:
    return int(slot, 16) % NEWCOMERS
