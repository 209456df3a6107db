"""Refusing a request that is too large, in a way that its sender hears.

Most clients send a whole body before they read the answer. A server that hangs up earlier leaves
them with a reset connection, so a body that is not wanted is read to its end and thrown away.
"""

from collections.abc import Callable
from contextlib import suppress

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext

from elections.limits import MAX_PUBLIC_BYTES
from elections.serving import routes
from rules import InputError, limits

MAX_REQUEST_BYTES = limits.MAX_FILE_BYTES * 11 // 10
"""The largest file, with room for the rest of its form."""


class LargeRequestMiddleware:
    """Must come before the CSRF check, which stores anyone's upload to look for its token."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        stated = request.META.get("CONTENT_LENGTH", "")
        # Django takes a body of no stated length as empty, so none is lost by measuring it.
        size = int(stated) if stated.isdecimal() else _discard_body(request)
        response = _refusal(request, size) or self.get_response(request)
        _discard_body(request)
        return response


def _refusal(request: HttpRequest, size: int) -> HttpResponse | None:
    try:
        if size > MAX_PUBLIC_BYTES and not request.path.startswith(("/api/", "/elections/")):
            raise InputError(gettext("This is far more than any form on that page holds."))
        if size > MAX_REQUEST_BYTES:
            limits.check_file_size(size)
    except InputError as error:
        if routes.is_api(request):
            return JsonResponse({"detail": str(error), "file": [str(error)]}, status=413)
        return render(request, "too_large.html", {"detail": str(error)}, status=413)
    return None


def _discard_body(request: HttpRequest) -> int:
    """Read what is left of the body, and give its size."""
    size = 0
    if request.META.get("wsgi.input_terminated"):  # Otherwise a read past the end would hang.
        # The client may go, or send broken chunks, for which each server has errors of its own.
        with suppress(Exception):
            while piece := request.META["wsgi.input"].read(65_536):
                size += len(piece)
    return size
