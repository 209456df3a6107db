"""One Celery worker, as `credence.workers` starts it: `python -m credence.worker QUEUE`."""

import os
import signal
import sys
import threading
import warnings
from typing import Any

import django
from celery.signals import task_prerun
from django.conf import settings
from django.db import close_old_connections

from credence import starting
from credence.celery import app

PROCESSES = 2
_NICENESS = {"quick": 0, "long": 10, "spare": 15}
"""Voters come first, when all share one computer."""


def _renew_connection(**_: Any) -> None:
    """Celery does this only in forked processes. A spawned one would keep a dead connection."""
    close_old_connections()


task_prerun.connect(_renew_connection)  # A spawned process imports this module too.


def _end_with_parent() -> None:
    # The parent holds our standard input, which closes however the parent ends. Killing is safe:
    # a job's database row is the truth, and the sweep restarts what was cut short.
    while os.read(0, 1):
        pass
    os.killpg(0, signal.SIGKILL)


@starting.loading()
def _load() -> None:
    """Import what the tasks need, once for a whole forked pool."""
    django.setup()
    from rules import kernels

    kernels.load_numba()


if __name__ == "__main__":
    queue = sys.argv[1]
    if not settings.EQUAL_PRIORITY:
        os.nice(_NICENESS[queue])
    # It advises an option that Credence does not have. `serve` gives its own word on root.
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # Celery runs Django's checks, which import every view, and discards what they find.
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    _load()
    app.start(
        [
            *("--quiet", "worker", f"--queues={queue}", f"--hostname={queue}@%h"),
            *(f"--concurrency={PROCESSES}", "--without-gossip", "--without-mingle"),
            "--without-heartbeat",
        ]
    )
