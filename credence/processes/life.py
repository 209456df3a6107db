"""A child's own side: it makes the calls that come down its line, until that closes.

Where it is not forked, it is `python -m credence.processes.life NAME`, with the line as its input.
"""

import os
import pickle
import signal
import socket
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from queue import SimpleQueue

import django
import psutil
from django.apps import apps
from django.conf import settings

from credence import starting

_NICENESS = {"helper": 10, "long": 10, "spare": 15}
"""Voters come first, when all share one computer."""
_MOST_FILES = 2

_Calls = SimpleQueue[tuple[bytes, list[int]]]


def live(name: str, descriptor: int) -> None:
    """Answer each call with its value, and the bytes that this process has grown by in all."""
    line, calls = socket.socket(fileno=descriptor), _Calls()
    messages = Connection(os.dup(descriptor))
    threading.Thread(target=_listen, args=(line, messages, calls), daemon=True).start()
    take_name(name)
    if not settings.EQUAL_PRIORITY:
        os.nice(_NICENESS.get(name, 0))
    if not apps.ready:
        with starting.loading():
            django.setup()
    at_first = _own_bytes()
    while True:
        call, files = calls.get()
        function, arguments = pickle.loads(call)
        messages.send((function(*files, *arguments), _own_bytes() - at_first))


def take_name(name: str) -> None:
    """What `top` shows on Linux, where a forked process has its parent's command line."""
    with suppress(OSError):
        Path("/proc/self/comm").write_text(f"credence {name}")


def _listen(line: socket.socket, messages: Connection, calls: _Calls) -> None:
    """The line closes however the caller ends. Then nobody waits for what is being done.

    Killing is safe: a job's database row is the truth, and the sweep restarts what was cut short.
    """
    try:
        while True:
            files = socket.recv_fds(line, 1, _MOST_FILES)[1]
            calls.put((messages.recv_bytes(), files))
    finally:
        os.killpg(0, signal.SIGKILL)


def _own_bytes() -> int:
    """Libraries' code is left out, on the systems that tell it apart."""
    memory = psutil.Process().memory_info()
    return int(memory.rss - getattr(memory, "shared", 0))


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "credence.settings")
    live(sys.argv[1], os.dup(0))
