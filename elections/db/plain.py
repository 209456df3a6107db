"""Plain SQL, for the queries that every voter makes.

Django takes several times longer to build one of those than the database takes to answer it.
"""

from typing import Any

from django.db import connection


def rows(statement: str, *values: object) -> list[tuple[Any, ...]]:
    """What a query finds. Of several in one text, which only PostgreSQL takes, the last."""
    with connection.cursor() as cursor:
        cursor.execute(statement, values)  # type: ignore[arg-type]
        for _ in range(statement.count(";")):
            cursor.nextset()
        return list(cursor.fetchall())


def row(statement: str, *values: object) -> tuple[Any, ...] | None:
    """The one row that a query may find."""
    return next(iter(rows(statement, *values)), None)


def changes(statement: str, *values: object) -> bool:
    """Whether a statement changed any row."""
    with connection.cursor() as cursor:
        cursor.execute(statement, values)  # type: ignore[arg-type]
        return bool(cursor.rowcount)
