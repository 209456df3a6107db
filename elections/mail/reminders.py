"""Reminding those who have not voted."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from elections import log
from elections.db import locks
from elections.errors import Conflict
from elections.mail import outbox
from elections.models import Election, Mail, Organiser
from rules.election import events

_BEFORE_DEADLINE = timedelta(hours=24)
_WITHOUT_DEADLINE = timedelta(days=3)
_LEAST_GAP = timedelta(hours=1)
"""The least time between two reminders, and between an automatic one and the deadline."""


def next_time(election: Election) -> datetime | None:
    """A day before the deadline, or halfway there if that is later. A short vote gets none."""
    now = timezone.now()
    if not (election.has_roll and election.reminders):
        return None
    if election.closes_at is None:
        return now + _WITHOUT_DEADLINE
    half = (election.closes_at - now) / 2
    return election.closes_at - min(half, _BEFORE_DEADLINE) if half >= _LEAST_GAP else None


def send_scheduled(election: Election) -> None:
    """Send the automatic reminder, under the election's lock."""
    Election.objects.filter(pk=election.pk).update(remind_at=None)
    if not _sent_lately(election):
        _remind(election, None)


@transaction.atomic
def send_now(election: Election, by: Organiser) -> int:
    """Send a reminder that an organiser asked for. Gives the number of voters reminded."""
    outbox.require_mail()
    election = locks.under_way(election)
    if _sent_lately(election):
        raise Conflict("A reminder went out less than an hour ago.")
    return _remind(election, by)


def _sent_lately(election: Election) -> bool:
    return election.log.filter(
        action=events.Reminded.action, at__gt=timezone.now() - _LEAST_GAP
    ).exists()


def _remind(election: Election, by: Organiser | None) -> int:
    uninvited = election.mail.filter(kind__in=Mail.INVITING).exclude(state=Mail.State.SENT)
    waiting = election.voters.filter(has_voted=False).exclude(pk__in=uninvited.values("voter"))
    if number := outbox.post(election, Mail.Kind.REMINDER, waiting):
        log.write(election, by, events.Reminded(voters=number))
    return number
