"""Refusals and outages, which Django would otherwise word for developers."""

import logging

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin

from elections.throttles import Throttled

logger = logging.getLogger(__name__)

_UNCONFIRMED = (
    "This could not be confirmed, because the server cannot use its database just now. Try again "
    "shortly. A ballot that is sent again with the same secret counts only once."
)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return render(request, "403_csrf.html", status=403)


class TryAgainMiddleware(MiddlewareMixin):
    """Answers a throttle or an outage without the database, and keeps a ballot to be sent again."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Throttled):
            status, seconds, detail = 429, error.seconds, str(error)
        elif isinstance(error, OperationalError | InterfaceError):
            logger.error("The database failed: %s", str(error).partition("\n")[0])
            status, seconds, detail = 503, 5, _UNCONFIRMED
        else:
            return None
        if request.path.startswith("/api/"):
            response: HttpResponse = JsonResponse({"detail": detail}, status=status)
        else:
            ballot = list(request.POST.items()) if "mark" in request.POST else []
            context = {"detail": detail if status == 429 else "", "ballot": ballot}
            response = render(request, "try_again.html", context, status=status)
        response["Retry-After"] = seconds
        add_never_cache_headers(response)
        return response
