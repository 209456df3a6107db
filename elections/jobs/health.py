"""Whether each queue has a worker: one answers a pulse, or is busy with a count or a fit."""

from datetime import timedelta

from django.utils import timezone

from elections import queue
from elections.models import Count, Fit, Lease

PULSE_EVERY = timedelta(seconds=5)
ALIVE_FOR = timedelta(seconds=30)
SKEW = timedelta(seconds=10)
"""How far the clocks of an installation's machines may differ."""


def take_pulses() -> None:
    """Ask each worker that is not busy for a sign of life."""
    if Lease.take("pulse", PULSE_EVERY):
        for name in set(queue.NAMES) - _busy():
            queue.publish("pulse", name, queue=name)


def pulse(name: str) -> None:
    """Note that a queue's worker is alive."""
    if not has_answered(name):
        # The worker is back. The wait between resends grew while it was down, so reset it.
        Count.objects.filter(queue=name, state=Count.State.QUEUED).update(resends=0)
        if name == queue.SPARE:
            Fit.objects.filter(state=Fit.State.QUEUED).update(setbacks=0)
    _note(f"alive-{name}")


def vouch_for(name: str) -> None:
    """Note that a queue's worker is starting, and cannot be expected to answer yet."""
    _note(f"starting-{name}")


def has_answered(name: str) -> bool:
    """Whether a queue's worker has lately answered a pulse."""
    return f"alive-{name}" in _noted()


def workers() -> dict[str, bool]:
    """Whether each queue's worker is alive.

    The sweep asks for the pulses, so idle workers also look dead when the sweep has stopped.
    """
    noted, busy = _noted(), _busy()
    return {
        name: name in busy or bool({f"alive-{name}", f"starting-{name}"} & noted)
        for name in queue.NAMES
    }


def _note(name: str) -> None:
    lease = Lease(name=name, expires=timezone.now() + ALIVE_FOR)
    Lease.objects.bulk_create(
        [lease], update_conflicts=True, unique_fields=["name"], update_fields=["expires"]
    )


def _noted() -> set[str]:
    """A sign of life from the future was given by a clock that was wrong, and shows nothing."""
    now = timezone.now()
    recent = Lease.objects.filter(expires__gt=now, expires__lte=now + ALIVE_FOR + SKEW)
    return set(recent.values_list("name", flat=True))


def _busy() -> set[str]:
    now = timezone.now()
    beating = Count.objects.filter(
        state=Count.State.RUNNING, heartbeat__range=(now - PULSE_EVERY, now + SKEW)
    )
    lately = (now - PULSE_EVERY).timestamp(), (now + SKEW).timestamp()
    fitting = Fit.objects.filter(state=Fit.State.RUNNING, heartbeat__range=lately).exists()
    return {*beating.values_list("queue", flat=True), *([queue.SPARE] if fitting else [])}
