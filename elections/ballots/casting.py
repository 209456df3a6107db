"""Casting a ballot, and replacing one.

The queries that every cast makes are in plain SQL: Django takes several times longer to build one
than the database takes to answer it.
"""

import hashlib
import re
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from django.db import connection

from elections import codes
from elections.counts import queueing
from elections.db import locks, loose
from elections.errors import Conflict, Refused
from elections.models import Ballot, Contest, Election, Tracker
from rules import InputError
from rules.ballots.profile import encode_ranking
from rules.prose.words import counted, one_line

SECRET = re.compile(r"^[A-Za-z0-9_-]{22,128}$")
"""Room for 128 random bits or more, in hex or base64url."""

Rankings = Sequence[Sequence[Sequence[str]]]
"""For each contest, places from best to worst, each a list of names."""

_INSERT = (
    "INSERT INTO elections_ballot (content, slot, election_id) VALUES (%s, %s, %s) "
    "ON CONFLICT DO NOTHING"
)
_SELECT = "SELECT * FROM elections_ballot WHERE slot = %s"
_UPDATE = "UPDATE elections_ballot SET content = %s WHERE slot = %s"
_AROUND_A_NAME = 10
_ANOTHERS = "This secret belongs to another ballot. Make a new one."
_SEALED = (
    "Voting has closed. The ballot that you sent before then is counted, and sending this one has "
    "changed nothing."
)


@dataclass(frozen=True)
class Receipt:
    """Proof of a cast. `new` is false if a ballot with this secret was already stored."""

    tracker: str
    secret: str
    new: bool
    detail: str = ""


def new_secret() -> str:
    """128 random bits, which only the voter will hold."""
    return secrets.token_hex(16)


def tracker_for(election: Election, secret: str) -> str:
    """A ballot's key: the SHA-256 of the election's id, a colon and the secret."""
    return hashlib.sha256(f"{election.pk}:{secret}".encode()).hexdigest()


def has_cast(election: Election, secret: str) -> bool:
    """Whether a ballot was cast with this secret, before or after sealing."""
    if not SECRET.fullmatch(secret):
        return False
    # Sealing lists every tracker before it deletes any ballot, so looking in this order cannot miss
    # a ballot that is being sealed.
    tracker = tracker_for(election, secret)
    return loose.holds(election, tracker) or Tracker.objects.filter(pk=tracker).exists()


def require_voters_key(election: Election, key: str) -> None:
    """Refuse all but a code on the roll, used or not, and the secret of a ballot that was cast."""
    secret = key.rpartition("#")[2].strip()
    if not (has_cast(election, secret) or codes.is_known(election, key)):
        raise Refused("That is not a code or a private link from this election.", "code")


def cast(election: Election, rankings: Rankings, secret: str, code: str = "") -> Receipt:
    """Store one ballot. Sending it again changes nothing and succeeds, even after the close."""
    marks, tracker = _marks(election, rankings), tracker_for(election, secret)
    row = _encrypting(election, tracker, marks)
    with locks.casting(election, tracker) as election:
        key = election.ballot_key
        if key and election.takes_votes and (not election.has_roll or codes.spend(election, code)):
            if _changes(_INSERT, *row(key), election.pk):
                queueing.ballots_changed(election)
                return Receipt(tracker, secret, new=True)
            if election.has_roll:
                # Raising rolls the transaction back, so the code is not spent.
                raise Conflict(_ANOTHERS, "secret")
        sealed = not election.takes_votes and has_cast(election, secret)
        # Sealing forgets whose each reminder's code was. After it, an unknown code is therefore not
        # refused: the secret is proof enough.
        look_up = codes.find if sealed else codes.holder
        voter = look_up(election, code) if election.has_roll else None
        earlier = _stored(loose.Key(key), tracker) if key else None
        if earlier or sealed:
            if voter and not voter.has_voted:
                raise Conflict(_ANOTHERS, "secret")
            if earlier and not _same(election, earlier, marks):
                raise Conflict("A different ballot was already cast with this secret.", "secret")
            return Receipt(tracker, secret, new=False, detail="" if earlier else _SEALED)
    _require_voting(election)
    raise Conflict("This code has already been used to vote.", "code")


def replace(election: Election, rankings: Rankings, secret: str) -> Receipt:
    """Put other rankings in place of those that a secret has cast."""
    marks, tracker = _marks(election, rankings), tracker_for(election, secret)
    row = _encrypting(election, tracker, marks)
    with locks.casting(election, tracker) as election:
        if not (election.takes_votes and election.ballot_key):
            raise Conflict(not_replaced(election))
        if not _changes(_UPDATE, *row(election.ballot_key)):
            raise Refused("No ballot was cast with this secret.", "secret")
        queueing.ballots_changed(election)
    return Receipt(tracker, secret, new=False)


def not_replaced(election: Election) -> str:
    """What to tell a voter whose replacement comes too late."""
    return f"{election.why_not_voting}, so the ballot was not replaced. The earlier one stands."


def longest_text(election: Election) -> int:
    """The characters in all the candidates' names, with room for the marks around each."""
    if election.state == Election.State.DRAFT:
        return 0
    contests = _frozen_contests(election.pk, election.seed)
    return sum(len(name) + _AROUND_A_NAME for _, indexes in contests for name in indexes)


def _marks(election: Election, rankings: Rankings) -> bytes:
    # Contests are read outside the lock, which is sound only once they are frozen.
    if election.state == Election.State.DRAFT:
        _require_voting(election)
    contests = _frozen_contests(election.pk, election.seed)
    if len(rankings) != len(contests):
        raise Refused(
            f"Give one ranking for each contest: {counted(len(contests), 'ranking')}, "
            f"not {len(rankings)}. An empty list leaves a contest blank.",
            "rankings",
        )
    marks = b""
    for (title, indexes), ranking in zip(contests, rankings, strict=True):
        try:
            tidy = [[one_line(name) for name in place] for place in ranking]
            marks += loose.marks_of(encode_ranking(tidy, indexes), len(indexes))
        except InputError as error:
            raise Refused(f"In “{title}”, {error}", "rankings") from None
    return marks


@lru_cache(maxsize=32)
def _frozen_contests(election_id: str, seed: str) -> list[tuple[str, dict[str, int]]]:
    """Each title, with the candidates' indexes by name. A withdrawal changes neither.

    The seed is only part of the cache key. Restoring a backup can make an election a draft again,
    and it may then be opened with other contests and a new seed.
    """
    contests = Contest.objects.filter(election=election_id).prefetch_related("candidates")
    return [(c.title, {name: index for index, name in enumerate(c.names)}) for c in contests]


def _encrypting(
    election: Election, tracker: str, marks: bytes
) -> Callable[[str], tuple[bytes, str]]:
    """A function from a key to the ballot's content and slot.

    Other voters queue for the lock, so the work is done before it if the key is known by then.
    """

    def under(key: str) -> tuple[bytes, str]:
        return (locker := loose.Key(key)).lock(tracker, marks), locker.slot(tracker)

    ready = {election.ballot_key: under(election.ballot_key)} if election.ballot_key else {}
    return lambda key: ready.get(key) or under(key)


def _changes(statement: str, *values: str | bytes) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return bool(cursor.rowcount)


def _stored(key: loose.Key, tracker: str) -> bytes | None:
    ballot = next(iter(Ballot.objects.raw(_SELECT, [key.slot(tracker)])), None)
    return key.unlock(ballot.content)[1] if ballot else None


def _same(election: Election, stored: bytes, sent: bytes) -> bool:
    """Whether two ballots agree on those who are still standing."""
    if stored == sent:
        return True
    contests = list(election.contests.prefetch_related("candidates"))
    return all(len(loose.counts([stored, sent], contests, c.number)) == 1 for c in contests)


def _require_voting(election: Election) -> None:
    if not election.takes_votes:
        raise Conflict(f"{election.why_not_voting}, so this ballot was not counted.")
