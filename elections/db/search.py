"""Finding rows by the words that someone types."""

from typing import Any

from django.db.models import QuerySet

from rules.ballots.names import bare
from rules.prose.words import one_line


def ids(among: QuerySet[Any], typed: str, *fields: str) -> list[Any] | QuerySet[Any, Any]:
    """The ids, in order, of the rows whose fields hold each word, whatever its case and accents.

    SQLite ignores the case of ASCII letters only, and PostgreSQL of those that its locale knows.
    """
    words = bare(one_line(typed)).replace(",", " ").split()
    if not words:
        return among.values_list("pk", flat=True)
    rows = among.values_list("pk", *fields).iterator()
    texts = ((pk, bare(" ".join(values))) for pk, *values in rows)
    return [pk for pk, text in texts if all(word in text for word in words)]
