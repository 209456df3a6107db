"""Checking a list of would-be voters, row by row."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from elections.errors import Refused
from elections.limits import MAX_NAME_LENGTH
from rules.ballots.names import as_seen
from rules.prose.words import one_line

MAX_VOTERS = 200_000


@dataclass(frozen=True)
class Entry:
    """A voter as listed: a name, an address, or both."""

    name: str = ""
    email: str = ""
    row: int = 0
    doubt: str = ""
    """Why the reader could not tell what was meant."""

    @property
    def key(self) -> str:
        """Two entries are one voter if they have one address, or no address and one name."""
        return self.email.lower() or f"name:{as_seen(self.name)}"

    def __str__(self) -> str:
        return (
            f"{self.name} <{self.email}>" if self.name and self.email else self.name or self.email
        )


@dataclass
class Sifted:
    """The entries that can be added, and why each other one cannot."""

    sound: list[Entry] = field(default_factory=list)
    problems: list[tuple[Entry, str]] = field(default_factory=list)

    def by_name_alone(self) -> list[Entry]:
        """The sound entries that have no address."""
        return [entry for entry in self.sound if not entry.email]


def sift(entries: Iterable[Entry], on_roll: Container[str]) -> Sifted:
    """Tidy the entries, and set aside the bad and the repeated ones."""
    sifted = Sifted()
    first: dict[str, Entry] = {}
    for listed, given in enumerate(entries, 1):
        check_size(listed)
        entry = Entry(one_line(given.name), one_line(given.email), given.row)
        if problem := given.doubt or _fault(entry) or _repeat(entry, first.get(entry.key), on_roll):
            sifted.problems.append((entry, problem))
        else:
            first[entry.key] = entry
            sifted.sound.append(entry)
    return sifted


def check_size(voters: int) -> None:
    """Refuse more voters than the limit."""
    if voters > MAX_VOTERS:
        raise Refused(f"A roll holds at most {MAX_VOTERS:,} voters.", "voters")


def _fault(entry: Entry) -> str | None:
    if len(entry.name) > MAX_NAME_LENGTH:
        return f"The name is longer than {MAX_NAME_LENGTH} characters."
    if not entry.email:
        return None if any(map(str.isalnum, entry.name)) else "There is no name and no address."
    try:
        validate_email(entry.email)
    except ValidationError:
        return "This is not an email address."
    return "The address is too long." if len(entry.email) > 254 else None


def _repeat(entry: Entry, earlier: Entry | None, on_roll: Container[str]) -> str | None:
    what = "address" if entry.email else "name"
    if entry.key in on_roll:
        return f"This {what} is already on the roll."
    if earlier is None:
        return None
    others = entry.name and earlier.name and as_seen(entry.name) != as_seen(earlier.name)
    advice = " If two people share it, list one by name alone, for a printed code."
    return f"This {what} is also in row {earlier.row}.{advice if others else ''}"
