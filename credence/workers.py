"""The background half of Credence: a Celery worker for each queue, and the sweep."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import DatabaseError, close_old_connections

from credence import paths
from elections import queue
from elections.jobs import health, sweep

logger = logging.getLogger(__name__)


@contextmanager
def running() -> Iterator[None]:
    """Keep the workers and the sweep going until the block ends."""
    workers = {name: _start(name) for name in queue.NAMES}
    stopping = threading.Event()

    def tend() -> None:
        with suppress(DatabaseError):
            for name in workers:
                health.pulse(name)  # They get a little time to start before they count as down.
        queue.publish("warm_up", 5)
        queue.publish("warm_up", 30, queue=queue.LONG)
        queue.publish("warm_up", 4, True, queue=queue.SPARE)
        while not stopping.wait(sweep.INTERVAL.total_seconds()):
            for name, worker in workers.items():
                if worker.poll() is not None:
                    logger.error("The %s worker ended. Starting another.", name)
                    _end(worker)
                    workers[name] = _start(name)
            try:
                close_old_connections()
                sweep.sweep()
            except DatabaseError as error:
                logger.error("The sweep cannot use the database: %s", str(error).partition("\n")[0])
            except Exception:
                logger.exception("The sweep failed, and will try again.")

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
