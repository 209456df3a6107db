"""Waitress, set up for `credence serve`.

Waitress stores a whole body before it calls the application, and hangs up on one past its limit.
Here it throws such a body away as it comes, and `LargeRequestMiddleware` gives the answer.
"""

import io
import resource
import socket
import sys
from typing import Any

import waitress
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import BadRequest

from credence import wsgi
from credence.aside.pool import PLACES
from credence.large_requests import MAX_REQUEST_BYTES

_MAX_CHUNK_LINES = 10_000_000
"""Bytes of the lines between chunks, in one request."""
_MOST_FILES = 10_000
_KEPT_OPEN = 100
"""Waitress looks at every open connection for each event, so beyond this none is kept idle."""


def create(listener: socket.socket) -> Any:
    """A server of the application on this socket, ready to `run`."""
    server = waitress.create_server(
        wsgi.application,
        sockets=[listener],
        threads=PLACES + 8,
        connection_limit=_connection_limit(),
        asyncore_use_poll=True,
        clear_untrusted_proxy_headers=False,  # The settings say how far they are trusted.
        channel_timeout=30,
        recv_bytes=65_536,
        max_request_body_size=sys.maxsize,  # `_Parser` keeps to the limit.
    )
    server.channel_class = _Channel
    return server


def _connection_limit() -> int:
    """Some systems allow only 256 open files unless asked. A connection may need three."""
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _MOST_FILES if most == resource.RLIM_INFINITY else min(most, _MOST_FILES)
    if allowed != resource.RLIM_INFINITY and allowed < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
    return wanted // 3


class _Body:
    """A body that is stored only while it is within the limit. Its length counts all that came."""

    def __init__(self, stored: OverflowableBuffer, stated_size: int) -> None:
        self.stored, self.stated_size, self.size = stored, stated_size, 0

    def __len__(self) -> int:
        return self.size

    @property
    def too_large(self) -> bool:
        return max(self.size, self.stated_size) > MAX_REQUEST_BYTES

    def append(self, data: bytes) -> None:
        self.size += len(data)
        if self.too_large:
            self.close()
        else:
            self.stored.append(data)

    def getfile(self) -> Any:
        return io.BytesIO() if self.too_large else self.stored.getfile()

    def close(self) -> None:
        self.stored.close()


class _Parser(HTTPRequestParser):
    def parse_header(self, header: bytes) -> None:
        super().parse_header(header)
        if self.body_rcv is not None:
            self.body_rcv.buf = _Body(self.body_rcv.buf, self.content_length)

    def received(self, data: bytes) -> int:
        consumed: int = super().received(data)
        # Such lines are no part of the body, and waitress holds each in memory until it ends.
        if self.chunked and self.body_bytes_received - len(self.body_rcv) > _MAX_CHUNK_LINES:
            self.error, self.completed = BadRequest("Too much between the chunks"), True
        return consumed


class _Channel(HTTPChannel):
    parser_class = _Parser
    _is_sending = False

    def writable(self) -> bool:
        """While a thread sends its answer, waitress's loop would spin and starve that thread."""
        return not self._is_sending and super().writable()

    def write_soon(self, data: Any) -> Any:
        self._is_sending = not self.total_outbufs_len  # With a backlog, it may wait for the loop.
        try:
            return super().write_soon(data)
        finally:
            self._is_sending = False
            if self.total_outbufs_len:
                self.server.pull_trigger()

    def service(self) -> None:
        if len(self.server.active_channels) > _KEPT_OPEN:
            self.requests[0].headers["CONNECTION"] = "close"
        super().service()
