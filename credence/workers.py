"""The background half of Credence: a Celery worker for each queue, and the sweep."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import DatabaseError, close_old_connections

from credence import occupancy, paths
from elections import queue
from elections.jobs import clock, health, sweep

logger = logging.getLogger(__name__)

_STARTING_SECONDS = 300


@contextmanager
def running() -> Iterator[None]:
    """Keep the workers and the sweep going until the block ends."""
    occupancy.enter()
    workers = {name: _start(name) for name in queue.NAMES}
    stopping, watch = threading.Event(), clock.Watch()
    starting, started = set(workers), time.monotonic()

    def vouch() -> None:
        """A first start compiles the solvers, and a worker may not answer for minutes."""
        if time.monotonic() - started < _STARTING_SECONDS:
            for name in starting:
                health.vouch_for(name)
            if time.monotonic() - started > health.ALIVE_FOR.total_seconds():
                starting.difference_update([n for n in starting if health.has_answered(n)])

    def tend() -> None:
        queue.publish("warm_up", 5)
        queue.publish("warm_up", 30, queue=queue.LONG)
        queue.publish("warm_up", 4, True, queue=queue.SPARE)
        while not stopping.wait(sweep.INTERVAL.total_seconds()):
            for name, worker in workers.items():
                if worker.poll() is not None:
                    logger.error("The %s worker ended. Starting another.", name)
                    _end(worker)
                    starting.discard(name)
                    workers[name] = _start(name)
            try:
                close_old_connections()
                vouch()
                sweep.sweep(on_schedule=watch.is_steady())
            except DatabaseError as error:
                logger.error("The sweep cannot use the database: %s", str(error).partition("\n")[0])
            except Exception:
                logger.exception("The sweep failed, and will try again.")

    with suppress(DatabaseError):
        vouch()  # Before the first page can be asked for.
    tender = threading.Thread(target=tend, daemon=True)
    tender.start()
    try:
        yield
    finally:
        stopping.set()
        tender.join(timeout=2)
        for worker in workers.values():
            _end(worker)


def _start(name: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "credence.worker", name],
        stdin=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": str(paths.ROOT)},
        process_group=0,  # Not a session: on Linux, niceness may count only within one.
    )


def _end(worker: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(worker.pid, signal.SIGKILL)
    worker.communicate()
