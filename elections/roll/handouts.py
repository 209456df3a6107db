"""Codes in the forms that an organiser passes them on in."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from django.conf import settings

from elections import links
from elections.errors import Refused
from elections.links import Link
from elections.models import Election, Voter
from rules.formats import spreadsheet

MAX_SLIPS = 2_500


@dataclass(frozen=True)
class Handout:
    """A voter's code. There is no `address` if it would work only on this computer."""

    voter: Voter
    code: str
    address: Link | None

    @classmethod
    def of(cls, election: Election, voter: Voter, code: str) -> Self:
        return cls(voter, code, links.public("ballot", election) if settings.PUBLIC_URL else None)

    @property
    def link(self) -> Link | None:
        return self.address and self.address.with_key(self.code)


def check_slips(number: int) -> None:
    """Refuse more slips than one page can hold."""
    if number > MAX_SLIPS:
        raise Refused(f"At most {MAX_SLIPS:,} slips print at once. Use the spreadsheet.", "shape")


def table(handouts: Iterable[Handout]) -> str:
    """A CSV file."""
    rows = ((h.voter.name, h.voter.email, h.code, h.link.url if h.link else "") for h in handouts)
    return spreadsheet.written([("name", "email", "code", "link"), *rows])
