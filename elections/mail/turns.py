"""One process sends at a time, so a slow mail server ties up no more than that one."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Self

from django.db import DatabaseError, connection
from django.db.models import QuerySet
from django.utils import timezone

from elections.db import claims
from elections.models import Lease, Mail

HOLD = timedelta(seconds=45)
"""How long a turn, and the claim on a message, outlast the last heartbeat."""

_BEATS_IN_A_HOLD = 9
_LEASE = "mail"


def is_taken() -> bool:
    """Whether a process is sending, or the rate limit calls for a rest."""
    return Lease.objects.filter(name=_LEASE, expires__gt=timezone.now()).exists()


class Turn:
    """This process's hold on the lease. The expiry that it last wrote shows it to be the holder."""

    def __init__(self) -> None:
        self._expires = Lease.objects.get(name=_LEASE).expires

    @classmethod
    def take(cls) -> Self | None:
        """The turn, if it is free."""
        return cls() if Lease.take(_LEASE, HOLD) else None

    def renew(self) -> bool:
        """False if this process stalled for so long that another has taken over."""
        return self.last_until(timezone.now() + HOLD)

    def last_until(self, moment: datetime) -> bool:
        """Keep others from sending until then."""
        held = Lease.objects.filter(name=_LEASE, expires=self._expires).update(expires=moment)
        if held:
            self._expires = moment
        return bool(held)

    def keep_during(self, sending: Callable[[], object], claimed: QuerySet[Mail]) -> None:
        """Send in a thread, and renew the turn and the message's claim for as long as it takes."""

        def beat() -> None:
            try:
                claimed.update(due=timezone.now() + HOLD)
                self.renew()
            except DatabaseError:
                connection.close()  # The next beat connects again.

        claims.beating(sending, beat, HOLD.total_seconds() / _BEATS_IN_A_HOLD)
