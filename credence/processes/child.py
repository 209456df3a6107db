"""A process that makes calls for this one, and cannot outlive it."""

import os
import socket
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from credence import paths
from credence.processes import life, nursery

Files = Sequence[int]


class Ended(Exception):
    """The child did not live to answer."""


class Child:
    """Its name sets its priority. `growth` is the memory that it has added, in bytes."""

    def __init__(self, name: str) -> None:
        self.name, self.growth = name, 0
        self._line, theirs = socket.socketpair()
        self._messages = Connection(os.dup(self._line.fileno()))
        with theirs:
            self._spawned = None if nursery.fork(name, theirs.fileno()) else _spawn(name, theirs)

    def begin(self, function: Callable[..., Any], *arguments: object, files: Files = ()) -> None:
        """Start a call. The function gets copies of the file descriptors, then the arguments."""
        with suppress(ConnectionError):  # `answer` says so.
            socket.send_fds(self._line, [b"?"], files)
            self._messages.send((function, arguments))

    def answer(self) -> Any:
        """Wait for the call's value, or raise `Ended`."""
        try:
            value, self.growth = self._messages.recv()
        except (EOFError, OSError):
            raise Ended(f"The {self.name} process ended at its work.") from None
        return value

    def is_done(self) -> bool:
        """Whether it has answered or ended."""
        return self._messages.poll()

    def end(self) -> None:
        """Closing its line ends a child, and whatever it has started."""
        self._line.close()
        self._messages.close()
        if self._spawned:
            self._spawned.kill()
            self._spawned.wait()


def _spawn(name: str, line: socket.socket) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", life.__name__, name],
        stdin=line.fileno(),
        env={**os.environ, "PYTHONPATH": str(paths.ROOT)},
        process_group=0,
    )
