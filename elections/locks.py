"""Holding an election still for the length of a transaction.

On SQLite every transaction takes the one write lock as it begins. On PostgreSQL these are advisory
locks, which queue in order: a row lock would let a stream of casts starve the close.
"""

from django.db import connection

from elections.errors import Conflict
from elections.models import Election

_EXCLUSIVE = "pg_advisory_xact_lock(hashtextextended(%s, 0))"
_SHARED = "pg_advisory_xact_lock_shared(hashtextextended(%s, 0))"


def exclusive(election: Election) -> Election:
    """The election as it now is. Nobody else changes it, or casts in it, until the commit."""
    return _locked(election, _EXCLUSIVE, election.pk)


def shared(election: Election, subject: str) -> Election:
    """The election as it now is, which stays so. Others go on, unless with the same subject."""
    return _locked(election, f"{_SHARED}, {_EXCLUSIVE}", election.pk, subject)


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
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {locks}", keys)
    return Election.objects.get(pk=election.pk)
