"""HTTP requests, over a connection that each thread keeps open."""

import json
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from typing import Any

NO_ANSWER = 0
PATIENCE = 300
_JSON = {"Content-Type": "application/json"}
_VOTERS = ("/ballots/", "/next/", "/judgement/")
MULTIPART = "multipart/form-data; boundary=edge"


class Failure(Exception):
    """Credence did not do what it promises."""


def require(holds: object, complaint: str) -> None:
    """End the trial unless something holds."""
    if not holds:
        raise Failure(complaint)


def until(condition: Callable[[], Any]) -> Any:
    """Ask ever less often, so that a long wait is not lengthened by the asking."""
    start = time.monotonic()
    while not (answer := condition()):
        require((waited := time.monotonic() - start) < PATIENCE, "It never came.")
        time.sleep(0.01 + waited / 20)
    return answer


def with_file(text: str) -> str:
    """A `MULTIPART` body with one file."""
    part = 'Content-Disposition: form-data; name="file"; filename="file.txt"'
    return f"--edge\r\n{part}\r\n\r\n{text}\r\n--edge--\r\n"


@dataclass(frozen=True)
class Answer:
    status: int
    text: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)
    cookies: tuple[str, ...] = ()

    @property
    def json(self) -> Any:
        return json.loads(self.text)

    def expect(self, *statuses: int) -> "Answer":
        require(self.status in statuses, f"Expected {statuses}: {self.status} {self.text[:500]}")
        return self


class Client:
    def __init__(self, port: int, token: str) -> None:
        self._port, self.token, self._own = port, token, threading.local()

    def send(
        self, method: str, path: str, body: bytes | None = None, headers: Mapping[str, str] = _JSON
    ) -> Answer:
        """One attempt."""
        own = self._own
        if time.monotonic() > getattr(
            own, "stale_at", 0
        ):  # gunicorn hangs up after 2 idle seconds.
            own.connection = HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE)
        try:
            own.connection.request(method, path, body, headers)
            response = own.connection.getresponse()
            text, given = response.read().decode(errors="replace"), response.headers
            cookies = tuple(given.get_all("Set-Cookie", ()))
            return Answer(response.status, text, dict(given.items()), cookies)
        except (OSError, HTTPException):
            own.connection.close()
            return Answer(NO_ANSWER)
        finally:
            own.stale_at = time.monotonic() + 1

    def api(self, method: str, path: str, body: object = None) -> Answer:
        """One attempt at an address under elections/. A voter's goes without the token."""
        token = {} if path.endswith(_VOTERS) else {"Authorization": f"Token {self.token}"}
        data = None if body is None else json.dumps(body).encode()
        return self.send(method, f"/api/v1/elections/{path}", data, _JSON | token)

    def upload(self, text: str) -> Answer:
        """One attempt at importing a file of ballots."""
        headers = {"Content-Type": MULTIPART, "Authorization": f"Token {self.token}"}
        return self.send("POST", "/api/v1/import/", with_file(text).encode(), headers)

    def insist(self, method: str, path: str, body: object = None) -> Answer:
        """Send it again for as long as the answer is none, “try again” or “still counting”."""
        deadline = time.monotonic() + PATIENCE
        while (answer := self.api(method, path, body)).status in (NO_ANSWER, 202, 503):
            require(time.monotonic() < deadline, f"{method} {path} stayed at {answer}")
            time.sleep(0.25)
        return answer
