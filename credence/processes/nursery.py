"""A copy of the loaded server, which only forks children. They start at once, and share its memory.

A process with threads cannot fork safely, so this one is set aside before there are any. Where
there is none, or it has been killed, each child starts as a new interpreter.
"""

import gc
import multiprocessing
import os
import pickle
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import wait

from django.conf import settings
from django.db import connections

from credence.processes import life

_FORKING = multiprocessing.get_context("fork")
_STOP, _LONGEST_ORDER = b"stop", 1_024
_orders: socket.socket | None = None
"""Children inherit this, so they can ask for children too."""


@contextmanager
def running() -> Iterator[None]:
    """Enter before any thread starts. When the block ends, so has every forked child."""
    global _orders
    if settings.START_METHOD != "fork":
        yield
        return
    connections.close_all()
    gc.freeze()
    orders, inbox = socket.socketpair(type=socket.SOCK_DGRAM)
    _orders = orders
    with inbox:
        process = _FORKING.Process(target=_serve, args=[inbox])
        process.start()
    try:
        yield
    finally:
        _orders = None
        with orders, suppress(OSError):
            orders.send(_STOP)
        process.join()


def is_open() -> bool:
    """Whether children are forked, as far as this process knows."""
    return _orders is not None


def fork(name: str, line: int) -> bool:
    """Ask for a child at the other end of a line. False if there is no nursery to ask."""
    return _order(name, [line])


def preload(load: Callable[[], object]) -> None:
    """Have the nursery call a function, so that later children share what it loads."""
    _order(load, [])


def _order(what: object, files: list[int]) -> bool:
    global _orders
    if orders := _orders:
        try:
            socket.send_fds(orders, [pickle.dumps(what)], files)
        except OSError:
            _orders = None
    return is_open()


def _serve(inbox: socket.socket) -> None:
    os.setpgid(0, 0)  # Ctrl-C is for the server, which then ends the rest in order.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    life.take_name("parent")
    for what, files in _read_orders(inbox):
        if callable(what):
            what()
            gc.freeze()
        for line in files:
            with suppress(OSError):  # Without the memory for it, the caller finds the line closed.
                _FORKING.Process(target=_begin, args=[inbox, what, line]).start()
            os.close(line)
    for child in multiprocessing.active_children():
        child.kill()


def _read_orders(inbox: socket.socket) -> Iterator[tuple[object, list[int]]]:
    """Until the server says to stop, or ends. Meanwhile, children that end are collected."""
    server = multiprocessing.parent_process()
    while server and server.is_alive():
        ends = [child.sentinel for child in multiprocessing.active_children()]
        if inbox in wait([inbox, server.sentinel, *ends]):
            order, files, *_ = socket.recv_fds(inbox, _LONGEST_ORDER, 1)
            if order == _STOP:
                return
            yield pickle.loads(order), files


def _begin(inbox: socket.socket, name: str, line: int) -> None:
    os.setpgid(0, 0)  # Not a session: on Linux, niceness may count only within one.
    inbox.close()
    life.live(name, line)
