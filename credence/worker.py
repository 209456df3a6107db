"""The worker: one process with a Celery consumer for each queue. Its children run the tasks."""

import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from queue import SimpleQueue
from typing import Any

from billiard.einfo import ExceptionInfo
from celery import Celery
from celery.concurrency.base import BasePool
from celery.worker import WorkController
from django.db import connections

from credence.celery import configured
from credence.processes.pool import Pool
from elections import queue, tasks

PROCESSES = 2
"""The tasks of one queue that may run at once."""


def run() -> None:
    """Take tasks from every queue. It returns only if a consumer has failed."""
    stopped = SimpleQueue[str]()

    def consume(name: str, consumer: WorkController) -> None:
        try:
            consumer.start()
        finally:
            stopped.put(name)

    for name in queue.NAMES:
        threading.Thread(target=consume, args=[name, _consumer(name)], daemon=True).start()
    stopped.get()


def _consumer(name: str) -> WorkController:
    """Each needs an app of its own, since that is where Celery keeps the choice of queues."""
    return WorkController(
        configured(Celery(name, set_as_current=False, fixups=[])),
        hostname=f"{name}@credence",
        queues=[name],
        pool_cls=_OnDemand,
        concurrency=PROCESSES,
        use_eventloop=False,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )


class _OnDemand(BasePool):  # type: ignore[misc]
    """Celery's own pools keep their processes for good, and give all of them one priority."""

    def on_start(self) -> None:
        self._children = Pool(self.app.main, stays_ready=True)
        self._threads, self._running = ThreadPoolExecutor(self.limit), set[Any]()

    def on_apply(
        self, trace: Callable[..., Any], task: tuple[Any, ...], _: Any, **hooks: Any
    ) -> None:
        """Returns once there is room for another. Until then, other machines may take the next."""
        hooks["accept_callback"](os.getpid(), time.monotonic())
        self._running.add(self._threads.submit(self._see_through, trace, task, hooks))
        is_full = len(self._running) >= self.limit
        self._running = wait(self._running, None if is_full else 0, FIRST_COMPLETED).not_done

    def _see_through(
        self, trace: Callable[..., Any], task: tuple[Any, ...], hooks: dict[str, Any]
    ) -> None:
        try:
            if task[0] == tasks.pulse.name:  # Or no child would ever be idle.
                hooks["callback"](_perform(trace, task))
            else:
                hooks["callback"](self._children.call(_perform, trace, task))
        except Exception:
            hooks["error_callback"](ExceptionInfo())


def _perform(trace: Callable[..., Any], task: tuple[Any, ...]) -> Any:
    """A connection that was kept for the next task might be dead by then."""
    try:
        return trace(*task)
    finally:
        connections.close_all()
