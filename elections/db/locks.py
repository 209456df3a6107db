"""Holding an election still for the length of a transaction.

On SQLite every transaction takes the one write lock as it begins. On PostgreSQL these are advisory
locks, which queue in order: a row lock would let a stream of casts starve the close.

SQLite keeps no queue. Whoever finds its lock taken sleeps, for up to 0.1 s at a time, and so may be
overtaken again and again. `casting` and `giving_way` make up for that.
"""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from django.db import OperationalError, connection, transaction

from elections.errors import Conflict
from elections.models import Election

Step = TypeVar("Step")

_EXCLUSIVE = "pg_advisory_xact_lock(hashtextextended(%s, 0))"
_SHARED_WITH_SUBJECT = f"pg_advisory_xact_lock_shared(hashtextextended(%s, 0)), {_EXCLUSIVE}"
_WORK_SECONDS, _PAUSE_SECONDS = 0.25, 0.11
"""A long job works, then pauses for just over the 0.1 s that a waiting writer may sleep."""
_next_to_cast = threading.RLock()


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
    """A transaction under the shared lock. On SQLite, this process's voters queue for it."""
    with ExitStack() as stack:
        if connection.vendor == "sqlite":
            if not _next_to_cast.acquire(timeout=connection.settings_dict["OPTIONS"]["timeout"]):
                raise OperationalError("database is locked")
            stack.callback(_next_to_cast.release)
        with transaction.atomic():
            _advise(_SHARED_WITH_SUBJECT, election.pk, tracker)
            yield Election.objects.for_casting(election.pk)


def giving_way(steps: Iterable[Step]) -> Iterator[Step]:
    """The steps of a long job, each a transaction, with pauses for others to get the lock."""
    since = time.monotonic()
    for step in steps:
        if connection.vendor == "sqlite" and time.monotonic() - since > _WORK_SECONDS:
            time.sleep(_PAUSE_SECONDS)
            since = time.monotonic()
        yield step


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
