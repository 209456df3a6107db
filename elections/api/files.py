"""Ballots that were cast elsewhere, and downloads."""

from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiExample, OpenApiResponse, extend_schema
from rest_framework import status
from rest_framework.decorators import action
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

import rules
from elections import throttles
from elections.api import file_bodies, public
from elections.api.base import INVALID, MISSING, TOKEN, ElectionRequests, checked, problem
from elections.api.reading import blamed_on
from elections.files import uploads
from elections.files.downloads import file_response
from elections.files.exports import Exports
from elections.lifecycle.plans import ContestPlan
from rules.counts import consistency
from rules.counts.warnings import Warnings
from rules.election import defaults
from rules.election.outcome import ContestOutcome
from rules.election.settings import settings_among

_TEXT = OpenApiExample("Typed", {"text": "3: Coast > Hills\n2: Hills > River"}, request_only=True)


class Posted(ElectionRequests):
    parser_classes = (JSONParser, MultiPartParser)

    @extend_schema(
        summary="Make a closed election from ballots",
        request=file_bodies.Import,
        responses={
            201: file_bodies.Imported,
            200: OpenApiResponse(file_bodies.Report, "With `preview`. Nothing is stored."),
            **INVALID,
            **TOKEN,
        },
        examples=[_TEXT],
    )
    def import_ballots(self, request: Request) -> Response:
        throttles.UPLOADS.spend(self.organiser.pk)
        given = self.given(file_bodies.Import)
        combined, reading = given["combined"], given["reading"]
        counting = settings_among(given)
        contest = ContestPlan(given.get("title", ""), reading.profile.candidates, **counting)
        warning = uploads.inconsistency(combined, contest)
        report = _report(given, warning)
        if given["preview"]:
            return Response(report)
        election = uploads.create(self.organiser, reading, combined.source, contest, "", warning)
        return Response(self.described(election).data | {"read": report}, status.HTTP_201_CREATED)

    @extend_schema(
        summary="Count ballots in one request, and store nothing",
        request=file_bodies.CountRequest,
        responses={
            200: file_bodies.Counted,
            **INVALID,
            **TOKEN,
        },
        examples=[_TEXT],
    )
    def count(self, request: Request) -> Response:
        given = self.given(file_bodies.CountRequest)
        combined, reading = given["combined"], given["reading"]
        settings = {name: given[name] for name in ("phi", "unranked", "seats", "time_limit")}
        chosen = given.get("rules") or defaults.rules_for(reading)
        with blamed_on("seats"):
            outcome = rules.count(reading.profile, chosen, **settings)
        report = {"repairs": reading.repairs, "notes": reading.notes}
        inconsistency = consistency.check(combined.profiles, outcome)
        counted = ContestOutcome.of_file(outcome.report(combined.source), inconsistency)
        return Response(counted.document() | report)


def _report(given: dict[str, Any], inconsistency: Warnings) -> dict[str, Any]:
    reading = given["reading"]
    return {
        "files": [
            {
                "name": p.source,
                "format": p.reading.format,
                "ballots": p.reading.profile.ballots,
                "mapping": p.reading.mapping,
            }
            for p in given["combined"].parts
        ],
        "candidates": reading.profile.candidates,
        "ballots": reading.profile.ballots,
        "blanks": reading.profile.counts.get((), 0),
        "raters": len(reading.raters),
        "seats": given["seats"],
        "unranked": given["unranked"],
        "repairs": reading.repairs,
        "notes": reading.notes,
        "inconsistency": " ".join(warning.message for warning in inconsistency),
    }


class Published(public.Published):
    """An organiser's token shows results that are held or for voters only."""

    @extend_schema(
        summary="Download a contest's ballots, results or figures",
        parameters=[file_bodies.WhichFile, public.VOTER_KEY],
        responses={
            (200, "*/*"): OpenApiResponse(
                OpenApiTypes.BINARY, "`Credence-Notes` says what the format has no place for."
            ),
            **INVALID,
            **TOKEN,
            **public.HIDDEN,
            **MISSING,
            409: problem("Voting or the count is not over, or the format would change ballots."),
        },
    )
    @action(detail=True)
    def download(self, request: Request, pk: str) -> StreamingHttpResponse:
        throttles.COMPUTING.spend(throttles.address(request))
        which = checked(file_bodies.WhichFile(data=request.query_params))
        exports = Exports(*self.reading(), which["contest"], which.get("phi"))
        return file_response(exports.file(which["file"]))
