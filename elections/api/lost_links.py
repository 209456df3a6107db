"""Asking for a voter's link again. It needs no token."""

from typing import Any

from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from elections import addresses, throttles
from elections.api.base import INVALID, MISSING, VotersRequests, problem
from elections.mail import lost_links


class LostLink(serializers.Serializer[Any]):
    email = serializers.CharField(max_length=addresses.MAX_OCTETS)


class LostLinkTaken(serializers.Serializer[Any]):
    detail = serializers.CharField()


class LostLinks(VotersRequests):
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
        election, given = self.any_election(), self.given_briefly(LostLink)
        lost_links.ask(election, given["email"], throttles.address(request))
        return Response({"detail": lost_links.answer()}, status.HTTP_202_ACCEPTED)
