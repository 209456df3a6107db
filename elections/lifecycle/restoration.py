"""Holding elections that were restored from a backup, until their organisers have looked."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone

from elections import log
from elections.db import locks
from elections.errors import Conflict
from elections.mail import outbox
from elections.models import Election, Mail, Organiser
from rules.election import events


def hold(made_at: datetime) -> list[Election]:
    """Pause each open election, and give those. Call it in the transaction that restores them."""
    now = timezone.now()
    running = list(Election.objects.filter(state=Election.State.OPEN))
    for election in running:
        election.paused, election.restored_at = True, now
        election.save()
        restored = events.Restored(
            made_at=made_at, time_zone=election.time_zone, ballots=election.turnout
        )
        log.write(election, None, restored)
    # One of these may have opened since the backup, and must not quietly start afresh.
    for election in Election.objects.filter(state=Election.State.DRAFT, opens_at__lte=now):
        election.opens_at = None
        election.save()
        log.write(election, None, events.MissedOpening(restored=True))
    return running


@transaction.atomic
def resume(election: Election, by: Organiser) -> Election:
    """Take votes again, and tell those on the roll whose ballots are not in."""
    election = locks.under_way(election)
    if election.paused:
        election.paused = False
        if not election.takes_votes:
            raise Conflict("The deadline has passed. Extend it first, or close voting.")
        election.save()
        log.write(election, by, events.Resumed())
        outbox.post(election, Mail.Kind.REMINDER, election.voters.filter(has_voted=False))
    return election
