"""Making what was deleted really go."""

from django.db import connection, transaction
from django.db.models import CharField
from django.db.models.functions import Cast
from django.utils import timezone

from elections import locks, log
from elections.models import Election, Lease, Organiser

_OWED = "erase-traces"


def erase_voters(election: Election, by: Organiser) -> None:
    """Delete the voters' names and addresses. The turnout, the record and the results stay."""
    with transaction.atomic():
        election = locks.closed(election)
        if election.erased_at or not election.has_roll:
            return
        election.voters.update(name="", email="", key=Cast("pk", CharField()))
        election.mail.all().delete()
        election.staged.all().delete()
        election.erased_at = timezone.now()
        election.save()
        log.write(election, by, "erased", "Deleted the voters' names and addresses.")
    erase_traces_soon()


def erase_traces() -> bool:
    """Empty SQLite's write-ahead log, which holds old rows in order. A reader can prevent it."""
    with connection.cursor() as cursor:
        busy, _, _ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not busy


def erase_traces_soon() -> None:
    """Try now, and if that fails, have the sweep try again."""
    if not erase_traces():
        Lease.objects.get_or_create(name=_OWED, defaults={"expires": timezone.now()})


def erase_owed_traces() -> None:
    """Try again, if a deletion has left traces."""
    if Lease.objects.filter(name=_OWED).delete()[0]:
        erase_traces_soon()
