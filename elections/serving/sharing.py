"""Working out a results page once, for all who are watching it in one language.

One query says whether anything has changed. If not, a viewer gets the copy that this process holds,
or just word that theirs is still good.
"""

import hashlib
import re
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import lru_cache

from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.csrf import get_token
from django.template.response import SimpleTemplateResponse
from django.utils import timezone, translation

from elections.models import Election

_VERSION = """
    SELECT e.state, e.results_for,
        (SELECT count(*) FROM elections_logentry WHERE election_id = e.id),
        c.id, c.state, c.attempt, c.heartbeat, c.outdated, f.edition
    FROM elections_election e
    JOIN elections_contest t ON t.election_id = e.id
    LEFT JOIN elections_count c ON c.contest_id = t.id AND c.purpose <> 'what-if'
    LEFT JOIN elections_fit f ON f.board_id = e.id
    WHERE e.id = %s AND NOT e.deleted ORDER BY c.id
"""
"""Whatever changes a results page is logged, or changes the state of the election or a job."""
_CSRF_TOKEN = re.compile(rb'(?<=name="csrfmiddlewaretoken" value=")\w+')
_OLDEST_RESTS = 10
"""Some of a page goes by the clock, such as whether the deadline has passed, so a copy expires."""
_BURST = 5
_REST_SECONDS, _REST_PER_WORK = 1.0, 10
"""Live results change with every ballot. After a burst, each rendering is followed by a rest."""

Version = list[tuple[object, ...]]


@dataclass(frozen=True)
class _Copy:
    """An answer, with its body parted at each CSRF token, since those are each viewer's own."""

    version: Version
    made: float
    lasts: float
    status: int
    headers: dict[str, str]
    pieces: list[bytes]

    def is_of(self, version: Version, but_for_counts: bool = False) -> bool:
        same = self.version[0][:3] == version[0][:3] if but_for_counts else self.version == version
        return same and 0 <= timezone.now().timestamp() - self.made < self.lasts

    def given_to(self, request: HttpRequest) -> HttpResponse:
        # A proxy that compresses marks the tag as weak.
        if self.status == 200 and self.headers["ETag"] in request.headers.get("If-None-Match", ""):
            return HttpResponse(status=304, headers=self.headers)
        token = get_token(request).encode() if self.pieces[1:] else b""
        return HttpResponse(token.join(self.pieces), status=self.status, headers=self.headers)


class _Page:
    def __init__(self) -> None:
        self.copy: _Copy | None = None
        self.rendering = threading.Lock()
        self._rested_at, self._rest = 0.0, _REST_SECONDS

    def will_do(self, version: Version) -> _Copy | None:
        """The copy if it is up to date, or is of live results that are not yet due again."""
        copy, is_live = self.copy, version[0][0] == Election.State.OPEN
        resting = self._rested_at > time.monotonic() + _BURST * self._rest
        behind = is_live and (resting or self.rendering.locked())
        return copy if copy and copy.is_of(version, but_for_counts=behind) else None

    def render(self, version: Version, view: Callable[[], HttpResponseBase]) -> HttpResponseBase:
        began, response = time.thread_time(), view()
        if isinstance(response, SimpleTemplateResponse):
            response.render()
        self._rest = max(_REST_SECONDS, _REST_PER_WORK * (time.thread_time() - began))
        self._rested_at = max(self._rested_at, time.monotonic()) + self._rest
        if isinstance(response, HttpResponse) and response.status_code in (200, 202, 403):
            pieces = _CSRF_TOKEN.split(response.content)
            response["ETag"] = f'"{hashlib.sha256(b"".join(pieces)).hexdigest()[:32]}"'
            now = timezone.now().timestamp()
            self.copy = _Copy(
                version,
                now,
                _OLDEST_RESTS * self._rest,
                response.status_code,
                dict(response.headers),
                pieces,
            )
        return response


@lru_cache(maxsize=64)
def _page(path: str, language: str, reader: Hashable) -> _Page:
    return _Page()


def shared(
    request: HttpRequest,
    election_id: str,
    reader: Callable[[bool], Hashable],
    view: Callable[[], HttpResponseBase],
) -> HttpResponseBase:
    """The view's answer, or a copy of it.

    `reader` is told whether the results are for voters only, and gives the same value for all who
    get the same answer.
    """
    version = _version(election_id) if request.method == "GET" else []
    if not version or version[0][0] == Election.State.DRAFT:
        return view()
    for_voters = version[0][1] == Election.Audience.VOTERS
    page = _page(request.path, translation.get_language(), reader(for_voters))
    if copy := page.will_do(version):
        return copy.given_to(request)
    with page.rendering:
        version = _version(election_id)  # Another thread may have rendered a later one meanwhile.
        if version and page.copy and page.copy.is_of(version):
            return page.copy.given_to(request)
        return page.render(version, view) if version else view()


def _version(election_id: str) -> Version:
    with connection.cursor() as cursor:
        cursor.execute(_VERSION, [election_id])
        return list(cursor.fetchall())
