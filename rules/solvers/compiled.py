"""The one way in which this package compiles a function."""

import os
from collections.abc import Callable
from typing import TypeVar, cast

import numba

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
