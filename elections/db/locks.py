"""Holding an election still for the length of a transaction.

On SQLite every transaction takes the one write lock as it begins. On PostgreSQL these are advisory
locks, which queue in order: a row lock would let a stream of casts starve the close.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from elections.db import keyed, right_of_way
from elections.errors import Conflict
from elections.models import Election

_EXCLUSIVE = "pg_advisory_xact_lock(hashtextextended(%s, 0))"
_SHARED_WITH_SUBJECT = f"pg_advisory_xact_lock_shared(hashtextextended(%s, 0)), {_EXCLUSIVE}"


def exclusive(election: Election) -> Election:
    """Lock and reload an election. Nobody else changes it, or casts in it, until the commit."""
    return _locked(election, _EXCLUSIVE, election.pk)


def shared(election: Election, subject: str) -> Election:
    """Reload an election, and keep it from changing until the commit.

    Others may hold this lock at the same time, unless they name the same `subject`.
    """
    return _locked(election, _SHARED_WITH_SUBJECT, election.pk, subject)


@contextmanager
def casting(election: Election, tracker: str) -> Iterator[Election]:
    """A voter's transaction, under the shared lock. Gives the election as it is then."""
    with right_of_way.as_voter(), transaction.atomic():
        if connection.vendor == "postgresql":
            lock = f"SELECT {_SHARED_WITH_SUBJECT}"
            yield keyed.for_casting.after(lock, election.pk, tracker, pk=election.pk)
        else:
            yield keyed.for_casting(election.pk)


def also(subject: str) -> None:
    """Within `casting`, wait for others who have named this subject too."""
    _advise(_EXCLUSIVE, subject)


def draft(election: Election) -> Election:
    """Lock an election whose ballot may still change."""
    election = exclusive(election)
    if election.state != Election.State.DRAFT:
        raise Conflict("Voting has opened, so the ballot can no longer be changed.")
    return election


def under_way(election: Election) -> Election:
    """Lock an election that is taking votes, or is paused."""
    election = exclusive(election)
    if not election.is_under_way:
        raise Conflict(f"{election.why_not_voting}.")
    return election


def closed(election: Election) -> Election:
    """Lock an election whose ballots are sealed."""
    election = exclusive(election)
    if election.state != Election.State.CLOSED:
        raise Conflict("This can be done only once voting has closed.")
    return election


def _locked(election: Election, locks: str, *keys: str) -> Election:
    _advise(locks, *keys)
    return Election.objects.get(pk=election.pk)


def _advise(locks: str, *keys: str) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {locks}", keys)
