"""Opening, closing and deleting. Asking again for what is already so succeeds."""

import secrets
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.utils import timezone

from elections import log, queue, times
from elections.counts import queueing
from elections.db import locks
from elections.errors import Conflict
from elections.lifecycle import readiness
from elections.mail import outbox, reminders
from elections.models import Code, Election, Mail, Organiser
from elections.organisers import team
from elections.roll import voters
from rules.election.verify.history import FIXED_AT_OPENING
from rules.prose.words import counted

State = Election.State


def new_seed() -> str:
    """For the lot. Nobody is shown it before the results."""
    return secrets.token_hex(32)


@transaction.atomic
def open_voting(election: Election, by: Organiser | None = None) -> Election:
    """Freeze the ballot, commit to the lot, invite the voters and start taking votes."""
    election = locks.exclusive(election)
    if election.state == State.OPEN:
        return election
    if election.state != State.DRAFT:
        raise Conflict("Voting has closed, and cannot be opened again.")
    if blockers := readiness.blockers(election):
        raise Conflict(f"Voting cannot open yet. {' '.join(each.text for each in blockers)}")
    election.state, election.opened_at, election.seed = State.OPEN, timezone.now(), new_seed()
    election.remind_at = reminders.next_time(election)
    election.save()
    log.write(election, by, "opened", _opening(election), **_fixed(election))
    outbox.post(election, Mail.Kind.INVITATION, election.voters.all())
    if election.live_results:
        queueing.start_live(election)
    return election


def _fixed(election: Election) -> dict[str, Any]:
    """What may not change from here on. `verify` holds the record to it."""
    contests = election.contests.prefetch_related("candidates")
    return {
        **{name: getattr(election, name) for name in FIXED_AT_OPENING},
        "commitment": election.commitment,
        "contests": [asdict(contest.race) for contest in contests],
    }


def _opening(election: Election) -> str:
    size, deadline = election.roll_size, election.closes_at
    who = f"to a roll of {counted(size, 'voter')}" if size else "to anyone with the link"
    until = f", until {times.stated(deadline, election.time_zone)}" if deadline else ""
    return f"Opened voting {who}{until}. The lot's commitment is {election.commitment}."


@transaction.atomic
def close_voting(election: Election, by: Organiser | None = None) -> Election:
    """Stop taking votes. A job then seals the ballots and queues the count."""
    election = locks.exclusive(election)
    if election.state == State.DRAFT:
        raise Conflict("Voting has not opened yet.")
    if election.state == State.OPEN:
        now, deadline = timezone.now(), election.closes_at
        election.state, election.remind_at, election.paused = State.CLOSING, None, False
        election.closed_at, election.sealing_heartbeat = min(now, deadline or now), now
        election.save()
        when = "" if not deadline else " before the deadline" if now < deadline else " on time"
        log.write(election, by, "closed", f"Closed voting{when}.")
        queue.publish("seal", election.pk)
    return election


def delete(election: Election, by: Organiser) -> None:
    """Remove a draft or a closed election, with its roll, ballots and results."""
    team.require_owner(election, by)
    voters.clear_away(election, Mail, Code)
    with transaction.atomic():
        election = locks.exclusive(election)
        if election.state not in (State.DRAFT, State.CLOSED):
            raise Conflict(
                "An election can be deleted only before it opens or after it has closed."
            )
        if election.has_roll:
            voters.drop(election)
        election.delete()
