"""The roles that a column of a list of voters can have."""

from collections.abc import Callable

from rules.formats.tables.mapping import FILTERS, UNUSED, Role, TableMapping

NAME_PARTS = ("title", "first-name", "name", "last-name")
"""In the order in which they are joined."""
ROLES = {
    UNUSED: Role("Not used"),
    "name": Role("Name"),
    "title": Role("Title, such as Dr"),
    "first-name": Role("First name"),
    "last-name": Role("Surname"),
    "email": Role("Email address", ranked=True),
    **FILTERS,
}


def namer(mapping: TableMapping) -> Callable[[list[str]], str]:
    """What makes a row's name from its parts."""
    parts = [at for part in NAME_PARTS for at in mapping.having(part)]
    return lambda row: " ".join([row[at] for at in parts if row[at]])
