"""Getting over a clock that was wrong for a while."""

import time
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from elections import throttles
from elections.jobs import health
from elections.mail import sending, turns
from elections.models import Allowance, Count, Election, Lease, Mail

_SETTLING_SECONDS = 30
_NOW = timedelta()


class Watch:
    """Tells when the clock has just jumped, by a timer that nobody can set."""

    def __init__(self) -> None:
        self._offset, self._steady_from = _offset(), 0.0

    def is_steady(self) -> bool:
        """False for a while after a jump forward, which may be a mistake that is soon undone."""
        before, self._offset = self._offset, _offset()
        if self._offset - before > health.SKEW.total_seconds():
            self._steady_from = time.monotonic() + _SETTLING_SECONDS
        return time.monotonic() >= self._steady_from


def mend() -> None:
    """Bring forward each wait that is longer than any is ever set for."""
    now = timezone.now()
    for rows, field, longest in _waits():
        wrong = rows.filter(**{f"{field}__gt": now + longest + health.SKEW})
        if wrong.exists():
            wrong.update(**{field: now + longest})


def _waits() -> Iterator[tuple[QuerySet[Any], str, timedelta]]:
    yield Lease.objects.filter(name__in=("sweep", "pulse")), "expires", _NOW
    yield Lease.objects.all(), "expires", max(health.ALIVE_FOR, turns.HOLD, sending.LONGEST_REST)
    yield Allowance.objects.all(), "expires", throttles.LONGEST
    yield Count.objects.filter(state__in=Count.UNFINISHED), "heartbeat", _NOW
    yield Election.with_deleted.all(), "sealing_heartbeat", _NOW
    waiting = Mail.objects.filter(state=Mail.State.QUEUED, due__gt=timezone.now())
    for attempts in waiting.order_by().values_list("attempts", flat=True).distinct():
        yield waiting.filter(attempts=attempts), "due", sending.longest_wait(attempts)


def _offset() -> float:
    return time.time() - time.monotonic()
