"""A contest's entries as each step needs them, without reading their rows each time."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from django.db import connection
from django.utils.translation import gettext
from numpy.typing import NDArray

from elections.errors import Refused
from elections.models import Candidate, Contest, Election
from elections.models.picture import picture_url
from rules.ballots.profile import Ranking
from rules.election.settings import ContestSettings
from rules.prose.words import one_line

_SHOWN = (
    "SELECT o.name, o.description, o.affiliation, o.link, o.picture_id FROM elections_candidate o "
    'JOIN elections_contest c ON c.id = o.contest_id WHERE c.election_id = %s AND o."index" = %s'
)


@dataclass(frozen=True)
class Entry:
    """One entry, with all that is shown of it. Templates can take it for a `Candidate`."""

    index: int
    name: str
    description: str
    affiliation: str
    link: str
    picture_id: str | None

    @property
    def picture_url(self) -> str:
        return picture_url(self.picture_id)


@dataclass(frozen=True)
class Entries:
    """All the entries by index, the withdrawn among them, and what is asked about them."""

    election_id: str
    settings: ContestSettings
    least_looks: int
    names: tuple[str, ...]
    indexes: dict[str, int]
    withdrawn: frozenset[int]
    standing: NDArray[np.bool_]

    @property
    def seats(self) -> int:
        """Withdrawals may have left fewer entries than there are seats."""
        return min(self.settings.seats, len(self.names) - len(self.withdrawn))

    def index(self, name: str, field: str) -> int:
        """An entry's index. A name that is none is refused, and blamed on the field."""
        if (found := self.indexes.get(name, self.indexes.get(one_line(name)))) is None:
            unknown = gettext("“%(name)s” is not among those being judged.")
            raise Refused(unknown % {"name": name[:200]}, field)
        return found

    def named(self, indexes: Iterable[int]) -> tuple[str, ...]:
        """The names of those that are standing, in their declared order."""
        return tuple(self.names[index] for index in sorted(set(indexes) - self.withdrawn))

    def places(self, ranking: Ranking) -> tuple[tuple[str, ...], ...]:
        """A ranking in names."""
        return tuple(tuple(self.names[index] for index in place) for place in ranking)

    def shown(self, index: int) -> Entry:
        """One entry in full, in one query."""
        with connection.cursor() as cursor:
            return Entry(index, *cursor.execute(_SHOWN, [self.election_id, index]).fetchone())


def of(election: Election) -> Entries:
    """As they now are."""
    return _read(election.pk)


@lru_cache(maxsize=32)
def in_edition(election_id: str, edition: str) -> Entries:
    """The same, read once by each process for each of a board's editions."""
    return _read(election_id)


def _read(election_id: str) -> Entries:
    contest = Contest.objects.defer("spare_descriptions", "text").get(election=election_id)
    rows = list(Candidate.objects.filter(contest=contest).values_list("name", "withdrawn"))
    return Entries(
        election_id,
        contest.settings,
        contest.least_looks,
        tuple(name for name, _ in rows),
        {name: index for index, (name, _) in enumerate(rows)},
        frozenset(index for index, (_, gone) in enumerate(rows) if gone),
        np.array([not gone for _, gone in rows], dtype=bool),
    )
