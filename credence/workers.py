"""The background half of Credence: the worker, the sweep, and compiling ahead of need."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import DatabaseError, close_old_connections

from credence import celery, occupancy, worker
from credence.processes import nursery
from credence.processes.child import Child, Ended
from elections import queue
from elections.jobs import clock, health, sweep
from rules import warming

logger = logging.getLogger(__name__)


@contextmanager
def running() -> Iterator[None]:
    """Keep the worker and the sweep going until the block ends. Enter before any thread starts."""
    occupancy.enter()
    celery.load()
    with suppress(DatabaseError):
        for name in queue.NAMES:
            health.vouch_for(name)
    with nursery.running():
        stopping = threading.Event()
        tender = threading.Thread(target=_tend, args=[_start_worker(), stopping], daemon=True)
        tender.start()
        threading.Thread(target=_warm, daemon=True).start()
        try:
            yield
        finally:
            stopping.set()
            tender.join(timeout=2)


def _tend(child: Child, stopping: threading.Event) -> None:
    watch = clock.Watch()
    while not stopping.wait(sweep.INTERVAL.total_seconds()):
        if child.is_done():
            logger.error("The worker ended. Starting another.")
            child.end()
            child = _start_worker()
        try:
            close_old_connections()
            sweep.sweep(on_schedule=watch.is_steady())
        except DatabaseError as error:
            logger.error("The sweep cannot use the database: %s", str(error).partition("\n")[0])
        except Exception:
            logger.exception("The sweep failed, and will try again.")
    child.end()


def _start_worker() -> Child:
    child = Child("worker")
    child.begin(worker.run)
    return child


def _warm() -> None:
    """Compiling leaves a process large, so it has one of its own. Then all share one numba."""
    if not warming.is_done():
        child = Child("warmer")
        child.begin(warming.main)
        with suppress(Ended):  # A count compiles what it finds missing.
            child.answer()
        child.end()
    nursery.preload(warming.start_numba)
