"""A web process's helpers, and the queue for them."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from credence.aside import helper
from credence.processes.pool import Pool

HELPERS = 2
PLACES = 8
"""The heavy requests that may run or wait. Each holds one of the server's threads."""


class Busy(Exception):
    """Every place is taken."""


class Helpers:
    def __init__(self) -> None:
        self._places = threading.BoundedSemaphore(PLACES)
        self._turns = threading.BoundedSemaphore(HELPERS)
        self._pool = Pool("helper")

    @contextmanager
    def place(self) -> Iterator[None]:
        """Hold a place in the queue, or raise `Busy`."""
        if not self._places.acquire(blocking=False):
            raise Busy
        try:
            yield
        finally:
            self._places.release()

    def run(self, request: int, answer: int) -> None:
        """Wait for a helper to read one file descriptor, and write its answer to the other."""
        with self._turns:
            self._pool.call(helper.respond, files=[request, answer])
