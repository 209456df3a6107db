"""Asking for a voter's link again. It needs no token."""

from typing import Any

from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from elections import throttles
from elections.api.base import INVALID, MISSING, ElectionRequests, problem
from elections.api.errors import TooLarge
from elections.limits import MAX_PUBLIC_BYTES
from elections.mail import lost_links
from elections.models import addresses
from elections.serving import routes


class LostLink(serializers.Serializer[Any]):
    email = serializers.CharField(max_length=addresses.MAX_OCTETS)


class LostLinkTaken(serializers.Serializer[Any]):
    detail = serializers.CharField()


class LostLinks(ElectionRequests):
    authentication_classes = ()
    permission_classes = ()

    @extend_schema(
        summary="Have a voter's link mailed again",
        request=LostLink,
        responses={
            202: OpenApiResponse(LostLinkTaken, "The same, whoever's address it is."),
            **INVALID,
            **MISSING,
            409: problem("Nobody can be mailed a link in this election now."),
        },
    )
    @action(detail=True, methods=["post"], url_path="lost-link")
    def lost_link(self, request: Request, pk: str) -> Response:
        if routes.stated_size(request) > MAX_PUBLIC_BYTES:
            raise TooLarge(MAX_PUBLIC_BYTES)
        election = self.any_election()
        lost_links.ask(election, self.given(LostLink)["email"], throttles.address(request))
        return Response({"detail": lost_links.answer()}, status.HTTP_202_ACCEPTED)
