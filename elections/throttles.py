"""Rate limits. They are counted in the database, so that every process agrees."""

import ipaddress
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext, gettext_noop, ngettext

from elections.errors import Refused
from elections.models import Allowance

logger = logging.getLogger(__name__)

LONGEST = timedelta(hours=1)
"""No period is longer, so the sweep takes a later end for a wrong clock's."""
_SPENT = 'SELECT 1 FROM elections_allowance WHERE "key" = %s AND used >= %s'
"""Plain SQL for speed, since every cast runs it. See `elections.db.plain`."""


class Throttled(Exception):
    """Too many requests. They are taken again after `seconds`."""

    def __init__(self, what: str, seconds: int) -> None:
        # Translators: %(what)s is a plural with no article, such as “wrong codes”.
        cause = gettext("There have been too many %(what)s.") % {"what": gettext(what)}
        super().__init__(f"{cause} {_advice(seconds)}")
        self.seconds = seconds


def _advice(seconds: int) -> str:
    if seconds <= 5:
        return gettext("Try again in a moment.")
    minutes = -(-seconds // 60)
    advice = ngettext("Try again in a minute.", "Try again in %(minutes)s minutes.", minutes)
    return advice % {"minutes": minutes}


@dataclass(frozen=True)
class Rate:
    """At most so many of something in a period, for each subject.

    `what` is in the stored key, so it is English. Mark it with `gettext_noop` if voters see it.
    """

    what: str
    most: int
    minutes: int

    def __post_init__(self) -> None:
        assert timedelta(minutes=self.minutes) <= LONGEST

    def spend(self, *subject: object) -> None:
        """Use one up, or raise `Throttled`."""
        key, now = self._key(subject), timezone.now()
        end = now + timedelta(minutes=self.minutes)
        Allowance.objects.bulk_create([Allowance(key=key, expires=end)], ignore_conflicts=True)
        own = Allowance.objects.filter(key=key)
        own.filter(expires__lte=now).update(used=0, expires=end)
        if not own.filter(used__lt=self.most).update(used=F("used") + 1):
            self.check(*subject)

    def check(self, *subject: object) -> None:
        """Raise `Throttled` if none is left. It only reads."""
        key = self._key(subject)
        with connection.cursor() as cursor:
            is_spent = cursor.execute(_SPENT, [key, self.most]).fetchone()
        found = Allowance.objects.filter(key=key).first() if is_spent else None
        if found and found.expires > (now := timezone.now()):
            logger.info("Throttled: too many %s.", self.what)
            raise Throttled(self.what, int((found.expires - now).total_seconds()) + 1)

    def refund(self, *subject: object) -> None:
        """Give one back, for an attempt that turned out well."""
        Allowance.objects.filter(key=self._key(subject), used__gt=0).update(used=F("used") - 1)

    def _key(self, subject: tuple[object, ...]) -> str:
        value = repr((self.what, self.most, *map(str, subject)))
        return salted_hmac("elections.throttles", value, algorithm="sha256").hexdigest()


SIGN_INS = Rate("failed sign-ins", 10, 15)
"""For one account from one address, so that a stranger cannot easily lock its owner out."""
SIGN_INS_OF_ACCOUNT = Rate("failed sign-ins", 100, 60)
SIGN_INS_FROM_ADDRESS = Rate("failed sign-ins", 60, 15)
RESETS_OF_ACCOUNT = Rate("requests for a link", 3, 60)
RESETS_FROM_ADDRESS = Rate("requests for a link", 20, 60)
GUESSES = Rate(gettext_noop("wrong codes from your network"), 2_000, 10)
"""Allows four typing mistakes each for 500 voters who share one network.

At this rate, guessing a code on the largest roll takes millennia.
"""
LOST_LINKS_FROM_ADDRESS = Rate(gettext_noop("requests for a link from your network"), 100, 10)
LOST_LINK_REPEATS = Rate("repeated requests for a link", 1, 1)
LOST_LINKS_OF_VOTER = Rate("requests for one voter's link", 3, 60)
UPLOADS = Rate("uploads", 120, 10)
WHAT_IFS = Rate("what-ifs from your network", 60, 1)
COMPUTING = Rate("downloads and simulations from your network", 600, 5)


def address(request: HttpRequest) -> str:
    """The client's IP address. For IPv6 it is the /64 network, since one customer has all of it."""
    peer = request.META.get("REMOTE_ADDR", "")
    hops = [*request.META.get("HTTP_X_FORWARDED_FOR", "").split(","), peer]
    # Each of our proxies appends the address that it got the request from. Earlier entries come
    # from the client, and may be forged.
    heard: str = hops[-1 - settings.PROXIES :][0].strip()
    if ":" in heard:
        with suppress(ValueError):
            parsed = ipaddress.IPv6Address(heard)
            return str(parsed.ipv4_mapped or ipaddress.IPv6Network((parsed, 64), strict=False))
    return heard


@contextmanager
def guessing(request: HttpRequest) -> Iterator[None]:
    """Limit wrong guesses at a code or a secret in this block. A right one writes nothing."""
    GUESSES.check(address(request))
    try:
        yield
    except Refused as error:
        if type(error) is Refused and error.field in ("code", "secret"):
            GUESSES.spend(address(request))
        raise


def forget_old() -> None:
    """Drop the counts whose period is over."""
    Allowance.objects.filter(expires__lt=timezone.now()).delete()
