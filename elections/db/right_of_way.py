"""Letting voters go before long jobs at SQLite's one write lock.

SQLite keeps no queue. Whoever finds its lock taken sleeps, and so may be overtaken again and again.
Here voters queue within their process, and hold a file that jobs in any process can see is held.
"""

import fcntl
import os
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

from django.conf import settings
from django.db import OperationalError, connection

Step = TypeVar("Step")

_LONGEST_PAUSE, _LOOK_EVERY = 0.04, 0.002
"""Seconds. A job takes a step this often even while voters never stop coming."""
_QUIET_SECONDS = 60
_next_to_cast = threading.RLock()


class _Signal:
    """This process's hold on the file, whose time says roughly when a voter last came."""

    def __init__(self) -> None:
        self.descriptor = os.open(_file(), os.O_CREAT | os.O_RDWR, 0o600)
        self._touch_at, self._voters, self._counting = 0.0, 0, threading.Lock()

    def raise_(self) -> None:
        with self._counting:
            self._voters += 1
            if self._voters == 1:
                fcntl.flock(self.descriptor, fcntl.LOCK_SH)
        if time.monotonic() > self._touch_at:
            self._touch_at = time.monotonic() + _QUIET_SECONDS / 4
            os.utime(self.descriptor)

    def lower(self) -> None:
        with self._counting:
            self._voters -= 1
            if not self._voters:
                fcntl.flock(self.descriptor, fcntl.LOCK_UN)


_signal = cache(_Signal)


@contextmanager
def as_voter() -> Iterator[None]:
    """Wait for this process's earlier voters, and have jobs stand back until the block ends."""
    if connection.vendor != "sqlite":
        yield
        return
    with ExitStack() as leaving:
        signal = _signal()
        leaving.callback(signal.lower)
        signal.raise_()
        if not _next_to_cast.acquire(timeout=connection.settings_dict["OPTIONS"]["timeout"]):
            raise OperationalError("database is locked")
        leaving.callback(_next_to_cast.release)
        yield


def giving_way(steps: Iterable[Step]) -> Iterator[Step]:
    """The steps of a long job, each a short transaction. Voters who are waiting go first."""
    for step in steps:
        if connection.vendor == "sqlite":
            until = time.monotonic() + _LONGEST_PAUSE
            while _voter_is_waiting() and time.monotonic() < until:
                time.sleep(_LOOK_EVERY)
        yield step


def is_quiet() -> bool:
    """Whether nobody has voted for about a minute."""
    with suppress(FileNotFoundError):
        return abs(time.time() - _file().stat().st_mtime) > _QUIET_SECONDS
    return True


def _voter_is_waiting() -> bool:
    try:
        with _file().open() as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def _file() -> Path:
    return Path(settings.DATA, "voters.lock")
