"""The API's requests. Each calls the same function as the page that does the same."""

from statistics import fmean
from typing import Any, cast

from django.db.models import QuerySet
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import (
    OpenApiExample,
    OpenApiResponse,
    extend_schema,
    extend_schema_view,
)
from rest_framework import mixins, status, viewsets
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from elections import casting, counts, drafting, lifecycle, visibility
from elections.api import shapes
from elections.api.serializers import (
    BallotSerializer,
    ContinueSerializer,
    ElectionSerializer,
    ReceiptSerializer,
)
from elections.errors import Conflict
from elections.models import Count, Election, Organiser


def _problem(description: str) -> OpenApiResponse:
    return OpenApiResponse(shapes.Problem, description)


_INVALID = {400: OpenApiResponse(OpenApiTypes.OBJECT, "Each wrong field, with the reasons.")}
_TOKEN = {401: _problem("The token is missing or wrong.")}
_MISSING = {404: _problem("There is no such election, or it is another organiser's.")}
_CHANGE = {200: ElectionSerializer, **_TOKEN, **_MISSING}
_PUBLIC: dict[str, Any] = {"detail": True, "authentication_classes": [], "permission_classes": []}
_NEW_ELECTION = {
    "title": "Summer outing",
    "access": "open",
    "contests": [{"title": "Where to?", "candidates": ["Coast", "Hills", "River"]}],
}


@extend_schema_view(
    list=extend_schema(
        summary="List your elections", responses={200: ElectionSerializer, **_TOKEN}
    ),
    retrieve=extend_schema(summary="Read an election's state and turnout", responses=_CHANGE),
)
class Elections(
    mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet[Election]
):
    queryset = Election.objects.none()  # Tells the schema the type of the id.
    serializer_class = ElectionSerializer
    lookup_value_regex = "[a-z0-9]+"

    def get_queryset(self) -> QuerySet[Election]:
        own = cast(Organiser, self.request.user).elections
        return own.with_turnout().prefetch_related("contests__candidates")

    @extend_schema(
        summary="Create a draft",
        responses={201: ElectionSerializer, **_INVALID, **_TOKEN},
        examples=[OpenApiExample("One contest", _NEW_ELECTION, request_only=True)],
    )
    def create(self, request: Request) -> Response:
        given = ElectionSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        election = drafting.create(cast(Organiser, request.user), given.plan())
        return Response(self.get_serializer(election).data, status.HTTP_201_CREATED)

    @extend_schema(
        summary="Open voting", request=None, responses={**_CHANGE, 409: _problem("It has closed.")}
    )
    @action(detail=True, methods=["post"])
    def open(self, request: Request, pk: str) -> Response:
        return Response(self.get_serializer(lifecycle.open_voting(self.get_object())).data)

    @extend_schema(
        summary="Close voting and start the count",
        request=None,
        responses={**_CHANGE, 409: _problem("It has not opened.")},
    )
    @action(detail=True, methods=["post"])
    def close(self, request: Request, pk: str) -> Response:
        return Response(self.get_serializer(lifecycle.close_voting(self.get_object())).data)

    @extend_schema(summary="Cancel the counts that are running", request=None, responses=_CHANGE)
    @action(detail=True, methods=["post"], url_path="cancel-count")
    def cancel_count(self, request: Request, pk: str) -> Response:
        election = self.get_object()
        for count in counts.official(election):
            counts.cancel(count)
        return Response(self.get_serializer(election).data)

    @extend_schema(
        summary="Continue the counts that stopped short",
        request=ContinueSerializer,
        responses={**_CHANGE, **_INVALID},
    )
    @action(detail=True, methods=["post"], url_path="continue-count")
    def continue_count(self, request: Request, pk: str) -> Response:
        election = self.get_object()
        given = ContinueSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        for count in counts.official(election):
            counts.resume(count, given.validated_data["time_limit"])
        return Response(self.get_serializer(election).data)

    @extend_schema(
        summary="Cast a ballot",
        request=BallotSerializer,
        responses={
            201: OpenApiResponse(ReceiptSerializer, "The ballot is stored."),
            200: OpenApiResponse(ReceiptSerializer, "A ballot with this secret was already in."),
            **_INVALID,
            **_MISSING,
            409: _problem("Voting is not open, or the secret has cast a different ballot."),
        },
        examples=[
            OpenApiExample(
                "A tie", {"rankings": [[["Coast"], ["Hills", "River"]]]}, request_only=True
            )
        ],
    )
    @action(methods=["post"], **_PUBLIC)
    def ballots(self, request: Request, pk: str) -> Response:
        election = get_object_or_404(Election, pk=pk)
        given = BallotSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        secret = given.validated_data.get("secret") or casting.new_secret()
        receipt = casting.cast(election, given.validated_data["rankings"], secret)
        code = status.HTTP_201_CREATED if receipt.new else status.HTTP_200_OK
        return Response(ReceiptSerializer(receipt).data, code)

    @extend_schema(
        summary="Read the results",
        responses={
            200: shapes.Results,
            202: OpenApiResponse(shapes.Counting, "Still counting. Ask again shortly."),
            403: _problem("The results are hidden until the close."),
            **_MISSING,
            409: _problem("A count stopped early. The organiser can continue it."),
        },
    )
    @action(**_PUBLIC)
    def results(self, request: Request, pk: str) -> Response:
        shown = visibility.visible_counts(get_object_or_404(Election, pk=pk))
        found = [count or Count(stage="Sealing the ballots") for _, count in shown]
        for count in found:
            if not (count.unfinished or count.has_whole_document):
                raise Conflict(f"The count of “{count.contest}” did not finish. {count.stage}")
        live = Count.Purpose.LIVE
        if all(c.has_whole_document and (c.purpose == live or not c.unfinished) for c in found):
            return Response({"contests": [count.document for count in found]})
        progress = {"progress": fmean(count.progress for count in found), "counts": found}
        return Response(shapes.Counting(progress).data, status.HTTP_202_ACCEPTED)
