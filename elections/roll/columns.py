"""The roles that a column of a list of voters can have."""

from rules.formats.tables.mapping import UNUSED, Role, TableMapping

NAME_PARTS = ("title", "first-name", "name", "last-name")
"""In the order in which they are joined."""
ROLES = {
    UNUSED: Role("Not used"),
    "name": Role("Name"),
    "title": Role("Title, such as Dr"),
    "first-name": Role("First name"),
    "last-name": Role("Surname"),
    "email": Role("Email address", ranked=True),
}


def name_in(mapping: TableMapping, row: list[str]) -> str:
    """A row's name, from its parts."""
    return " ".join(row[at] for part in NAME_PARTS for at in mapping.having(part) if row[at])
