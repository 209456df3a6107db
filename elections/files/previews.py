"""Uploaded files between their preview and its confirmation, and the choices made about them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec

from elections.db.pending import Ticket
from elections.models import Election, Organiser
from rules.formats.options import TableOptions

PASTED = "pasted text"


@dataclass(frozen=True)
class Choices:
    """All that the organiser has said. What they have left alone follows from the files."""

    options: tuple[dict[str, Any], ...]
    """How to read each file."""
    edits: dict[str, str] = field(default_factory=dict)
    """The page's other fields, by name."""
    refusal: str = ""
    """Why their last change was not made."""


@dataclass(frozen=True)
class _Held:
    names: tuple[str, ...]
    choices: Choices


def keep(
    files: Sequence[tuple[str, bytes]],
    options: TableOptions,
    organiser: Organiser,
    election: Election | None = None,
) -> Ticket:
    """Hold files for a preview."""
    held = _Held(tuple(name for name, _ in files), Choices((options.given(),) * len(files)))
    return Ticket.keep((data for _, data in files), msgspec.json.encode(held), organiser, election)


class HeldFiles:
    """The files that wait under a ticket, and the latest `choices`."""

    def __init__(
        self, ticket: Ticket, organiser: Organiser, election: Election | None = None
    ) -> None:
        self._ticket, self.key = ticket, ticket.key
        held = msgspec.json.decode(ticket.choices(organiser, election), type=_Held)
        self.names, self.choices = held.names, held.choices

    def choose(self, choices: Choices) -> None:
        """Keep new choices, so that they outlast a reload."""
        self.choices = choices
        self._ticket.choose(msgspec.json.encode(_Held(self.names, choices)))

    def files(self) -> Iterator[tuple[str, bytes]]:
        """Each file's name and content."""
        return zip(self.names, self._ticket.files(len(self.names)), strict=True)

    def pasted(self) -> str:
        """The text that was pasted, if any was."""
        return dict(self.files())[PASTED].decode(errors="replace") if PASTED in self.names else ""
