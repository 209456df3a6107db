"""One Celery worker, as `credence.workers` starts it: `python -m credence.worker QUEUE`."""

import os
import signal
import sys
import threading
import warnings

from credence.celery import app

PROCESSES = 2
_NICENESS = {"quick": 0, "long": 10, "spare": 15}
"""Voters come first, when all share one computer."""


def _end_with_parent() -> None:
    # The parent holds our standard input, which closes however the parent ends. Killing is safe:
    # a job's database row is the truth, and the sweep restarts what was cut short.
    while os.read(0, 1):
        pass
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    queue = sys.argv[1]
    os.nice(_NICENESS[queue])
    # It advises an option that Credence does not have. `serve` gives its own word on root.
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    threading.Thread(target=_end_with_parent, daemon=True).start()
    app.start(
        [
            *("--quiet", "worker", f"--queues={queue}", f"--hostname={queue}@%h"),
            *(f"--concurrency={PROCESSES}", "--without-gossip", "--without-mingle"),
            "--without-heartbeat",
        ]
    )
