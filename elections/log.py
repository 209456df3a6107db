"""Writing and reading an election's public log."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import takewhile

from django.db import transaction
from django.utils import timezone

from elections import visibility
from elections.models import DeletedElection, Election, LogEntry, Organiser
from rules.documents import parse, plain
from rules.election.events import Event
from rules.election.log import CREDENCE, Fingerprints, LoggedEvent
from rules.prose.language import english
from rules.prose.parlance import USUAL, Parlance

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Line:
    """An entry, with its author for those who may know."""

    entry: LoggedEvent
    organiser: Organiser | None
    words: Parlance = USUAL

    @property
    def text(self) -> str:
        """For a page. An entry's own text may be all that release 0.1.0 stored of it."""
        with english():
            return self.entry.text if self.words == USUAL else self.entry.event.say(self.words)


@dataclass(frozen=True)
class Log:
    """The `lines` that one reader may see. A draft has no `fingerprints`, since it can change."""

    lines: list[Line]
    fingerprints: Fingerprints | None

    @property
    def entries(self) -> list[LoggedEvent]:
        return [line.entry for line in self.lines]


@english()
def write(election: Election, by: Organiser | None, event: Event) -> None:
    """Log a change, in the transaction that makes it. `by` is None for what Credence does."""
    # Even if the clock is set back, no entry is dated before the last.
    at = max([timezone.now(), *election.log.reverse().values_list("at", flat=True)[:1]])
    LogEntry.objects.create(
        election=election, at=at, by=by, action=event.action, facts=plain(event)
    )
    transaction.on_commit(partial(logger.info, "Election %s: %s.", election.pk, event.action))


def read(election: Election, reader: visibility.Reader) -> Log:
    """The log in order. Entries that give a result away are kept for those who may see it."""
    if election.state == Election.State.DRAFT:
        return Log(list(_lines(election)) if reader.organiser else [], None)
    lines, with_results = list(_lines(election)), visibility.allows(election, reader)

    def is_shown(line: Line) -> bool:
        return with_results or not line.entry.event.tells_result

    # With a hidden entry in it, a fingerprint would let that entry be guessed.
    unbroken = [line.entry for line in takewhile(is_shown, lines)]
    return Log(list(filter(is_shown, lines)), Fingerprints.of(election.frozen, unbroken))


def leave_behind(election: Election) -> None:
    """Keep what the public may read of the log, for an election that is about to be deleted."""
    public = read(election, visibility.Reader())
    DeletedElection.objects.create(
        id=election.pk,
        title=election.title,
        time_zone=election.time_zone,
        entries=plain(tuple(public.entries)),
        fingerprints=plain(public.fingerprints),
    )


def left_by(deleted: DeletedElection) -> Log:
    """What `leave_behind` kept."""
    lines = [Line(entry, None) for entry in parse(tuple[LoggedEvent, ...], deleted.entries)]
    return Log(lines, parse(Fingerprints, deleted.fingerprints))


def entries(election: Election) -> list[LoggedEvent]:
    """The whole log, with nothing hidden."""
    return [line.entry for line in _lines(election)]


def _lines(election: Election) -> Iterator[Line]:
    labels = {None: CREDENCE, election.owner_id: "Organiser 1"}
    for row in election.log.select_related("by"):
        label = labels.setdefault(row.by_id, f"Organiser {len(labels)}")
        with english():
            text = str(row)
        yield Line(LoggedEvent(row.at, label, row.action, text, row.facts), row.by, election.words)
