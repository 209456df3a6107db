"""A helper's own process. Its standard input is a socket to the web process that started it."""

import os
import pickle
import queue
import signal
import socket
import sys
import threading
from contextlib import closing
from typing import Any, BinaryIO

from django.conf import settings

from credence.aside.pool import IN_HELPER

_NICENESS = 10


def _listen(line: socket.socket, work: "queue.SimpleQueue[list[int]]") -> None:
    """The socket closes however the web process ends. Then nobody waits for what is being done."""
    try:
        while descriptors := socket.recv_fds(line, 1, 2)[1]:
            work.put(descriptors)
    finally:
        os.killpg(0, signal.SIGKILL)


def _answer(asked: BinaryIO, answer: BinaryIO) -> None:
    def start_response(status: str, headers: list[tuple[str, str]], *_: Any) -> Any:
        pickle.dump((int(status.split()[0]), headers), answer)

    environ = pickle.load(asked) | {"wsgi.input": asked, "wsgi.errors": sys.stderr, IN_HELPER: True}
    with closing(application(environ, start_response)) as pieces:
        answer.writelines(pieces)


if __name__ == "__main__":
    line, work = socket.socket(fileno=0), queue.SimpleQueue[list[int]]()
    threading.Thread(target=_listen, args=(line, work), daemon=True).start()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "credence.settings")
    if not settings.EQUAL_PRIORITY:
        os.nice(_NICENESS)
    from credence.wsgi import application

    while True:
        reading, writing = work.get()
        with os.fdopen(reading, "rb") as asked, os.fdopen(writing, "wb") as answer:
            _answer(asked, answer)
        line.send(b"!")
