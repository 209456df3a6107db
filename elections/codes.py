"""Voting codes: 60 random bits, easy to type, and stored only as keyed hashes."""

import secrets
from collections.abc import Sequence

from django.db import DEFAULT_DB_ALIAS
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext

from elections.db import bulk, plain
from elections.errors import Refused
from elections.models import Code, Election, Voter

BY_ORGANISER = "organiser"

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
"""Crockford's base 32: five bits a character, with no I, L, O or U."""
_LENGTH = 12
_LOOKALIKES = str.maketrans("OIL", "011")
_HOLDERS_ID = "SELECT voter_id FROM elections_code WHERE digest = %s"
_VOTERS_FIELDS = [field.attname for field in Voter._meta.fields]
_HOLDER = (
    f"SELECT {', '.join(f'v.{name}' for name in _VOTERS_FIELDS)} FROM elections_voter v "
    f"WHERE id = ({_HOLDERS_ID}) AND election_id = %s"
)
_SPEND = (
    "UPDATE elections_voter SET has_voted = TRUE "
    "WHERE id = (SELECT voter_id FROM elections_code WHERE digest = %s) AND NOT has_voted"
)


class Batch:
    """New codes that work once they are stored. Making them is the slow part, and needs no lock."""

    def __init__(self, election: Election, voters: Sequence[Voter], given_by: str) -> None:
        self.codes = [_new() for _ in voters]
        pairs = zip(self.codes, voters, strict=True)
        self._rows = sorted((_digest(election, code), v.pk, given_by) for code, v in pairs)

    def store(self) -> None:
        """Keep their hashes."""
        bulk.insert(Code, ("digest", "voter_id", "given_by"), self._rows)


def tidy(typed: str) -> str:
    """A code without letter case, separators or look-alikes. A whole pasted link will do."""
    code = typed.rpartition("#")[2].upper().translate(_LOOKALIKES)
    return "".join(c for c in code if c.isascii() and c.isalnum())


def mint(election: Election, voters: Sequence[Voter], given_by: str) -> list[str]:
    """A new code for each voter. Their earlier ones stay valid, and one cast spends them all."""
    batch = Batch(election, voters, given_by)
    batch.store()
    return batch.codes


def specimen() -> str:
    """The placeholder that a test message shows in place of a code."""
    return "XXXX-XXXX-XXXX"


def spend(election: Election, typed: str) -> bool:
    """Mark a code's holder as having voted. False if it has none, or they already have."""
    return plain.changes(_SPEND, _digest(election, typed))


def find(election: Election, typed: str) -> Voter | None:
    """The voter whom a code was given to."""
    found = plain.row(_HOLDER, _digest(election, typed), election.pk)
    return Voter.from_db(DEFAULT_DB_ALIAS, _VOTERS_FIELDS, found) if found else None


def is_known(election: Election, typed: str) -> bool:
    """Whether a code was given to anyone, even if the close has since forgotten to whom."""
    detached = election.detached_codes.filter(pk=_digest(election, typed))
    return bool(find(election, typed)) or detached.exists()


def holder(election: Election, typed: str) -> Voter:
    """The voter whom a code was given to. Unlike `find`, it refuses an unknown code."""
    if not tidy(typed):
        raise Refused(gettext("Give your voting code."), "code")
    if voter := find(election, typed):
        return voter
    if len(tidy(typed)) != _LENGTH:
        why = gettext("A code has %(number)s letters and digits. Check it again.")
        raise Refused(why % {"number": _LENGTH}, "code")
    why = gettext(
        "That code is not valid in this election. Check it again. If it was replaced, use the "
        "newest one."
    )
    raise Refused(why, "code")


def holders_id(election: Election, typed: str) -> int:
    """The primary key of the `holder`, in a fraction of the time."""
    found = plain.row(_HOLDERS_ID, _digest(election, typed))
    return int(found[0]) if found else holder(election, typed).pk


def _new() -> str:
    bits = secrets.randbits(5 * _LENGTH)
    code = "".join(_ALPHABET[bits >> 5 * place & 31] for place in range(_LENGTH))
    return "-".join(code[start : start + 4] for start in range(0, _LENGTH, 4))


def _digest(election: Election, typed: str) -> str:
    value = f"{election.pk}:{tidy(typed)}"
    return salted_hmac("elections.roll.code", value, algorithm="sha256").hexdigest()
