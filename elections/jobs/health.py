"""Whether each queue's worker is alive: it answers a pulse, or is busy with a count."""

from datetime import timedelta

from django.utils import timezone

from elections import queue
from elections.models import Count, Lease

PULSE_EVERY = timedelta(seconds=5)
ALIVE_FOR = timedelta(seconds=30)


def take_pulses() -> None:
    """Ask each worker that is not busy for a sign of life."""
    if Lease.take("pulse", PULSE_EVERY):
        for name in set(queue.NAMES) - _busy():
            queue.publish("pulse", name, queue=name)


def pulse(name: str) -> None:
    """Note that a queue's worker is alive."""
    if not Lease.objects.filter(name=f"alive-{name}", expires__gt=timezone.now()).exists():
        # The worker is back. The wait between resends grew while it was down, so reset it.
        Count.objects.filter(queue=name, state=Count.State.QUEUED).update(resends=0)
    alive = Lease(name=f"alive-{name}", expires=timezone.now() + ALIVE_FOR)
    Lease.objects.bulk_create(
        [alive], update_conflicts=True, unique_fields=["name"], update_fields=["expires"]
    )


def workers() -> dict[str, bool]:
    """Whether each queue's worker is alive.

    The sweep asks for the pulses, so idle workers also look dead when the sweep has stopped.
    """
    answered = set(Lease.objects.filter(expires__gt=timezone.now()).values_list("name", flat=True))
    busy = _busy()
    return {name: f"alive-{name}" in answered or name in busy for name in queue.NAMES}


def _busy() -> set[str]:
    beating = Count.objects.filter(
        state=Count.State.RUNNING, heartbeat__gt=timezone.now() - PULSE_EVERY
    )
    return set(beating.values_list("queue", flat=True))
