"""Holding all mail back while the mail server, or the account on it, is at fault.

One message at a time then probes the server, at growing intervals. A refusal that came once the
server knew the recipient may yet be that message's own. That message is a suspect, and the first
few hold only themselves. Once another message goes through, no suspect can pause anything again.
"""

import logging
import re
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from elections.models import Mail, MailPause

logger = logging.getLogger(__name__)

FIRST_WAIT = timedelta(minutes=1)
LONGEST_WAIT = timedelta(minutes=30)

_FEW_SUSPECTS, _MOST_SUSPECTS = 2, 100
_SETTINGS = (
    *("SENDS_MAIL", "PUBLIC_URL", "DEFAULT_FROM_EMAIL", "EMAIL_PER_MINUTE", "EMAIL_HOST"),
    *("EMAIL_PORT", "EMAIL_HOST_USER", "EMAIL_HOST_PASSWORD", "EMAIL_USE_TLS", "EMAIL_USE_SSL"),
)
_ADDRESS = re.compile(r'("[^"]*"|[^\s<]+)@[^\s>]+')


def current() -> MailPause | None:
    """The pause, unless the settings have changed since it began."""
    return MailPause.objects.filter(pk=_settings_digest()).first()


def in_force() -> MailPause | None:
    """The pause, if any mail waits. With none, nothing finds out whether it is still needed."""
    pause = current()
    return pause if pause and Mail.objects.filter(state=Mail.State.QUEUED).exists() else None


def allowed(mail: QuerySet[Mail]) -> QuerySet[Mail]:
    """Those of these messages that may be tried now."""
    pause = current()
    if pause is None or _probe_is_due(pause):
        return mail
    return mail.none() if pause.holds_all else mail.exclude(pk__in=pause.suspects)


def begin_or_prolong(why: str, suspect: Mail | None) -> None:
    """Pause for a fault. Give the message as the `suspect` if the fault may be its own."""
    now, pause = timezone.now(), current()
    if pause is None:
        pause = MailPause(pk=_settings_digest(), since=now, wait=FIRST_WAIT)
    elif _probe_is_due(pause):
        pause.wait = min(2 * pause.wait, LONGEST_WAIT)
    if suspect:
        pause.suspects = list(dict.fromkeys([*pause.suspects, suspect.pk]))[-_MOST_SUSPECTS:]
    pause.holds_all = pause.holds_all or not suspect or len(pause.suspects) > _FEW_SUSPECTS
    # Every organiser reads the reason, and the server may have quoted another's voter.
    pause.reason, pause.next_try = _ADDRESS.sub("…", why), now + pause.wait
    pause.save()
    logger.warning("Mail is paused for %s. %s", pause.wait, pause.reason)


def end(witness: Mail, delivered: bool) -> None:
    """Let mail flow, since a message has been sent, or has met a fault of its own."""
    for pause in MailPause.objects.all():
        with transaction.atomic():
            if delivered and pause.pk == _settings_digest() and witness.pk not in pause.suspects:
                Mail.objects.filter(pk__in=pause.suspects).update(singled_out=True)
            pause.delete()
        logger.info("Mail is no longer paused.")


def probe_now() -> bool:
    """Cut the wait short. Returns whether there is a pause."""
    return bool(MailPause.objects.filter(pk=_settings_digest()).update(next_try=timezone.now()))


def _probe_is_due(pause: MailPause) -> bool:
    """A time further off than the whole wait was set by a clock that was fast."""
    return not timedelta() < pause.next_try - timezone.now() <= pause.wait


def _settings_digest() -> str:
    values = repr([getattr(settings, name) for name in _SETTINGS])
    return salted_hmac("elections.mail.settings", values, algorithm="sha256").hexdigest()
