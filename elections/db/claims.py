"""What every job does with its row: claim it, and show signs of life while it works."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from django.db import transaction
from django.db.models import F, QuerySet

from elections.models import Count, Fit

Job = TypeVar("Job", Count, Fit)
Found = TypeVar("Found")


@transaction.atomic
def claim(job: QuerySet[Job], **changes: object) -> QuerySet[Job] | None:
    """Begin an attempt at a queued job. None if it is not queued, as when a message comes twice.

    Write through the query that this gives. It matches nothing once the attempt is superseded.
    """
    running, queued = job.model.State.RUNNING, job.filter(state=job.model.State.QUEUED)
    if not queued.update(state=running, attempt=F("attempt") + 1, **changes):
        return None
    return job.filter(state=running, attempt=job.values_list("attempt", flat=True).get())


def beating(
    work: Callable[[], Found],
    beat: Callable[[], object],
    seconds: float,
    stop: Callable[[], object] = lambda: None,
) -> Found:
    """Do work in a second thread, which must not touch the database, and `beat` in this one.

    So however long a step takes, the heartbeat goes on. If a beat fails, `stop` can cut the work
    short.
    """
    with ThreadPoolExecutor(1) as thread:
        future = thread.submit(work)
        try:
            while wait([future], seconds).not_done:
                beat()
        finally:
            stop()
    return future.result()
