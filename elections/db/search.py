"""Finding rows by the words that someone types."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from rules.ballots.names import bare
from rules.prose.words import one_line


def ids(among: QuerySet[Any], typed: str, *fields: str) -> list[Any] | QuerySet[Any, Any]:
    """The ids, in order, of the rows whose fields hold each word, whatever its case and accents.

    SQLite ignores the case of ASCII letters only, and PostgreSQL of those that its locale knows.
    """
    if not (words := _words(typed)):
        return among.values_list("pk", flat=True)
    rows = among.values_list("pk", *fields).iterator()
    return [pk for pk, *values in rows if _holds(" ".join(values), words)]


def names(listed: Iterable[str], typed: str) -> list[str]:
    """The same, of names that are at hand."""
    words = _words(typed)
    return [name for name in listed if not words or _holds(name, words)]


def _words(typed: str) -> list[str]:
    return bare(one_line(typed)).replace(",", " ").split()


def _holds(text: str, words: list[str]) -> bool:
    return all(map(bare(text).__contains__, words))
