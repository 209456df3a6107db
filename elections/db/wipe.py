"""Making what was deleted really go from the database's files."""

from datetime import timedelta

from django.db import connection, models, transaction
from django.utils import timezone

from elections.db.right_of_way import giving_way, is_quiet
from elections.models import Code, Judgement, Lease, Mail, Note, Proposal, Suggestion, Voter

PERSONAL = (Voter, Code, Mail, Suggestion, Proposal, Judgement, Note)
"""The tables that hold data about individual voters, and about those whom they propose."""

_OWED = "erase-traces"
"""The name of a lease that exists while deleted personal data may still be on disk."""
_TRIES, _TRY_MILLISECONDS = 100, 20
_LATER = timedelta(minutes=1)
_FEW_ROWS = 5_000
"""A table of this many is rewritten in about the time of a few casts."""


def erase(*tables: type[models.Model]) -> bool:
    """Leave no old row of these tables on disk. False if a reader is in the way."""
    if connection.vendor == "postgresql":
        # This frees the rows' space for reuse. Nothing short of a dump and reload wipes it.
        with connection.cursor() as cursor:
            cursor.execute(f"VACUUM {', '.join(table._meta.db_table for table in tables)}")
        return True
    for table in giving_way(tables):
        _rewrite(table)
    return _empty_log()


def erase_after_commit() -> None:
    """Wipe deleted personal data once this transaction commits, and leave the rest to the sweep."""
    is_long = _is_long()
    due = timezone.now() + (_LATER if is_long else timedelta())
    Lease.objects.update_or_create(name=_OWED, defaults={"expires": due})
    if not is_long:
        transaction.on_commit(erase_owed, robust=True)
    elif connection.vendor == "sqlite":
        # The rows themselves are then gone, and only stray copies can be left.
        transaction.on_commit(_empty_log, robust=True)


def erase_owed() -> None:
    """Try once, if a deletion has left traces and no voter would be kept waiting."""
    now, owed = timezone.now(), Lease.objects.filter(name=_OWED)
    due = owed.filter(expires__lte=now)
    if not due.exists() or (connection.vendor == "sqlite" and _is_long() and not is_quiet()):
        return
    if due.update(expires=now + _LATER) and erase(*PERSONAL):
        owed.filter(expires=now + _LATER).delete()  # Unless another deletion has come meanwhile.


def _is_long() -> bool:
    return any(table._default_manager.order_by()[_FEW_ROWS:].exists() for table in PERSONAL)


def _empty_log() -> bool:
    """Try to empty SQLite's write-ahead log, and return whether that worked.

    Nobody can write while this waits for a reader, such as a backup, so each try soon gives up.
    """
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout={_TRY_MILLISECONDS}")
        try:
            for _ in giving_way(range(_TRIES)):
                cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")  # The copying, with no lock.
                busy, _, _ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
                if not busy:
                    return True
        finally:
            cursor.execute(f"PRAGMA busy_timeout={usual}")
    return False


def _rewrite(table: type[models.Model]) -> None:
    """`secure_delete` wipes a row, but not the copies that moving it left in other pages' gaps.

    Emptying the table wipes all its pages. VACUUM would too, but holds every voter up for as long
    as it takes to copy the whole database.
    """
    name, key = table._meta.db_table, table._meta.pk.column
    with (
        connection.constraint_checks_disabled(),
        transaction.atomic(),
        connection.cursor() as cursor,
    ):
        cursor.execute(f"CREATE TEMP TABLE kept AS SELECT * FROM {name}")
        cursor.execute(f"DELETE FROM {name}")
        cursor.execute(f"INSERT INTO {name} SELECT * FROM kept ORDER BY {key}")
        cursor.execute("DROP TABLE kept")
