"""Children that are kept while they are in use. Ending one is what gives its memory back."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from credence.processes import nursery
from credence.processes.child import Child, Files


@dataclass(frozen=True)
class _Limits:
    """A child ends after `idle_seconds`, or almost at once if it has `grown` by so many bytes."""

    idle_seconds: float
    grown: int


_FORKED = _Limits(20, 32 * 2**20)
_SPAWNED = _Limits(120, 250 * 2**20)
"""A new interpreter loads more for itself, and takes far longer to replace."""
_IDLE_SECONDS_IF_GROWN = 1


class Pool:
    """As many children as there are calls at once, so callers set their own limit.

    With `stays_ready`, one is kept waiting wherever a start would be slow.
    """

    def __init__(self, name: str, stays_ready: bool = False) -> None:
        self._name, self._stays_ready = name, stays_ready
        self._idle: dict[Child, threading.Timer] = {}
        self._lock = threading.RLock()
        self._get_ready()

    def call(self, function: Callable[..., Any], *arguments: object, files: Files = ()) -> Any:
        """Wait for a child to call a function. See `Child.begin`. It may raise `Ended`."""
        child = self._take()
        try:
            child.begin(function, *arguments, files=files)
            value = child.answer()
        except BaseException:
            child.end()
            raise
        self._put_back(child)
        return value

    def _take(self) -> Child:
        """The one that was used last, so that the others come to be retired."""
        with self._lock:
            while self._idle:
                child, retirement = self._idle.popitem()
                retirement.cancel()
                if not child.is_done():
                    return child
                child.end()
        return Child(self._name)

    def _put_back(self, child: Child) -> None:
        seconds = _IDLE_SECONDS_IF_GROWN if _has_grown(child) else _limits().idle_seconds
        retirement = threading.Timer(seconds, self._retire, [child])
        retirement.daemon = True
        with self._lock:
            self._idle[child] = retirement
            retirement.start()

    def _retire(self, child: Child) -> None:
        with self._lock:
            is_needed = self._needs_one() and len(self._idle) == 1 and not _has_grown(child)
            if child in self._idle and not is_needed:
                del self._idle[child]
                child.end()
                self._get_ready()

    def _get_ready(self) -> None:
        if self._needs_one() and not self._idle:
            self._put_back(Child(self._name))

    def _needs_one(self) -> bool:
        return self._stays_ready and not nursery.is_open()


def _limits() -> _Limits:
    return _FORKED if nursery.is_open() else _SPAWNED


def _has_grown(child: Child) -> bool:
    return child.growth > _limits().grown
