"""Reading an election together with its `ballot_key`, as each of a voter's requests does."""

from datetime import UTC, datetime

from django.db import DEFAULT_DB_ALIAS

from elections.db import plain
from elections.models import Election


class Reading:
    """A query for some of an election's fields. Django fetches any other when it is used."""

    def __init__(self, *fields: str) -> None:
        """With no `fields`, all of them."""
        everything = [field.attname for field in Election._meta.fields]
        self._fields = [name for name in everything if name in fields or not fields]
        self._query = (
            f"SELECT {', '.join(f'e.{name}' for name in self._fields)}, "
            '(SELECT "key" FROM elections_ballotkey WHERE election_id = e.id) '
            "FROM elections_election e WHERE id = %s AND NOT deleted"
        )

    def __call__(self, pk: str) -> Election:
        return self._made_of(plain.row(self._query, pk))

    def after(self, statement: str, *values: str, pk: str) -> Election:
        """Run a statement first, in the same trip to PostgreSQL."""
        return self._made_of(plain.row(f"{statement}; {self._query}", *values, pk))

    def _made_of(self, row: tuple[object, ...] | None) -> Election:
        if row is None:
            raise Election.DoesNotExist
        *values, key = (
            # SQLite stores a time in UTC, without saying so.
            value.replace(tzinfo=UTC) if type(value) is datetime and not value.tzinfo else value
            for value in row
        )
        election = Election.from_db(DEFAULT_DB_ALIAS, self._fields, values)
        election.ballot_key = key  # type: ignore[assignment]
        return election


for_pages = Reading()
for_casting = Reading(
    "id", "access", "live_results", "closes_at", "state", "paused", "seed", "judged_as"
)
