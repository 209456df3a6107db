"""The public log's entries, and the fingerprint that stands for them and the frozen settings."""

import json
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC
from functools import cached_property

from rules.documents import Document, Moment, parse, plain
from rules.election.contest import FrozenContest
from rules.election.events import EVENTS, Event, Frozen, Opened, Published, Uploaded
from rules.election.lot import sha256
from rules.errors import InputError

CREDENCE = "Credence"
"""The author of what no organiser did."""

_DIGITS = 20
_FIXED = ("id", "title", "description", "access", "quorum", "quorum_in_percent")


@dataclass(frozen=True)
class LoggedEvent:
    """As it is published. `by` is a label, since an organiser's address is private.

    The `facts` stay as they were stored, so that no later release changes the fingerprint.
    """

    at: Moment
    by: str
    action: str
    text: str
    facts: Document

    @cached_property
    def event(self) -> Event:
        if self.action not in EVENTS:
            raise InputError(f"The log has an action “{self.action}”, which is not known")
        return parse(EVENTS[self.action], self.facts)

    @property
    def is_early(self) -> bool:
        """Whether it is from release 0.1.0, and has some of its facts only in its text."""
        released = self.event.released
        return released is not None and self.facts.keys() == set(released)


@dataclass(frozen=True)
class Fingerprints:
    """The fingerprint of the whole log, and as it stood at the two times when voters are mailed."""

    now: str
    at_opening: str | None
    at_publication: str | None

    @classmethod
    def of(cls, frozen: Frozen, log: Sequence[LoggedEvent]) -> "Fingerprints":
        marks = list(fingerprints(frozen, log))
        after = {entry.action: mark for entry, mark in zip(log, marks[1:], strict=True)}
        opening = after.get(Opened.action) or after.get(Uploaded.action)
        return cls(marks[-1], opening, after.get(Published.action))


def fingerprints(frozen: Frozen, log: Iterable[LoggedEvent]) -> Iterator[str]:
    """Before any entry, and then after each. docs/trust.md gives the procedure."""
    settings = {name: getattr(frozen, name) for name in _FIXED}
    chain = sha256([_canonical(settings | {"contests": list(map(_contest, frozen.contests))})])
    yield _shortened(chain)
    for entry in log:
        at = entry.at.astimezone(UTC).isoformat(timespec="milliseconds")
        text = entry.text if entry.is_early else ""
        chain = sha256([chain, _canonical([at, entry.by, entry.action, entry.facts, text])])
        yield _shortened(chain)


def _contest(contest: FrozenContest) -> Document:
    """Settings at their defaults are left out, so that a new setting changes no fingerprint."""
    unsaid = plain(FrozenContest(0, "", (), contest.withdrawn))
    return {
        name: value
        for name, value in plain(contest).items()
        if name not in unsaid or value != unsaid[name]
    }


def _canonical(value: object) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


def _shortened(chain: str) -> str:
    return "-".join(textwrap.wrap(chain[:_DIGITS], 5))
