"""How a judge's work is stored, in plain SQL for speed.

An entry that is withdrawn, barred or in conflict keeps its place in the stored ranking, and is left
out of all that is shown or counted. So undoing a bar or a conflict loses nothing, and a stale page
can still say "just above that one".
"""

import json
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from elections.models import Bar, Election, Note
from rules.ballots.profile import Ranking

_COLUMNS = ("voter_id", "aside", "holding", "dealt_at", "work")
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM elections_judgement WHERE voter_id = %s"
_BARS = (
    'SELECT c."index" FROM elections_bar b JOIN elections_candidate c ON c.id = b.candidate_id '
    "WHERE b.voter_id = %s"
)
_SAVE = (
    f"INSERT INTO elections_judgement ({', '.join(_COLUMNS)}, election_id) "
    "VALUES (%s, %s, %s, %s, %s, %s) ON CONFLICT (voter_id) DO UPDATE SET aside = excluded.aside, "
    "holding = excluded.holding, dealt_at = excluded.dealt_at, work = excluded.work"
)
_HELD = (
    "SELECT holding FROM elections_judgement "
    "WHERE election_id = %s AND dealt_at > %s AND holding IS NOT NULL AND NOT aside"
)


@dataclass
class Work:
    """All that one judge has done, but for their notes."""

    voter_id: int
    aside: bool = False
    holding: int | None = None
    dealt_at: float = 0
    places: Ranking = ()
    skipped: set[int] = field(default_factory=set)
    conflicts: set[int] = field(default_factory=set)
    earlier: list[str] = field(default_factory=list)
    """Digests of the latest rankings, by which one that is sent again is known."""
    barred: set[int] = field(default_factory=set)

    @property
    def placed(self) -> set[int]:
        """Every entry that they have ever ranked."""
        return {entry for place in self.places for entry in place}

    @property
    def done_with(self) -> set[int]:
        """The entries that are not dealt to them."""
        return self.placed | self.skipped | self.conflicts | self.barred

    def hidden(self, withdrawn: Collection[int]) -> set[int]:
        """The entries that they may not rank."""
        return self.conflicts.union(self.barred, withdrawn)

    def ranking(self, withdrawn: Collection[int]) -> Ranking:
        """What is shown and counted."""
        return without(self.places, self.hidden(withdrawn))


def without(ranking: Ranking, gone: Collection[int]) -> Ranking:
    """The rest of a ranking, closed up.

    >>> without(((2,), (0, 3), (1,)), {2, 3})
    ((0,), (1,))
    """
    if not gone:
        return ranking
    places = (tuple(entry for entry in place if entry not in gone) for place in ranking)
    return tuple(filter(None, places))


def load(voter_id: int) -> Work:
    """A judge's work, which is empty until it is first saved."""
    with connection.cursor() as cursor:
        barred = {index for (index,) in cursor.execute(_BARS, [voter_id]).fetchall()}
        row = cursor.execute(_SELECT, [voter_id]).fetchone()
    return _parsed(row, barred) if row else Work(voter_id, barred=barred)


def save(election: Election, work: Work) -> None:
    """Store all but the bars, which are rows of their own."""
    lists = [work.places, sorted(work.skipped), sorted(work.conflicts), work.earlier]
    text = json.dumps(lists, separators=(",", ":"))
    with connection.cursor() as cursor:
        own = [work.voter_id, work.aside, work.holding, work.dealt_at, text]
        cursor.execute(_SAVE, [*own, election.pk])


def _bars(election: Election) -> defaultdict[int, set[int]]:
    """The entries from which each judge is barred, whether or not they have begun."""
    barred = defaultdict(set)
    own = Bar.objects.filter(voter__election=election)
    for voter_id, index in own.values_list("voter", "candidate__index"):
        barred[voter_id].add(index)
    return barred


def everyones(election: Election) -> list[Work]:
    """The work of each judge who has any, in the order of the roll."""
    return _saved(election, _bars(election))


def by_judge(election: Election) -> dict[int, Work]:
    """The same by voter's id, and also for those who are barred and have done nothing."""
    barred = _bars(election)
    only_barred = {pk: Work(pk, barred=entries) for pk, entries in barred.items()}
    return only_barred | {work.voter_id: work for work in _saved(election, barred)}


def _saved(election: Election, barred: defaultdict[int, set[int]]) -> list[Work]:
    rows = election.judgements.order_by("pk").values_list(*_COLUMNS)
    return [_parsed(row, barred[row[0]]) for row in rows]


def rows(election: Election) -> list[QuerySet[Any]]:
    """All that is stored about a roll's judges, which must go before they do."""
    kinds = (Note, Bar)
    return [election.judgements.all(), *(k.objects.filter(voter__election=election) for k in kinds)]


def held_since(election: Election, moment: float) -> list[int]:
    """The entries that were dealt after a moment and are not yet judged, once for each holder."""
    with connection.cursor() as cursor:
        return [entry for (entry,) in cursor.execute(_HELD, [election.pk, moment]).fetchall()]


def _parsed(row: tuple[Any, ...], barred: set[int]) -> Work:
    voter_id, aside, holding, dealt_at, text = row
    places, skipped, conflicts, earlier = json.loads(text)
    lists = tuple(map(tuple, places)), set(skipped), set(conflicts), earlier
    return Work(voter_id, bool(aside), holding, dealt_at, *lists, barred)
