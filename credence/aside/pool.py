"""A web process's helpers. They start when they are needed, and end when they are not."""

import os
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from credence import paths

IN_HELPER = "credence.aside"
"""A key in the WSGI environment of a request that has been handed over."""
HELPERS = 2
PLACES = 8
"""The heavy requests that may run or wait. Each holds one of the server's threads."""
_IDLE_SECONDS = 120


class Busy(Exception):
    """Every place is taken."""


class HelperEnded(Exception):
    """The helper did not live to answer."""


class _Helper:
    def __init__(self) -> None:
        self.line, theirs = socket.socketpair()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "credence.aside.helper"],
                stdin=theirs.fileno(),
                env={**os.environ, "PYTHONPATH": str(paths.ROOT)},
                process_group=0,
            )
        self.retirement: threading.Timer | None = None

    def end(self) -> None:
        self.line.close()
        self.process.kill()
        self.process.wait()


class Pool:
    def __init__(self) -> None:
        self._places = threading.BoundedSemaphore(PLACES)
        self._turns = threading.BoundedSemaphore(HELPERS)
        self._idle: list[_Helper] = []
        self._lock = threading.Lock()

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
            helper = self._take()
            try:
                socket.send_fds(helper.line, [b"?"], [request, answer])
                if not helper.line.recv(1):
                    raise HelperEnded
            except BaseException:
                helper.end()
                raise
            self._put_back(helper)

    def _take(self) -> _Helper:
        with self._lock:
            while self._idle:
                helper = self._idle.pop()
                assert helper.retirement
                helper.retirement.cancel()
                if helper.process.poll() is None:
                    return helper
                helper.end()
        return _Helper()

    def _put_back(self, helper: _Helper) -> None:
        with self._lock:
            self._idle.append(helper)
            helper.retirement = threading.Timer(_IDLE_SECONDS, self._retire, [helper])
            helper.retirement.daemon = True
            helper.retirement.start()

    def _retire(self, helper: _Helper) -> None:
        with self._lock:
            if helper in self._idle:
                self._idle.remove(helper)
                helper.end()
