"""Compiling kernels when they are worth it, and keeping the time that it takes off the clock."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, update_wrapper
from pathlib import Path
from threading import Lock, local
from time import monotonic, sleep, thread_time
from typing import Any, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., object])

CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
"""How many this process may use."""
THREADS = min(4, CORES)
"""How many threads one solver runs kernels in."""

_PATIENCE = 30
"""Seconds to wait for another process to compile a kernel. That process may be suspended."""


def kernel(function: Function) -> Function:
    """Compile with numba, cached on disk, to run without the interpreter's lock.

    Kernels are serial and are run from ordinary threads: numba's own parallel mode does not
    survive a fork. A kernel calls only kernels of its own file, because the cache notices a
    change to that file alone.
    """
    return kernel_beyond(0)(function)


def kernel_beyond(cells: int) -> Callable[[Function], Function]:
    """A kernel that may run as plain Python while its arrays hold fewer than so many numbers.

    Compiling takes seconds, and even loading numba takes longer than all of a small count. Both
    ways must give the same answer. So the function, and any kernel that it calls, must not draw
    from `np.random`'s global generator or overflow an integer of under 64 bits. Its work must be
    bounded by the size of its arrays.
    """

    def wrap(function: Function) -> Function:
        return cast(Function, update_wrapper(_Kernel(function, cells), function))

    return wrap


class _Uncompiled:
    """Runs kernels as plain Python, until that has cost about as much as loading numba would."""

    def __init__(self) -> None:
        self.seconds_left = 0.4
        self.thread = local()

    def suits(self, arguments: tuple[object, ...], cells: int) -> bool:
        return self.seconds_left > 0 and _cells(arguments) < cells

    def run(self, function: Callable[..., object], arguments: tuple[object, ...]) -> object:
        self.thread.is_inside, start = True, thread_time()
        try:
            with np.errstate(all="ignore"):  # As in compiled code.
                return function(*arguments)
        finally:
            self.thread.is_inside = False
            self.seconds_left -= thread_time() - start


_uncompiled = _Uncompiled()


def always_compile() -> None:
    """From now on, run no kernel of this process as plain Python."""
    _uncompiled.seconds_left = 0


def _cells(value: object) -> int:
    return sum(map(_cells, value)) if isinstance(value, tuple) else getattr(value, "size", 0)


class _Kernel:
    """Goes to numba when first needed, since importing numba is much of a command's start-up."""

    _handing_over = Lock()

    def __init__(self, function: Callable[..., object], cells: int) -> None:
        self._function, self._cells = function, cells
        self._dispatcher: Any = None

    def __call__(self, *arguments: object) -> object:
        if getattr(_uncompiled.thread, "is_inside", False):
            return self._function(*arguments)
        if _uncompiled.suits(arguments, self._cells):
            return _uncompiled.run(self._function, arguments)
        return (self._dispatcher or self._hand_over())(*arguments)

    @property
    def _numba_type_(self) -> object:
        """What numba looks for when another kernel calls this one."""
        return self._hand_over()._numba_type_

    def _hand_over(self) -> Any:
        always_compile()  # Each further kernel loads in milliseconds.
        with self._handing_over:
            if self._dispatcher is None:
                self._dispatcher = _dispatcher(self._function)
        return self._dispatcher


@cache
def load_numba() -> Any:
    """Import numba, and have it say when it compiles."""
    import numba
    from numba.core import event

    event.Listener.register(_Compiling)
    event.register("numba:compile", _compiling)
    return numba


def _dispatcher(function: Callable[..., object]) -> Any:
    """numba's form of a function. Of processes that need it at once, one compiles for all."""
    numba = load_numba()
    dispatcher = numba.njit(cache=True, nogil=True, error_model="numpy")(function)
    if numba.config.DISABLE_JIT:
        return dispatcher
    load_or_compile = dispatcher.compile
    lock = Path(dispatcher.stats.cache_path, f"{function.__module__}.{function.__name__}.lock")

    def in_turn(signature: object) -> object:
        # numba's lock comes first, as it does when one kernel's compilation reaches another.
        with numba.core.compiler_lock.global_compiler_lock, _turn(lock):
            return load_or_compile(signature)

    dispatcher.compile = in_turn
    return dispatcher


@contextmanager
def _turn(lock: Path) -> Iterator[None]:
    """Wait for any process that holds this lock and is at least as urgent as this one.

    A busy computer may starve a less urgent one. So each holds the byte of the file that is
    numbered by its niceness, and waits for the bytes up to that. The lock only saves work: where
    it cannot be had, the block runs without it.
    """
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                file = stack.enter_context(lock.open("a"))
                byte = 21 + os.nice(0)  # Niceness starts at −20, and a length of 0 means all.
                _retry(lambda: fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB, byte + 1))
                fcntl.lockf(file, fcntl.LOCK_UN, byte)
        yield


def _retry(take_lock: Callable[[], object]) -> None:
    """Try until it works or patience runs out. The wait counts as compiling."""
    deadline = monotonic() + _PATIENCE
    while monotonic() < deadline:
        with suppress(BlockingIOError, PermissionError):
            take_lock()
            return
        _compiling.begin()
        try:
            sleep(0.05)
        finally:
            _compiling.end()


class _Compiling:
    """Adds up the time spent compiling. numba compiles in one thread at a time."""

    def __init__(self) -> None:
        self._depth = 0
        self.state: tuple[float, float | None] = (0.0, None)
        """The seconds so far, and when the present spell began."""

    def notify(self, event: Any) -> None:
        """What numba calls on a listener."""
        (self.begin if event.is_start else self.end)()

    def begin(self) -> None:
        self._depth += 1
        if self._depth == 1:
            self.state = self.state[0], monotonic()

    def end(self) -> None:
        self._depth -= 1
        if self._depth == 0:
            self.state = monotonic() - clock(), None


_compiling = _Compiling()


def clock() -> float:
    """Seconds that stand still while a kernel compiles, so a first run gets its whole limit."""
    spent, since = _compiling.state
    return (since or monotonic()) - spent


def is_compiling() -> bool:
    """Whether a kernel is being compiled now."""
    return _compiling.state[1] is not None
