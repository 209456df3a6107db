"""Uploaded files between their preview and its confirmation, and the choices made about them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import msgspec

from elections.db.pending import Ticket
from elections.models import Election, Organiser
from rules import InputError
from rules.formats import workbooks
from rules.formats.options import TableOptions

PASTED = "pasted text"


@dataclass(frozen=True)
class Source:
    """A file's name. Files that start with the same row are one `group`, and are read alike."""

    name: str
    group: int


@dataclass(frozen=True)
class Choices:
    """All that the organiser has said. What they have left alone follows from the files."""

    options: tuple[dict[str, Any], ...]
    """How to read each group."""
    edits: dict[str, str] = field(default_factory=dict)
    """The page's other fields, by name."""
    refusal: str = ""
    """Why their last change was not made."""


@dataclass(frozen=True)
class _Held:
    sources: tuple[Source, ...]
    choices: Choices


def keep(
    files: Sequence[tuple[str, bytes]],
    options: TableOptions,
    organiser: Organiser,
    election: Election | None = None,
) -> Ticket:
    """Hold files for a preview."""
    groups: dict[object, int] = {}
    sources = tuple(
        Source(name, groups.setdefault(_first_row(data) if files[1:] else None, len(groups)))
        for name, data in files
    )
    held = _Held(sources, Choices((options.given(),) * len(groups)))
    return Ticket.keep((data for _, data in files), msgspec.json.encode(held), organiser, election)


def _first_row(data: bytes) -> object:
    if workbooks.is_workbook(data):
        with suppress(InputError):  # The preview says what is wrong with it.
            return next((tuple(row) for _, rows in workbooks.sheets(data) for _, row in rows), ())
    return tuple(data[:10_000].splitlines()[:1])


class Preview:
    """The files that wait under a ticket, and the latest `choices`."""

    def __init__(
        self, ticket: Ticket, organiser: Organiser, election: Election | None = None
    ) -> None:
        self._ticket, self.key = ticket, ticket.key
        held = msgspec.json.decode(ticket.choices(organiser, election), type=_Held)
        self.sources, self.choices = held.sources, held.choices

    def choose(self, choices: Choices) -> None:
        """Keep new choices, so that they outlast a reload."""
        self.choices = choices
        self._ticket.choose(msgspec.json.encode(_Held(self.sources, choices)))

    def files(self) -> Iterator[tuple[Source, bytes]]:
        """Each file with its content."""
        return zip(self.sources, self._ticket.files(len(self.sources)), strict=True)

    def names_in(self, group: int) -> list[str]:
        """The files of one group."""
        return [source.name for source in self.sources if source.group == group]

    def pasted(self) -> str:
        """The text that was pasted, if any was."""
        if all(source.name != PASTED for source in self.sources):
            return ""
        return next(data for source, data in self.files() if source.name == PASTED).decode(
            errors="replace"
        )
