"""Keeping a restore and a running server out of each other's data folder.

A server reads the secret key once, and a restore replaces it.
"""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from django.core.exceptions import ImproperlyConfigured

from credence import paths
from elections.errors import Refused


@cache
def enter() -> None:
    """Share the folder with other servers and workers, until this process ends."""
    try:
        fcntl.flock(_open(), fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        raise ImproperlyConfigured("A backup is being restored. Start once that is done.") from None


@contextmanager
def alone() -> Iterator[None]:
    """Have the folder to this process alone."""
    with open(_open()) as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Refused(f"Credence is running on {paths.data_folder()}. Stop it first.") from None
        yield


def _open() -> int:
    return os.open(paths.data_folder() / "running.lock", os.O_CREAT | os.O_RDWR, 0o600)
