"""Writing a whole roll's worth of rows. Every voter in every election may be waiting meanwhile."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection, connections, models


def insert(
    model: type[models.Model],
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    using: str = "default",
) -> None:
    """Several times faster than `bulk_create`, which builds an object for each row."""
    names, marks = ", ".join(f'"{name}"' for name in columns), ", ".join(["%s"] * len(columns))
    with connections[using].cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {model._meta.db_table} ({names}) VALUES ({marks})", list(rows)
        )


def delete(rows: models.QuerySet[Any]) -> None:
    """Delete these rows and no others. Django would fetch each, to look for what refers to it."""
    chosen, values = rows.order_by().values("pk").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {rows.model._meta.db_table} WHERE id IN ({chosen})", values)
