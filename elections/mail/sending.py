"""Sending queued mail, a batch at a time, at a bounded rate.

A message is claimed by moving its due time on, so one whose worker dies is tried again later. It
may then arrive twice, with two codes that share one vote.
"""

import logging
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.core.mail.backends.base import BaseEmailBackend
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from elections import queue
from elections.db import locks
from elections.errors import Conflict
from elections.mail import lost_links, messages, outbox, pauses, smtp, turns
from elections.mail.faults import Blame, Fault
from elections.mail.letters import Letter
from elections.models import Election, Mail
from elections.models.mail import MAX_ERROR_LENGTH
from rules.prose.words import one_line

logger = logging.getLogger(__name__)

Kind, State = Mail.Kind, Mail.State

MAX_ATTEMPTS = 8
FIRST_WAIT = timedelta(minutes=1)
"""Each wait is twice the last, so a message is tried for about two hours."""
LONGEST_REST = timedelta(minutes=1)
"""Between batches, at the lowest rate that can be set."""

_BATCH_TIME = timedelta(seconds=5)
"""A batch holds as many messages as the rate limit allows in this time."""
_URGENT = Q(kind__in=(Kind.TEST, Kind.SIGN_IN, Kind.NEW_CODE, Kind.REVOKED, Kind.LOST_LINK))
"""Someone is waiting for these, so they go before a long mailing."""
_ASKING_TO_VOTE = (*Mail.INVITING, Kind.REMINDER)


def prompt() -> None:
    """Ask a worker to send, if something is due and it is time."""
    if _due().exists() and not turns.is_taken():
        queue.publish("send_mail")


def send_batch() -> None:
    """Send what the rate allows. One process does so at a time."""
    turn = turns.Turn.take()
    if turn is None:
        return
    start, gap, tried = timezone.now(), timedelta(minutes=1) / settings.EMAIL_PER_MINUTE, 0
    backend = smtp.backend()
    try:
        for mail in _batch(max(1, _BATCH_TIME // gap)):
            if timezone.now() > start + 2 * _BATCH_TIME or not (_due().exists() and turn.renew()):
                break
            tried += _send(mail, backend, turn)
    finally:
        backend.close()
        turn.last_until(start + tried * gap)


def longest_wait(attempts: int) -> timedelta:
    """The furthest off that a queued message can be due, during its latest attempt or after it."""
    return max(turns.HOLD, _wait_after(attempts)) if attempts else timedelta()


def _wait_after(attempts: int) -> timedelta:
    return FIRST_WAIT * (1 << (attempts - 1))


def _due() -> QuerySet[Mail]:
    due = Mail.objects.filter(state=State.QUEUED, due__lte=timezone.now())
    return pauses.allowed(due.exclude(election__paused=True)).order_by("due", "pk")


def _batch(size: int) -> list[Mail]:
    """A message that was never refused makes the best probe, so in a pause those come first."""
    sound = Q(error="")
    ranks = [sound & _URGENT, sound & ~_URGENT, ~sound] if pauses.current() else [_URGENT, ~_URGENT]
    due, batch = _due(), list[Mail]()
    for rank in ranks:
        batch += due.filter(rank)[: size - len(batch)]
    return batch


def _send(mail: Mail, backend: BaseEmailBackend, turn: turns.Turn) -> bool:
    """Try to send one message. Returns whether an attempt was made, to count towards the rate."""
    claimed = Mail.objects.filter(pk=mail.pk, state=State.QUEUED, attempts=mail.attempts + 1)
    try:
        letter = _claim(mail)
        if letter is None:
            return False
        turn.keep_during(lambda: backend.send_messages([letter]), claimed)
    except Fault as fault:
        _settle(mail, claimed, fault)
    else:
        claimed.update(state=State.SENT)
        pauses.end(mail, delivered=True)
    return True


def _claim(seen: Mail) -> Letter | None:
    """Claim a message and write it. None if another worker has it, or it is no longer wanted."""
    unwritten = None
    with suppress(Election.DoesNotExist), transaction.atomic():
        if seen.election:
            locks.shared(seen.election, f"mail {seen.pk}")
        unclaimed = _due().filter(pk=seen.pk, attempts=seen.attempts)
        mail = unclaimed.select_related("election", "voter", "organiser").first()
        if mail is None:
            return None
        if _is_needless(mail):
            mail.delete()
        elif why := _why_too_late(mail):
            unclaimed.update(state=State.FAILED, error=why)
        # Without its error, the message is out of reach of an organiser's retry while it is sent.
        elif unclaimed.update(
            attempts=mail.attempts + 1, due=timezone.now() + turns.HOLD, error=""
        ):
            try:
                outbox.require_mail()
                return messages.write(mail)
            except Conflict as refusal:
                unwritten = Fault(Blame.SERVER, str(refusal))
            except Fault as fault:
                unwritten = fault
    if unwritten:
        raise unwritten  # Only now, so that the claim stands.
    return None


def _is_needless(mail: Mail) -> bool:
    if mail.kind == Kind.LOST_LINK and mail.election:
        return not lost_links.is_of_use(mail.election)
    if mail.voter and mail.election and mail.election.is_judged:
        # A code is never spent here, and after a restore even a judge who had begun must be told.
        is_news = mail.election.is_jury and mail.election.restored_at
        return mail.kind == Kind.REMINDER and mail.voter.has_voted and not is_news
    if mail.voter:
        return mail.kind in _ASKING_TO_VOTE and mail.voter.has_voted
    return not (mail.organiser and mail.organiser.is_active)


def _why_too_late(mail: Mail) -> str:
    about_voting = mail.kind in (*_ASKING_TO_VOTE, Kind.DEADLINE)
    if about_voting and mail.election and not mail.election.takes_votes:
        return "Voting closed before it was sent."
    return "Its worker stopped while sending it." if mail.attempts >= MAX_ATTEMPTS else ""


@transaction.atomic
def _settle(mail: Mail, claimed: QuerySet[Mail], fault: Fault) -> None:
    """Record a fault against the queue or against the message, as it was before its claim."""
    blame, why, now = fault.blame, str(fault), timezone.now()
    if blame == Blame.UNCONFIRMED:
        why = f"It was handed over whole, but never confirmed. {why}"
    why = one_line(why)[:MAX_ERROR_LENGTH]
    # Read afresh: an earlier message of this batch may just have singled it out.
    singled_out = claimed.filter(singled_out=True).exists() and not pauses.current()
    if blame == Blame.SERVER or (blame == Blame.PROBABLY_SERVER and not singled_out):
        pauses.begin_or_prolong(why, suspect=None if blame == Blame.SERVER else mail)
        state, attempts, due = State.QUEUED, mail.attempts, now
    else:
        logger.warning("Mail of kind %s met a fault: %s.", mail.kind, blame.name)
        pauses.end(mail, delivered=False)
        attempts, due = mail.attempts + 1, now + _wait_after(mail.attempts + 1)
        hopeless = blame == Blame.MESSAGE_FOR_GOOD or attempts >= MAX_ATTEMPTS
        state = State.FAILED if hopeless else State.QUEUED
    if blame == Blame.UNCONFIRMED:
        state = State.SENT  # Most likely it arrived, so another try would be a second copy.
    elif mail.kind == Kind.TEST:
        state = State.FAILED  # Its organiser is waiting for the verdict.
    claimed.update(state=state, attempts=attempts, due=due, error=why)
