"""Checking a list of would-be voters, row by row."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from elections import addresses
from elections.errors import Refused
from elections.limits import MAX_NAME_LENGTH
from rules.ballots.names import as_seen, bare_words
from rules.prose.words import one_line

MAX_VOTERS = 200_000


@dataclass(frozen=True)
class Entry:
    """A voter as listed: a name, an address, or both."""

    name: str = ""
    email: str = ""
    row: int = 0
    """0 for someone who is on the roll."""
    doubt: str = ""
    """Why the reader could not tell what was meant."""

    @property
    def key(self) -> str:
        """Two entries are one voter if they have one address, or no address and one name."""
        return addresses.identity(self.email) or f"name:{as_seen(self.name)}"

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


def sift(entries: Iterable[Entry], on_roll: Iterable[Entry]) -> Sifted:
    """Tidy the entries, and set aside the bad and the repeated ones."""
    listed = []
    for given in entries:
        listed.append(Entry(one_line(given.name), one_line(given.email), given.row, given.doubt))
        check_size(len(listed))
    first = {voter.key: voter for voter in on_roll}
    faults = [entry.doubt or _fault(entry) for entry in listed]
    sound = [entry for entry, fault in zip(listed, faults, strict=True) if not fault]
    sifted, twins = Sifted(), _twins(list(first.values()), sound)
    for entry, fault in zip(listed, faults, strict=True):
        if problem := fault or _repeat(entry, first.get(entry.key)) or twins.get(entry):
            sifted.problems.append((entry, problem))
        else:
            first[entry.key] = entry
            sifted.sound.append(entry)
    return sifted


def _twins(on_roll: list[Entry], new: list[Entry]) -> dict[Entry, str]:
    """The new entries that may be someone who is listed both by name alone and with an address."""
    everyone = on_roll + new
    unmailed = {_words(entry.name): entry for entry in new + on_roll if not entry.email}
    found = {}
    for mailed in (entry for entry in everyone if entry.email) if unmailed else ():
        # “ines.marlow@…” is as good as a name. “ines@…” could be any Ines.
        local = _words(mailed.email.partition("@")[0]) if not mailed.name else ()
        if twin := unmailed.get(_words(mailed.name) or (local if local[1:] else ("@",))):
            # The one who is already on the roll stays, and otherwise the one who can be mailed.
            entry, other = (twin, mailed) if twin.row else (mailed, twin)
            where = f"in row {other.row}" if other.row else "on the roll"
            found[entry] = (
                f"“{other}” is {where}, and may be the same person. If not, add something to this "
                "name that tells them apart."
            )
    return found


def _words(name: str) -> tuple[str, ...]:
    """What “Marlow, Inès” and “Ines Marlow” have in common."""
    return tuple(sorted(bare_words(name)))


def fits_address(name: str, address: str) -> bool:
    """Whether an address seems to be made from a name."""
    return any(len(part) > 2 and part in address.partition("@")[0].lower() for part in _words(name))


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
        addresses.for_sending(entry.email)
    except addresses.BadAddress as error:
        return str(error)
    return None


def _repeat(entry: Entry, earlier: Entry | None) -> str | None:
    what = "address" if entry.email else "name"
    if earlier is None:
        return None
    if not earlier.row:
        return f"This {what} is already on the roll."
    others = entry.name and earlier.name and as_seen(entry.name) != as_seen(earlier.name)
    advice = " If two people share it, list one by name alone, for a printed code."
    return f"This {what} is also in row {earlier.row}.{advice if others else ''}"
