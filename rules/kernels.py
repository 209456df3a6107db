"""Compiling kernels, and keeping the time that it takes off the clock."""

import os
from collections.abc import Callable
from time import monotonic
from typing import TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., object])

THREADS = min(4, os.cpu_count() or 1)
"""How many threads one solver runs kernels in."""


def kernel(function: Function) -> Function:
    """Compile with numba, cached on disk, to run without the interpreter's lock.

    Kernels are serial and are run from ordinary threads: numba's own parallel mode does not
    survive a fork. A kernel calls only kernels of its own file, because the cache notices a
    change to that file alone.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


class _Compiling(event.Listener):  # type: ignore[misc]
    """Adds up the time spent compiling. numba compiles in one thread at a time."""

    def __init__(self) -> None:
        self._depth = 0
        self.state: tuple[float, float | None] = (0.0, None)
        """The seconds so far, and when the present spell began."""

    def on_start(self, _: object) -> None:
        self._depth += 1
        if self._depth == 1:
            self.state = self.state[0], monotonic()

    def on_end(self, _: object) -> None:
        self._depth -= 1
        if self._depth == 0:
            self.state = monotonic() - clock(), None


_compiling = _Compiling()
event.register("numba:compile", _compiling)


def clock() -> float:
    """Seconds that stand still while a kernel compiles, so a first run gets its whole limit."""
    spent, since = _compiling.state
    return (since or monotonic()) - spent


def is_compiling() -> bool:
    """Whether a kernel is being compiled now."""
    return _compiling.state[1] is not None
