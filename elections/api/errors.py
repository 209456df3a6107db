"""Errors as JSON: `{"field": ["why"]}` for a wrong field, and `{"detail": "why"}` otherwise."""

from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework import status
from rest_framework.response import Response
from rest_framework.views import exception_handler

from elections.errors import Conflict, Forbidden, Refused
from elections.visibility import Hidden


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
        return Response({"detail": "The request is larger than the limit of 2.5 MiB."}, 413)
    if isinstance(error, RecursionError):
        return Response({"detail": "The JSON is nested too deeply."}, status.HTTP_400_BAD_REQUEST)
    return exception_handler(error, context)


@csrf_exempt
def not_found(request: HttpRequest) -> JsonResponse:
    """Any other address under the API."""
    hint = "" if request.path.endswith("/") else " Addresses end with a slash."
    return JsonResponse({"detail": f"There is nothing at this address.{hint}"}, status=404)
