"""Sending queued mail over SMTP, a batch at a time, at a bounded rate.

A message is claimed by moving its due time on, so one whose worker dies is tried again later. It
may then arrive twice, with two codes that share one vote.
"""

import logging
import smtplib
from contextlib import suppress
from datetime import datetime, timedelta

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from elections import queue
from elections.db import locks
from elections.errors import Conflict
from elections.mail import messages, outbox
from elections.models import Election, Lease, Mail
from rules.prose.words import one_line

logger = logging.getLogger(__name__)

Kind, State = Mail.Kind, Mail.State

MAX_ATTEMPTS = 8
FIRST_WAIT = timedelta(minutes=1)
"""Each wait is twice the last, so a message is tried for about two hours."""

_LEASE = "mail"
_BATCH_TIME = timedelta(seconds=5)
"""A batch holds as many messages as the rate limit allows in this time."""
_ONE_MESSAGE = timedelta(seconds=45)
"""How long the lease is held for sending one message."""


def prompt() -> None:
    """Ask a worker to send, if something is due and it is time."""
    resting = Lease.objects.filter(name=_LEASE, expires__gt=timezone.now())
    if _due().exists() and not resting.exists():
        queue.publish("send_mail")


def send_batch() -> None:
    """Send what the rate allows. One process does so at a time."""
    if not Lease.take(_LEASE, _ONE_MESSAGE):
        return
    start, gap, tried = timezone.now(), timedelta(minutes=1) / settings.EMAIL_PER_MINUTE, 0
    connection = get_connection()
    try:
        for mail in _batch(max(1, _BATCH_TIME // gap)):
            if timezone.now() > start + 2 * _BATCH_TIME:
                break
            _hold_lease(timezone.now() + _ONE_MESSAGE)
            tried += _send(mail, connection)
    finally:
        _hang_up(connection)
        _hold_lease(start + tried * gap)


def _due() -> QuerySet[Mail]:
    due = Mail.objects.filter(state=State.QUEUED, due__lte=timezone.now(), election__paused=False)
    return due.order_by("due", "pk")


def _batch(size: int) -> list[Mail]:
    """Someone is waiting for a test or a new code, so those go before a long mailing."""
    urgent = (Kind.TEST, Kind.NEW_CODE, Kind.REVOKED)
    first = list(_due().filter(kind__in=urgent)[:size])
    return first + list(_due().exclude(kind__in=urgent)[: size - len(first)])


def _hold_lease(until: datetime) -> None:
    Lease.objects.filter(name=_LEASE).update(expires=until)


def _send(mail: Mail, connection: BaseEmailBackend) -> bool:
    """Try to send one message. Returns whether an attempt was made, to count towards the rate."""
    mine = Mail.objects.filter(pk=mail.pk, state=State.QUEUED, attempts=mail.attempts + 1)
    try:
        message = _claim(mail)
        if message is None:
            return False
        connection.open()
        connection.send_messages([message])
    except (Conflict, OSError, ValueError) as error:
        why, lasting = _diagnosis(error)
        last_try = lasting or mail.kind == Kind.TEST or mail.attempts + 1 >= MAX_ATTEMPTS
        mine.update(state=State.FAILED if last_try else State.QUEUED, error=one_line(why)[:300])
        logger.warning("Election %s: mail failed (%s).", mail.election_id, type(error).__name__)
        _hang_up(connection)
    else:
        mine.update(state=State.SENT, error="")
    return True


def _claim(seen: Mail) -> EmailMessage | None:
    """Claim a message and write it. None if another worker has it, or it is no longer wanted."""
    with suppress(Election.DoesNotExist), transaction.atomic():
        election = locks.shared(seen.election, f"mail {seen.pk}")
        unclaimed = _due().filter(pk=seen.pk, attempts=seen.attempts)
        mail = unclaimed.select_related("voter").first()
        if mail is None:
            return None
        if mail.voter and mail.kind not in (Kind.RESULTS, Kind.REVOKED):
            if mail.voter.has_voted:
                mail.delete()
                return None
            if not election.takes_votes:
                unclaimed.update(state=State.FAILED, error="Voting closed before it was sent.")
                return None
        later = timezone.now() + FIRST_WAIT * 2**mail.attempts
        unclaimed.update(attempts=mail.attempts + 1, due=later)
        if settings.SENDS_MAIL and settings.PUBLIC_URL:
            return messages.write(mail)
    outbox.require_mail()
    return None


def _diagnosis(error: Exception) -> tuple[str, bool]:
    """The reason in words, and whether trying again would be useless."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        code, answer = next(iter(error.recipients.values()))
        return f"The mail server refused the address: {code} {_text(answer)}", code >= 500
    if isinstance(error, smtplib.SMTPAuthenticationError):
        return "The mail server did not accept the user name and password in EMAIL_URL.", False
    if isinstance(error, smtplib.SMTPResponseException):
        lasting = isinstance(error, smtplib.SMTPDataError) and error.smtp_code >= 500
        return f"The mail server said: {error.smtp_code} {_text(error.smtp_error)}", lasting
    if isinstance(error, OSError):
        return f"The mail server could not be reached: {error.strerror or error}", False
    return str(error), isinstance(error, ValueError)


def _text(answer: bytes | str) -> str:
    return answer.decode(errors="replace") if isinstance(answer, bytes) else answer


def _hang_up(connection: BaseEmailBackend) -> None:
    with suppress(OSError):
        connection.close()
