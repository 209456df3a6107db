"""What the API's requests share."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from django.db.models import QuerySet
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.response import Response

from elections.api import shapes
from elections.api.errors import TooLarge
from elections.api.serializers import ElectionSerializer
from elections.ballots import marking
from elections.db import keyed
from elections.limits import MAX_PUBLIC_BYTES
from elections.models import Election, Organiser
from elections.serving import routes

Method = TypeVar("Method", bound=Callable[..., Any])

_BYTES_OF_A_CHARACTER = 12
"""At most, in JSON: two escapes such as \\ud83d."""


def problem(description: str) -> OpenApiResponse:
    """An answer of the form `{"detail": "why"}`, for the schema."""
    return OpenApiResponse(shapes.Problem, description)


INVALID = {400: OpenApiResponse(OpenApiTypes.OBJECT, "Each wrong field, with the reasons.")}
TOKEN = {401: problem("The token is missing or wrong.")}
MISSING = {404: problem("There is no such election, or it is another organiser's.")}
NOT_NOW = {409: problem("It cannot be done in the election's present state.")}
OWNER = {403: problem("Only the election's owner can do this.")}
REFUSALS = {**INVALID, **TOKEN, **MISSING, **NOT_NOW}


def change(
    summary: str, path: str, request: Any = None, answer: Any = ElectionSerializer, **options: Any
) -> Callable[[Method], Method]:
    """A POST to an address under an election. The `options` are those of an `action`."""
    routed = action(detail=True, methods=["post"], url_path=path, **options)
    described = extend_schema(summary=summary, request=request, responses={200: answer, **REFUSALS})

    def declare(method: Method) -> Method:
        return cast(Method, described(routed(method)))

    return declare


def upload(
    summary: str, path: str, request: Any, answer: Any = ElectionSerializer, json: bool = False
) -> Callable[[Method], Method]:
    """A `change` that can carry a file. With `json`, it may also come as JSON without one."""
    parsers = [JSONParser, MultiPartParser] if json else [MultiPartParser]
    return change(summary, path, request, answer, parser_classes=parsers)


def checked(sent: serializers.Serializer[Any]) -> dict[str, Any]:
    """The values in a body or a query. Wrong ones are answered with 400."""
    sent.is_valid(raise_exception=True)
    return cast(dict[str, Any], sent.validated_data)


class ElectionRequests(viewsets.GenericViewSet[Election]):
    """An election that is someone else's does not exist here."""

    queryset = Election.objects.none()  # Tells the schema the type of the id.
    serializer_class = ElectionSerializer
    lookup_value_regex = "[a-z0-9]+"

    @property
    def organiser(self) -> Organiser:
        return cast(Organiser, self.request.user)

    def get_queryset(self) -> QuerySet[Election]:
        return Election.objects.run_by(self.organiser)

    def any_election(self) -> Election:
        """For requests that need no token."""
        return get_object_or_404(Election, pk=self.kwargs["pk"])

    def given(self, kind: type[serializers.Serializer[Any]], **options: Any) -> dict[str, Any]:
        """The request's body, checked."""
        return checked(kind(data=self.request.data, **options))

    def described(self, election: Election, status: int = 200) -> Response:
        """The election as it now is."""
        fresh = Election.objects.prefetch_related("contests__candidates").get(pk=election.pk)
        return Response(self.get_serializer(fresh).data, status)


class VotersRequests(ElectionRequests):
    """Requests that anyone may send."""

    authentication_classes = ()
    permission_classes = ()

    def given_briefly(self, kind: type[serializers.Serializer[Any]]) -> dict[str, Any]:
        """As `given`, for a body that has no reason to be large, and so is not read if it is."""
        if routes.stated_size(self.request) > MAX_PUBLIC_BYTES:
            raise TooLarge(MAX_PUBLIC_BYTES)
        return self.given(kind)

    def voting_in(self) -> Election:
        """Anyone may send a ballot, so one far longer than the election's own is not read."""
        try:
            election = keyed.for_casting(self.kwargs["pk"])
        except Election.DoesNotExist:
            return self.any_election()  # For its wording of the 404.
        if (size := routes.stated_size(self.request)) > MAX_PUBLIC_BYTES:
            most = MAX_PUBLIC_BYTES + _BYTES_OF_A_CHARACTER * marking.longest_text(election)
            if size > most:
                raise TooLarge(most)
        return election
