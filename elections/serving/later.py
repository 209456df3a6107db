"""Throttles and outages: asking for a request to be sent again later."""

import logging

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin

from elections.serving import routes
from elections.throttles import Throttled

logger = logging.getLogger(__name__)

_UNCONFIRMED = (
    "This could not be confirmed, because the server cannot use its database just now. Try again "
    "shortly. A ballot that is sent again with the same secret counts only once."
)


class TryAgainMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        passing = isinstance(error, Throttled | OperationalError | InterfaceError)
        return try_again(request, error) if passing else None


def try_again(request: HttpRequest, error: Exception) -> HttpResponse:
    """Answer a throttle or an outage without the database, and keep a ballot to be sent again."""
    if isinstance(error, Throttled):
        return _later(request, 429, error.seconds, str(error))
    logger.error("The database failed: %s", str(error).partition("\n")[0])
    return unavailable(request, "")


def unavailable(request: HttpRequest, detail: str) -> HttpResponse:
    """A 503. With no `detail`, the database is the cause."""
    return _later(request, 503, 5, detail)


def _later(request: HttpRequest, status: int, seconds: int, detail: str) -> HttpResponse:
    if routes.is_api(request):
        response: HttpResponse = JsonResponse({"detail": detail or _UNCONFIRMED}, status=status)
    else:
        is_ballot = routes.is_public(request) and "mark" in request.POST
        context = {"detail": detail, "ballot": list(request.POST.items()) if is_ballot else []}
        response = render(request, "try_again.html", context, status=status)
    response["Retry-After"] = seconds
    add_never_cache_headers(response)
    return response
