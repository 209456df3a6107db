"""Backing up and restoring. A backup is an SQLite database, whichever database it is from.

It can therefore be migrated like any other, and it moves an installation to PostgreSQL or back.
"""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, models, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from rest_framework.authtoken.models import Token

from credence import checksums, occupancy, paths, secret_key
from elections.db import bulk
from elections.errors import Refused
from elections.lifecycle import restoration
from elections.models import (
    Allowance,
    Answer,
    Election,
    KeyPrint,
    Lease,
    MailPause,
    Organiser,
    Pending,
    PendingFile,
)

_FILE = "backup"
"""The database alias under which the backup file is attached."""
_BATCH = 2_000


def back_up(file: Path) -> None:
    """Write one consistent moment of the database, and the secret key. Voting goes on meanwhile."""
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        draft = Path(folder) / "backup"
        draft.touch(mode=0o600)
        with _attached(draft), transaction.atomic(_FILE), _snapshot():
            with connections[_FILE].cursor() as cursor:
                cursor.execute("CREATE TABLE credence_backup (made_at text, secret_key text)")
                details = [timezone.now().isoformat(), settings.SECRET_KEY]
                cursor.execute("INSERT INTO credence_backup VALUES (%s, %s)", details)
            _copy(DEFAULT_DB_ALIAS, _FILE)
        checksums.add(draft)
        draft.replace(file)


def restore(file: Path, stopped_at: datetime | None = None) -> list[Election]:
    """Fill an unused database from a backup. Gives the elections that are now paused.

    `stopped_at` is when the lost server stopped, if that is known.
    """
    made_at, key = _details(file)
    if stopped_at and not made_at <= stopped_at + timedelta(minutes=1):
        raise Refused(
            f"The server was still running at {made_at:%Y-%m-%d %H:%M} UTC, for the backup."
        )
    beside = connection.vendor != "sqlite" and (settings.DATA / paths.DATABASE).exists()
    if Organiser.objects.exists() or (beside and key != settings.SECRET_KEY):
        raise Refused(
            "This database or data folder is in use, and restoring overwrites nothing. Point "
            "CREDENCE_DATA at a new folder, and any DATABASE_URL at an empty database."
        )
    if key != settings.SECRET_KEY and os.environ.get("CREDENCE_SECRET_KEY"):
        raise Refused("CREDENCE_SECRET_KEY is not this backup's key. Unset it to restore.")
    known = map(secret_key.fingerprint, (key, settings.SECRET_KEY))
    if connection.vendor != "sqlite" and KeyPrint.objects.exclude(digest__in=known).exists():
        raise Refused(
            "A server has been started on this database with another secret key, and would refuse "
            "every code. Stop it, and point DATABASE_URL at an empty database."
        )
    with (
        occupancy.alone(),
        tempfile.TemporaryDirectory(dir=settings.DATA) as folder,
        _attached(Path(shutil.copyfile(file, Path(folder) / "backup"))),
        transaction.atomic(),
    ):
        _copy(_FILE, DEFAULT_DB_ALIAS)
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), _kept()):
                cursor.execute(statement)
        KeyPrint.objects.update_or_create(pk=1, defaults={"digest": secret_key.fingerprint(key)})
        paused = restoration.hold(made_at, stopped_at)
        if key != settings.SECRET_KEY or not (settings.DATA / paths.SECRET_KEY).exists():
            _adopt(key, Path(folder))
    return paused


def _adopt(key: str, scratch: Path) -> None:
    """Install the backup's secret key. The old one is kept, in case another database needs it."""
    file, new = settings.DATA / paths.SECRET_KEY, scratch / paths.SECRET_KEY
    new.touch(mode=0o600)
    new.write_text(f"{key}\n")
    if file.exists():
        file.replace(file.with_suffix(f".before-{timezone.now():%Y%m%d-%H%M%S}"))
    new.replace(file)


def _kept() -> list[type[models.Model]]:
    """The models that a backup holds: all but short-lived state and the key's fingerprint."""
    passing = (Allowance, Answer, KeyPrint, Lease, MailPause, Pending, PendingFile)
    own = [m for m in apps.get_app_config("elections").get_models() if m not in passing]
    return [*own, Election.co_organisers.through, Token]


def _details(file: Path) -> tuple[datetime, str]:
    try:
        with closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True)) as backup:
            ((made_at, key),) = backup.execute("SELECT made_at, secret_key FROM credence_backup")
            applied = set(backup.execute("SELECT app, name FROM django_migrations"))
            sound = backup.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    except (sqlite3.DatabaseError, ValueError):
        sound = False
    if not (sound and checksums.holds(file)):
        raise Refused(
            f"{file} is not a whole backup from “{settings.COMMAND} backup”: it is another kind of "
            "file, or has been cut short or changed."
        )
    if applied - MigrationLoader(None).disk_migrations.keys():
        raise Refused("This backup is from a later version of Credence. Upgrade first.")
    return datetime.fromisoformat(made_at), key


@contextmanager
def _attached(file: Path) -> Iterator[None]:
    """Make an SQLite file a second database, with today's schema."""
    sqlite = {"ENGINE": "django.db.backends.sqlite3", "NAME": file}
    connections.settings[_FILE] = connections.configure_settings({"default": sqlite})["default"]
    try:
        call_command("migrate", database=_FILE, verbosity=0, interactive=False)
        yield
    finally:
        connections[_FILE].close()
        del connections[_FILE], connections.settings[_FILE]


@contextmanager
def _snapshot() -> Iterator[None]:
    """Read the database as it is at one moment, without blocking writers.

    Django's own transactions would take SQLite's write lock, and on PostgreSQL would see changes
    that others commit meanwhile.
    """
    repeatable = connection.vendor == "postgresql"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ" if repeatable else "BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _copy(source: str, target: str) -> None:
    """Copy rows in primary key order, so that a backup does not reveal the order of casting."""
    database = connections[target]
    for model in _kept():
        fields = model._meta.concrete_fields
        stored = model._base_manager.using(source).order_by("pk")
        rows = rest = stored.values_list(*(field.attname for field in fields))
        while batch := list(rest[:_BATCH]):
            rest = rows.filter(pk__gt=batch[-1][fields.index(model._meta.pk)])
            ready = [
                [f.get_db_prep_save(value, database) for f, value in zip(fields, row, strict=True)]
                for row in batch
            ]
            bulk.insert(model, [str(field.column) for field in fields], ready, target)
