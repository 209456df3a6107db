"""Opening, reminding and closing on time."""

from django.db import transaction
from django.utils import timezone

from elections import log
from elections.db import locks
from elections.lifecycle import readiness, transitions
from elections.mail import reminders
from elections.models import Election
from rules.election import events

State = Election.State


def keep() -> None:
    """Do whatever has fallen due. Each is checked again under the lock: a time may have moved."""
    now = timezone.now()
    running = Election.objects.filter(state=State.OPEN, paused=False)
    for due, act in (
        (Election.objects.filter(state=State.DRAFT, opens_at__lte=now), _open),
        (running.filter(closes_at__lte=now), transitions.close_voting),
        (running.filter(remind_at__lte=now), reminders.send_scheduled),
    ):
        for election in due:
            with transaction.atomic():
                election = locks.exclusive(election)
                if due.filter(pk=election.pk).exists():
                    act(election)


def _open(election: Election) -> None:
    if not readiness.blockers(election):
        transitions.open_voting(election)
        return
    # Left scheduled, it would open at the first voter added, with the roll half made.
    election.opens_at = None
    election.save()
    log.write(election, None, events.MissedOpening())
