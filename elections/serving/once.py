"""Making a request that arrives twice act once: the repeat gets the first one's answer.

Django masks the CSRF token anew for each page, so a form's token says which showing of it was sent.
No form needs a field or a script for this. The API has a header in its place.

Nothing is kept of a voter's requests, since that would date their vote. A ballot's secret makes it
safe to send again.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress

import msgspec
from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from elections.db.answers import Claim
from elections.serving import routes
from elections.serving.later import try_again

HEADER = "Idempotency-Key"

_SIGNING_IN = ("sign-in", "set-up", "welcome", "reset")
_NO_ANSWER = (
    "This was sent before, and is not done a second time. Its answer is not at hand: it is still "
    "being worked on, was cut short, or is over a day old. Check whether it took effect."
)
_REUSED = f"This {HEADER} was used for a request with another body."


class _Kept(msgspec.Struct):
    status: int
    headers: dict[str, str]
    cookies: list[str]
    content: bytes
    senders: list[list[str]]
    """The browser's identity before the answer, and after it."""


def acted(response: HttpResponse) -> HttpResponse:
    """Mark a page or a file that is the outcome of a change. A redirect needs no mark."""
    response.has_acted = True  # type: ignore[attr-defined]
    return response


class OnceMiddleware:
    """Must come before sessions, to see their cookies, and CSRF, which signing in changes."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if claim := getattr(request, "claim", None):
            # The work is done, so its answer goes out even if the database has gone meanwhile.
            with suppress(DatabaseError, InterfaceError):
                if _has_acted(request, response):
                    claim.keep(_packed(request, response))
                else:
                    claim.drop()
        return response

    def process_view(self, request: HttpRequest, *_: object) -> HttpResponse | None:
        if request.method in ("GET", "HEAD", "OPTIONS") or routes.is_public(request):
            return None
        try:
            source = _source(request)
            return _first_or_repeat(request, Claim(source, _content(request))) if source else None
        except RequestDataTooBig:
            return None  # The view refuses it in its own words.
        except (DatabaseError, InterfaceError) as error:
            return try_again(request, error)


def _first_or_repeat(request: HttpRequest, claim: Claim) -> HttpResponse | None:
    in_api = routes.is_api(request)
    # A browser's Back button can bring a form back, to be filled in differently.
    while not (claim.take() if in_api else claim.take_over()):
        if in_api and not claim.is_repeat():
            return JsonResponse({"detail": _REUSED}, status=422)
        answer = claim.answer()
        if answer:
            return _unpacked(request, answer)
        if answer is not None and in_api:
            return JsonResponse({"detail": _NO_ANSWER}, status=409)
        if answer is not None:
            return render(request, "sent_before.html", {"detail": _NO_ANSWER}, status=409)
    request.claim = claim  # type: ignore[attr-defined]
    return None


def _source(request: HttpRequest) -> str:
    """What only a repeat would send again. Empty if there is no such thing."""
    if routes.is_api(request):
        key, sender = request.headers.get(HEADER), request.headers.get("Authorization")
    elif request.user.is_authenticated or routes.name(request) in _SIGNING_IN:
        key, sender = request.POST.get("csrfmiddlewaretoken"), "a browser"
    else:
        return ""
    return ascii((key, sender, request.method, request.path)) if key and sender else ""


def _content(request: HttpRequest) -> str:
    """A hash of what is asked. A form's bytes would not do, since its boundaries are random."""
    if request.content_type not in ("multipart/form-data", "application/x-www-form-urlencoded"):
        return hashlib.sha256(request.body).hexdigest()
    digest = hashlib.sha256(ascii(list(request.POST.lists())).encode())
    for name, files in request.FILES.lists():
        for file in files:
            digest.update(ascii((name, file.name, file.size)).encode())
            for chunk in file.chunks():
                digest.update(chunk)
            file.seek(0)
    return digest.hexdigest()


def _has_acted(request: HttpRequest, response: HttpResponse) -> bool:
    """A form that comes back with its errors has done nothing."""
    if routes.is_api(request):
        return response.status_code < 300 and not response.streaming
    return response.status_code == 302 or hasattr(response, "has_acted")


def _identity(cookies: dict[str, str]) -> list[str]:
    return [cookies.get(n, "") for n in (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME)]


def _packed(request: HttpRequest, response: HttpResponse) -> bytes:
    given = {name: cookie.value for name, cookie in response.cookies.items()}
    kept = _Kept(
        response.status_code,
        dict(response.headers),
        [cookie.OutputString() for cookie in response.cookies.values()],
        response.content,
        [_identity(request.COOKIES), _identity(request.COOKIES | given)],
    )
    return msgspec.msgpack.encode(kept)


def _unpacked(request: HttpRequest, answer: bytes) -> HttpResponse | None:
    """None for another browser, or one that has signed out since. The usual checks refuse it."""
    kept = msgspec.msgpack.decode(answer, type=_Kept)
    if not routes.is_api(request) and _identity(request.COOKIES) not in kept.senders:
        return None
    response = HttpResponse(kept.content, status=kept.status, headers=kept.headers)
    for cookie in kept.cookies:
        response.cookies.load(cookie)
    return response
