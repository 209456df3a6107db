"""Casting a ballot, and replacing one."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.utils.translation import gettext as _

from elections import codes
from elections.ballots import marking
from elections.ballots.marking import NoOpinion, Rankings
from elections.counts import queueing
from elections.db import locks, loose, plain
from elections.db.loose import SECRET, tracker_for
from elections.errors import Conflict, Refused
from elections.models import Election

_INSERT = (
    "INSERT INTO elections_ballot (content, slot, election_id) VALUES (%s, %s, %s) "
    "ON CONFLICT DO NOTHING"
)
_UPDATE = "UPDATE elections_ballot SET content = %s WHERE slot = %s"
_LISTED = "SELECT 1 FROM elections_tracker WHERE tracker = %s"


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


def has_cast(election: Election, secret: str) -> bool:
    """Whether a ballot was cast with this secret, before or after sealing."""
    if not SECRET.fullmatch(secret):
        return False
    # Sealing lists every tracker before it deletes any ballot, so looking in this order cannot miss
    # a ballot that is being sealed.
    tracker = tracker_for(election, secret)
    key = loose.Key(election.ballot_key) if election.ballot_key else loose.key_of(election)
    is_loose = key is not None and loose.marks_under(key, tracker) is not None
    return is_loose or plain.row(_LISTED, tracker) is not None


def require_voters_key(election: Election, key: str) -> None:
    """Refuse all but a code on the roll, used or not, and the secret of a ballot that was cast."""
    secret = key.rpartition("#")[2].strip()
    if not (has_cast(election, secret) or codes.is_known(election, key)):
        raise Refused(_("That is not a code or a private link from this election."), "code")


def require_ballots(election: Election) -> None:
    """Refuse a jury or a pairwise poll. No page leads here, so the reason is the API's."""
    if election.is_judged:
        raise Conflict(
            f"This {election.kind_name} takes no ballots. Ask what to judge with POST next/, and "
            "answer with PUT judgement/."
        )


def cast(
    election: Election,
    rankings: Rankings,
    secret: str,
    code: str = "",
    no_opinion: NoOpinion | None = None,
) -> Receipt:
    """Store one ballot. Sending it again changes nothing and succeeds, even after the close."""
    tracker = tracker_for(election, secret)
    with _marked(election, tracker, rankings, no_opinion) as (election, marks):
        key = election.ballot_key
        if key and election.takes_votes and (not election.has_roll or codes.spend(election, code)):
            if plain.changes(_INSERT, *_row(key, tracker, marks), election.pk):
                queueing.ballots_changed(election)
                return Receipt(tracker, secret, new=True)
            if election.has_roll:
                # Raising rolls the transaction back, so the code is not spent.
                raise _anothers_secret()
        sealed = not election.takes_votes and has_cast(election, secret)
        # Sealing forgets whose each reminder's code was. After it, an unknown code is therefore not
        # refused: the secret is proof enough.
        look_up = codes.find if sealed else codes.holder
        voter = look_up(election, code) if election.has_roll else None
        earlier = loose.marks_under(loose.Key(key), tracker) if key else None
        if earlier or sealed:
            if voter and not voter.has_voted:
                raise _anothers_secret()
            if earlier and not _same(election, earlier, marks):
                raise Conflict(_("A different ballot was already cast with this secret."), "secret")
            unchanged = _(
                "Voting has closed. The ballot that you sent before then is counted, and sending "
                "this one has changed nothing."
            )
            return Receipt(tracker, secret, new=False, detail="" if earlier else unchanged)
    _require_voting(election)
    raise Conflict(_("This code has already been used to vote."), "code")


def replace(
    election: Election, rankings: Rankings, secret: str, no_opinion: NoOpinion | None = None
) -> Receipt:
    """Put other rankings in place of those that a secret has cast."""
    tracker = tracker_for(election, secret)
    with _marked(election, tracker, rankings, no_opinion) as (election, marks):
        if not (election.takes_votes and election.ballot_key):
            raise Conflict(not_replaced(election))
        if not plain.changes(_UPDATE, *_row(election.ballot_key, tracker, marks)):
            raise Refused(_("No ballot was cast with this secret."), "secret")
        queueing.ballots_changed(election)
    return Receipt(tracker, secret, new=False)


def not_counted(election: Election) -> str:
    """What to tell a voter whose ballot comes while none is taken."""
    if election.state == Election.State.DRAFT:
        return _("Voting has not opened yet, so this ballot was not counted.")
    if election.paused:
        return _("Voting is paused, so this ballot was not counted.")
    return _("Voting has closed, so this ballot was not counted.")


def not_replaced(election: Election) -> str:
    """What to tell a voter whose replacement comes too late."""
    if election.paused:
        return _("Voting is paused, so the ballot was not replaced. The earlier one stands.")
    return _("Voting has closed, so the ballot was not replaced. The earlier one stands.")


@contextmanager
def _marked(
    election: Election, tracker: str, rankings: Rankings, no_opinion: NoOpinion | None
) -> Iterator[tuple[Election, bytes]]:
    """The voter's transaction, with the election as it then is and the ballot's marks."""
    # Other voters queue for the lock, so marking comes before it. That is sound only because the
    # contests are frozen. An option that is added meanwhile is missing from the marks, which is to
    # have no opinion on it.
    marks = _marks(election, rankings, no_opinion)
    with locks.casting(election, tracker) as current:
        if current.seed != election.seed:  # It was restored, and as a draft may have been changed.
            marks = _marks(current, rankings, no_opinion)
        yield current, marks


def _marks(election: Election, rankings: Rankings, no_opinion: NoOpinion | None) -> bytes:
    require_ballots(election)
    if election.state == Election.State.DRAFT:
        _require_voting(election)
    return marking.marks(election, rankings, no_opinion)


def _row(key: str, tracker: str, marks: bytes) -> tuple[bytes, str]:
    """A ballot's content and slot."""
    return (locker := loose.Key(key)).lock(tracker, marks), locker.slot(tracker)


def _same(election: Election, stored: bytes, sent: bytes) -> bool:
    return stored == sent or loose.agree(stored, sent, election.contests_in_brief())


def _anothers_secret() -> Conflict:
    return Conflict(_("This secret belongs to another ballot. Make a new one."), "secret")


def _require_voting(election: Election) -> None:
    if not election.takes_votes:
        raise Conflict(not_counted(election))
