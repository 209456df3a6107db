"""Emptying the database after each test. Django's own way takes longer than many tests."""

from functools import cache

from django.apps import apps
from django.db import connection, transaction
from django.test import TransactionTestCase


@cache
def _statements():
    """TRUNCATE would make each table's files anew."""
    tables = connection.introspection.django_table_names(only_existing=True)
    return [f"DELETE FROM {connection.ops.quote_name(table)}" for table in tables]


def _empty(_):
    """Django's permissions stay deleted, and content types are made again when they are needed."""
    with transaction.atomic(), connection.cursor() as cursor:
        is_sqlite = connection.vendor == "sqlite"
        for statement in _statements() if is_sqlite else [";".join(_statements())]:
            cursor.execute(statement)
    apps.get_model("contenttypes.ContentType").objects.clear_cache()


def _reconnects(_):
    """Closing clears SQLite's log, which tests read. A new PostgreSQL session is only slower."""
    return connection.vendor == "sqlite"


def install():
    TransactionTestCase._fixture_teardown = _empty
    TransactionTestCase._should_reload_connections = _reconnects
