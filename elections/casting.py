"""Casting a ballot."""

import hashlib
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction

from elections import counts, lifecycle
from elections.errors import Conflict, Refused
from elections.models import Ballot, Election, Tracker
from rules import InputError
from rules.profile import encode_ranking
from rules.prose import counted, one_line

SECRET = re.compile(r"^[A-Za-z0-9_-]{22,128}$")
"""Room for 128 random bits or more, in hex or base64url."""

Rankings = Sequence[Sequence[Sequence[str]]]
"""For each contest, places from best to worst, each a list of names."""


@dataclass(frozen=True)
class Receipt:
    """`new` is false if this very ballot was already in."""

    tracker: str
    secret: str
    new: bool


def new_secret() -> str:
    """128 random bits, which only the voter will hold."""
    return secrets.token_hex(16)


def tracker_for(election: Election, secret: str) -> str:
    """A ballot's key: the SHA-256 of the election's id, a colon and the secret."""
    return hashlib.sha256(f"{election.pk}:{secret}".encode()).hexdigest()


def is_cast(tracker: str) -> bool:
    """Whether the ballot with this tracker is in."""
    # In this order: sealing lists every tracker before it deletes any ballot.
    return any(model.objects.filter(pk=tracker).exists() for model in (Ballot, Tracker))


def cast(election: Election, rankings: Rankings, secret: str) -> Receipt:
    """Store one ballot. Sending it again changes nothing and succeeds, even after the close."""
    encoded = _encoded(election, rankings)
    tracker = tracker_for(election, secret)
    with transaction.atomic():
        state = lifecycle.locked(election).state
        earlier = Ballot.objects.filter(pk=tracker).first()
        if earlier and earlier.rankings != encoded:
            raise Conflict("A different ballot was already cast with this secret.", "secret")
        if earlier or (state != Election.State.OPEN and is_cast(tracker)):
            return Receipt(tracker, secret, new=False)
        if state != Election.State.OPEN:
            raise _not_open(state)
        Ballot.objects.create(tracker=tracker, election=election, rankings=encoded)
        if election.live_results:
            counts.ballots_changed(election)
    return Receipt(tracker, secret, new=True)


def _encoded(election: Election, rankings: Rankings) -> list[list[list[int]]]:
    # Contests are read outside the lock, which is sound only once they are frozen.
    if election.state == Election.State.DRAFT:
        raise _not_open(election.state)
    contests = election.contests.prefetch_related("candidates")
    if len(rankings) != len(contests):
        raise Refused(
            f"Give one ranking for each contest: {counted(len(contests), 'ranking')}, "
            f"not {len(rankings)}. An empty list leaves a contest blank.",
            "rankings",
        )
    encoded = []
    for contest, ranking in zip(contests, rankings, strict=True):
        try:
            tidy = [[one_line(name) for name in place] for place in ranking]
            places = encode_ranking(tidy, {name: i for i, name in enumerate(contest.names)})
        except InputError as error:
            raise Refused(f"In “{contest.title}”, {error}", "rankings") from None
        encoded.append([list(place) for place in places])
    return encoded


def _not_open(state: str) -> Conflict:
    when = "has not opened yet" if state == Election.State.DRAFT else "has closed"
    return Conflict(f"Voting {when}, so this ballot was not counted.")
