"""Starting a process without collecting garbage that is not there."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading() -> Iterator[None]:
    """For a block that imports much. That makes many objects, and nearly all of them live on."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        # Later collections pass these by. In a forked process they would copy each page they read.
        gc.freeze()
        gc.set_threshold(*usual)
