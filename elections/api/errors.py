"""Errors as JSON: `{"field": ["why"]}` for a wrong field, and `{"detail": "why"}` otherwise."""

from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework import status
from rest_framework.exceptions import APIException
from rest_framework.response import Response
from rest_framework.views import exception_handler

from elections.errors import Conflict, Forbidden, Refused
from elections.visibility import Hidden

_ONCE = {
    "name": "Idempotency-Key",
    "in": "header",
    "schema": {"type": "string"},
    "description": "A random text. The same request with the same one acts only once.",
}
_REUSED = "The `Idempotency-Key` was used with another body."


class TooLarge(APIException):
    status_code = status.HTTP_413_REQUEST_ENTITY_TOO_LARGE

    def __init__(self, most_bytes: int) -> None:
        super().__init__(f"The request is larger than the limit of {most_bytes / 2**20:.3g} MiB.")


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    """Turn the application's refusals into answers, and leave the rest to the framework."""
    if isinstance(error, Hidden | Forbidden):
        return Response({"detail": str(error)}, status.HTTP_403_FORBIDDEN)
    if isinstance(error, Conflict):
        named = {error.field: [str(error)]} if error.field else {}
        return Response({"detail": str(error), **named}, status.HTTP_409_CONFLICT)
    if isinstance(error, Refused):
        return Response(
            {error.field or "non_field_errors": [str(error)]}, status.HTTP_400_BAD_REQUEST
        )
    if isinstance(error, RequestDataTooBig):
        error = TooLarge(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    if isinstance(error, RecursionError):
        return Response({"detail": "The JSON is nested too deeply."}, status.HTTP_400_BAD_REQUEST)
    return exception_handler(error, context)


@csrf_exempt
def not_found(request: HttpRequest) -> JsonResponse:
    """Any other address under the API."""
    hint = "" if request.path.endswith("/") else " Addresses end with a slash."
    return JsonResponse({"detail": f"There is nothing at this address.{hint}"}, status=404)


def add_to_schema(result: dict[str, Any], **_: object) -> dict[str, Any]:
    """The answers that any request may get."""
    detail = {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}}
    general = {
        "413": "The request is too large.",
        "415": "The body is not of a type that this request takes.",
        "429": "There are too many requests. `Retry-After` gives the seconds to wait.",
        "503": "The database is away, so the request could not be confirmed.",
    }
    for methods in result["paths"].values():
        for method, operation in methods.items():
            if method != "get" and any(operation.get("security", ())):
                operation.setdefault("parameters", []).append(_ONCE)
                operation["responses"]["422"] = {"description": _REUSED, "content": detail}
            for code, description in general.items():
                if "requestBody" in operation or code in ("429", "503"):
                    answer = {"description": description, "content": detail}
                    operation["responses"].setdefault(code, answer)
    return result
