"""Writing a whole roll's worth of rows. Every voter in every election may be waiting meanwhile."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from django.db import connection, connections, models

from elections.db import plain

_MOST_VALUES = 999
"""The most parameters that every version of SQLite accepts in one statement."""


def insert(
    model: type[models.Model],
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    using: str = "default",
    skipping_repeats: bool = False,
) -> None:
    """Insert rows, several times faster than `bulk_create`, which builds an object for each.

    `executemany` would release the GIL at each row, and so be very slow beside any busy thread.
    """
    marks, remaining = _marks(columns), iter(rows)
    ending = " ON CONFLICT DO NOTHING" if skipping_repeats else ""
    with connections[using].cursor() as cursor:
        while batch := list(islice(remaining, _MOST_VALUES // len(columns))):
            statement = f"{_into(model, columns)} VALUES {', '.join([marks] * len(batch))}{ending}"
            cursor.execute(statement, list(chain.from_iterable(batch)))


def insert_for_each(
    model: type[models.Model], rows: models.QuerySet[Any], pointer: str, **same: object
) -> int:
    """Add a row that points to each of these, without fetching them. Gives their number."""
    selected = rows.values_list("pk", *map(models.Value, same.values()))
    chosen, values = selected.query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"{_into(model, [pointer, *same])} {chosen}", values)
        return int(cursor.rowcount)


def delete(rows: models.QuerySet[Any]) -> None:
    """Delete these rows without cascading. Django would fetch each, to find what refers to it."""
    chosen, values = rows.order_by().values("pk").query.sql_with_params()
    table, key = rows.model._meta.db_table, rows.model._meta.pk.column
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {table} WHERE {key} IN ({chosen})", values)


def delete_keys(model: type[models.Model], keys: Sequence[object]) -> None:
    """The same for up to 999 rows by their keys, several times faster than through a query."""
    table, key = model._meta.db_table, model._meta.pk.column
    plain.changes(f"DELETE FROM {table} WHERE {key} IN {_marks(keys)}", *keys)


def batches(rows: models.QuerySet[Any], size: int) -> Iterator[models.QuerySet[Any]]:
    """The rows in order of their keys, so many at a time, each batch found by key alone."""
    for keys in parted(keys_of(rows), size):
        yield rows.model._base_manager.filter(pk__in=keys)


def keys_of(rows: models.QuerySet[Any]) -> list[Any]:
    """In order."""
    return sorted(rows.order_by().values_list("pk", flat=True))


def parted(keys: list[Any], size: int) -> Iterator[list[Any]]:
    """So many at a time."""
    return (keys[start : start + size] for start in range(0, len(keys), size))


def _marks(values: Sequence[object]) -> str:
    return f"({', '.join(['%s'] * len(values))})"


def _into(model: type[models.Model], columns: Sequence[str]) -> str:
    names = ", ".join(f'"{name}"' for name in columns)
    return f"INSERT INTO {model._meta.db_table} ({names})"
