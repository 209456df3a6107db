"""Casting a ballot, and replacing one.

The queries that every cast makes are in plain SQL: Django takes several times longer to build one
than the database takes to answer it.
"""

import hashlib
import json
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from django.db import connection

from elections import codes
from elections.counts import queueing
from elections.db import locks
from elections.errors import Conflict, Refused
from elections.models import Ballot, Contest, Election, Tracker
from rules import InputError
from rules.ballots.profile import Ranking, encode_ranking
from rules.prose.words import counted, one_line

SECRET = re.compile(r"^[A-Za-z0-9_-]{22,128}$")
"""Room for 128 random bits or more, in hex or base64url."""

Rankings = Sequence[Sequence[Sequence[str]]]
"""For each contest, places from best to worst, each a list of names."""

_INSERT = (
    "INSERT INTO elections_ballot (tracker, election_id, rankings) VALUES (%s, %s, %s) "
    "ON CONFLICT DO NOTHING"
)
_SELECT = "SELECT * FROM elections_ballot WHERE tracker = %s"
_UPDATE = "UPDATE elections_ballot SET rankings = %s WHERE tracker = %s"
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
    # Look in Ballot first, then in Tracker. Sealing lists every tracker before it deletes any
    # ballot, so this order cannot miss a ballot that is being sealed.
    tracker = tracker_for(election, secret)
    return any(model.objects.filter(pk=tracker).exists() for model in (Ballot, Tracker))


def require_voters_key(election: Election, key: str) -> None:
    """Refuse all but a code on the roll, used or not, and the secret of a ballot that was cast."""
    secret = key.rpartition("#")[2].strip()
    if not (has_cast(election, secret) or codes.find(election, key)):
        raise Refused("That is not a code or a private link from this election.", "code")


def cast(election: Election, rankings: Rankings, secret: str, code: str = "") -> Receipt:
    """Store one ballot. Sending it again changes nothing and succeeds, even after the close."""
    encoded, tracker = _encoded(election, rankings), tracker_for(election, secret)
    with locks.casting(election, tracker) as election:
        if election.takes_votes and (not election.has_roll or codes.spend(election, code)):
            if _changes(_INSERT, tracker, election.pk, json.dumps(encoded)):
                queueing.ballots_changed(election)
                return Receipt(tracker, secret, new=True)
            if election.has_roll:
                # Raising rolls the transaction back, so the code is not spent.
                raise Conflict(_ANOTHERS, "secret")
        sealed = not election.takes_votes and has_cast(election, secret)
        # Sealing deletes the codes that were sent in reminders. After it, an unknown code is
        # therefore not refused: the secret is proof enough.
        look_up = codes.find if sealed else codes.holder
        voter = look_up(election, code) if election.has_roll else None
        earlier = next(iter(Ballot.objects.raw(_SELECT, [tracker])), None)
        if earlier or sealed:
            if voter and not voter.has_voted:
                raise Conflict(_ANOTHERS, "secret")
            if earlier and not _same(election, earlier.rankings, encoded):
                raise Conflict("A different ballot was already cast with this secret.", "secret")
            return Receipt(tracker, secret, new=False, detail="" if earlier else _SEALED)
    _require_voting(election)
    raise Conflict("This code has already been used to vote.", "code")


def replace(election: Election, rankings: Rankings, secret: str) -> Receipt:
    """Put other rankings in place of those that a secret has cast."""
    encoded, tracker = _encoded(election, rankings), tracker_for(election, secret)
    with locks.casting(election, tracker) as election:
        if not election.takes_votes:
            raise Conflict(f"{election.why_not_voting}, so the ballot was not replaced.")
        if not _changes(_UPDATE, json.dumps(encoded), tracker):
            raise Refused("No ballot was cast with this secret.", "secret")
        queueing.ballots_changed(election)
    return Receipt(tracker, secret, new=False)


def _encoded(election: Election, rankings: Rankings) -> list[Ranking]:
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
    encoded = []
    for (title, indexes), ranking in zip(contests, rankings, strict=True):
        try:
            tidy = [[one_line(name) for name in place] for place in ranking]
            encoded.append(encode_ranking(tidy, indexes))
        except InputError as error:
            raise Refused(f"In “{title}”, {error}", "rankings") from None
    return encoded


@lru_cache(maxsize=32)
def _frozen_contests(election_id: str, seed: str) -> list[tuple[str, dict[str, int]]]:
    """Each title, with the candidates' indexes by name. A withdrawal changes neither.

    The seed is only part of the cache key. Restoring a backup can make an election a draft again,
    and it may then be opened with other contests and a new seed.
    """
    contests = Contest.objects.filter(election=election_id).prefetch_related("candidates")
    return [(c.title, {name: index for index, name in enumerate(c.names)}) for c in contests]


def _changes(statement: str, *values: str) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return bool(cursor.rowcount)


def _same(election: Election, stored: list[Ranking], sent: list[Ranking]) -> bool:
    if json.dumps(stored) == json.dumps(sent):
        return True
    contests = election.contests.prefetch_related("candidates")
    return all(
        contest.among_standing(old) == contest.among_standing(new)
        for contest, old, new in zip(contests, stored, sent, strict=True)
    )


def _require_voting(election: Election) -> None:
    if not election.takes_votes:
        raise Conflict(f"{election.why_not_voting}, so this ballot was not counted.")
