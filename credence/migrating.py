"""Bringing the database up to date, while other machines may be starting too."""

from typing import Any

from django.core.management import call_command
from django.core.management.commands import migrate
from django.db import connection, transaction


def bring_up_to_date() -> None:
    """Apply the migrations that are due. On PostgreSQL, machines take turns.

    There the lock and all migrations share one transaction. A pooler such as PgBouncer keeps
    sessions open for its next client, so a lock that belonged to the session would stay taken.
    """
    if connection.vendor != "postgresql":
        call_command("migrate", verbosity=0, interactive=False)
        return
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended('migrations', 0))")
        call_command(_MigrateInOneTransaction(), verbosity=0, interactive=False)


class _MigrateInOneTransaction(migrate.Command):
    def migration_progress_callback(self, action: str, *args: Any, **kwargs: Any) -> None:
        """Check foreign keys as a commit would. PostgreSQL alters no table with checks pending."""
        if action == "apply_success":
            connection.check_constraints()
