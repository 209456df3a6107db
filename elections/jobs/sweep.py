"""Doing what is due, and restarting what a crash left undone. Needs only the database."""

from datetime import datetime, timedelta

from django.db.models import F, Q
from django.utils import timezone

from elections import queue, throttles
from elections.counts import queueing
from elections.db import answers, comparisons, pending, wipe
from elections.jobs import clock, health
from elections.judging import fitting
from elections.lifecycle import schedule
from elections.mail import sending
from elections.models import Count, Election, Lease
from elections.models.job import stage

State = Count.State

INTERVAL = timedelta(seconds=2)
STALE = timedelta(seconds=15)
"""How long work may go without a heartbeat before it is taken to have stalled."""
MAX_CRASHES = 3
MAX_RESENDS = 10
"""A queued count may only be waiting its turn, so each resend waits twice as long as the last."""


def sweep(on_schedule: bool = True) -> None:
    """Look once for stalled work, unless another process has just done so.

    Opening and closing cannot be undone, so they are left out while the clock is in doubt.
    """
    clock.mend()
    now = timezone.now()
    if not Lease.take("sweep", INTERVAL / 2):
        return
    health.take_pulses()
    if on_schedule:
        schedule.keep()
    _resume_sealing_and_deleting(now)
    _restart_crashed(now)
    _resend_lost(now)
    queueing.catch_up(Count.objects.filter(purpose=Count.Purpose.LIVE))
    fitting.keep_going(STALE)
    sending.prompt()
    pending.discard_old()
    answers.forget_old()
    comparisons.forget_old()
    throttles.forget_old()
    wipe.erase_owed()


def _resume_sealing_and_deleting(now: datetime) -> None:
    # These are retried without limit: an election has no result until it is sealed.
    under_way = Q(state=Election.State.CLOSING) | Q(deleted=True)
    stalled = Election.with_deleted.filter(under_way, sealing_heartbeat__lt=now - STALE)
    for pk, deleted in list(stalled.values_list("pk", "deleted")):
        stalled.filter(pk=pk).update(sealing_heartbeat=now)
        queue.publish("clear_away" if deleted else "seal", pk)


def _restart_crashed(now: datetime) -> None:
    crashed = Count.objects.filter(state=State.RUNNING, heartbeat__lt=now - STALE)
    crashed.filter(crashes__gte=MAX_CRASHES).update(state=State.FAILED, stage=stage("crashed"))
    queueing.requeue(crashed, crashes=F("crashes") + 1, resends=0)


def _resend_lost(now: datetime) -> None:
    queued = Count.objects.filter(state=State.QUEUED)
    for resends in set(queued.values_list("resends", flat=True)):
        lost = queued.filter(resends=resends, heartbeat__lt=now - STALE * 2**resends)
        if resends < MAX_RESENDS:
            queueing.requeue(lost, resends=resends + 1)
        else:
            lost.update(state=State.FAILED, stage=stage("lost"))
