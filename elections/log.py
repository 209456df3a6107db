"""Writing and reading an election's public log."""

import logging
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

from django.db import transaction
from django.utils import timezone

from elections import visibility
from elections.models import Election, LogEntry, Organiser

logger = logging.getLogger(__name__)

_NAMES_WINNERS = ("declined", "recounted")


@dataclass(frozen=True)
class Line:
    """An entry as it is published. `by` is a label, since an organiser's address is private."""

    at: datetime
    by: str
    action: str
    text: str
    facts: dict[str, Any]
    organiser: Organiser | None


def write(election: Election, by: Organiser | None, action: str, text: str, **facts: Any) -> None:
    """Log a change, in the transaction that makes it. `by` is None for what Credence does."""
    LogEntry.objects.create(
        election=election, at=timezone.now(), by=by, action=action, text=text, facts=facts
    )
    transaction.on_commit(partial(logger.info, "Election %s: %s.", election.pk, action))


def read(election: Election, reader: visibility.Reader) -> list[Line]:
    """The log in order. Entries that give a result away are kept for those who may see it."""
    if election.state == Election.State.DRAFT and not reader.organiser:
        return []
    with_results = visibility.allows(election, reader)
    labels = {None: "Credence", election.owner_id: "Organiser 1"}
    lines = []
    for entry in election.log.select_related("by"):
        label = labels.setdefault(entry.by_id, f"Organiser {len(labels)}")
        if with_results or entry.action not in _NAMES_WINNERS:
            lines.append(Line(entry.at, label, entry.action, entry.text, entry.facts, entry.by))
    return lines
