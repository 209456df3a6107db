"""Handing a heavy request to a helper, and passing its answer on."""

import pickle
import shutil
import tempfile
from collections.abc import Callable
from typing import Any

from django.db import DatabaseError, InterfaceError
from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.utils.translation import gettext, gettext_noop

from credence.aside.helper import IN_HELPER
from credence.aside.pool import Busy, Helpers
from credence.processes.child import Ended
from elections.serving import heavy
from elections.serving.later import try_again, unavailable
from elections.throttles import Throttled

_CUT_SHORT = gettext_noop(
    "The work on this request was cut short, perhaps for lack of memory. Check whether it took "
    "effect, and try again."
)


class AsideMiddleware:
    """Must come before anything that reads the request's body."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response, self._helpers = get_response, Helpers()

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        return self.get_response(request)

    def process_view(
        self, request: HttpRequest, view: object, _: object, address: dict[str, Any]
    ) -> HttpResponseBase | None:
        try:
            if IN_HELPER in request.META or not heavy.is_heavy(request, address):
                return None
            return self._hand_over(request)
        except Busy:
            return try_again(request, Throttled(gettext_noop("large requests at once"), seconds=5))
        except (Ended, OSError):
            return unavailable(request, gettext(_CUT_SHORT))
        except (DatabaseError, InterfaceError) as error:
            return try_again(request, error)

    def _hand_over(self, request: HttpRequest) -> FileResponse:
        """Files with no name carry the request and its answer, so a crash leaves neither behind."""
        environ = {key: value for key, value in request.environ.items() if isinstance(value, str)}  # type: ignore[attr-defined]
        with self._helpers.place(), tempfile.TemporaryFile() as asked:
            pickle.dump(environ, asked)
            shutil.copyfileobj(request, asked)
            asked.seek(0)
            answer = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 (the response closes it)
            self._helpers.run(asked.fileno(), answer.fileno())
        answer.seek(0)
        status, headers = pickle.load(answer)
        response = FileResponse(answer, status=status)
        for name, value in headers:
            if name == "Set-Cookie":
                response.cookies.load(value)
            else:
                response[name] = value
        return response
