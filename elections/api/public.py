"""The requests that need no token: voting, and reading what is published."""

from functools import partial
from statistics import fmean
from typing import Any

from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiExample, OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework import status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from elections import log, throttles, visibility
from elections.api import bodies, shapes
from elections.api.base import INVALID, MISSING, TOKEN, ElectionRequests, VotersRequests, problem
from elections.api.serializers import BallotPaper
from elections.ballots import casting, trackers
from elections.counts import outcomes
from elections.errors import Conflict, Forbidden, Refused
from elections.files.downloads import record_response
from elections.models import Count, DeletedElection, Election
from elections.models.job import stage
from elections.serving import routes, sharing

VOTER_KEY = OpenApiParameter(
    "Voter-Key",
    location=OpenApiParameter.HEADER,
    description="Where results are for voters only: a code, or a ballot's secret.",
)
HIDDEN = {403: problem("The results are hidden from you, or from everyone until the close.")}
_CAST = bodies.Cast()
"""Checking keeps no state in it, and building its fields anew would be a tenth of a cast's work."""
_A_TIE = {"rankings": [[["Coast"], ["Hills", "River"]]]}


def _receipt(receipt: casting.Receipt) -> dict[str, str]:
    keys = {"tracker": receipt.tracker, "secret": receipt.secret}
    return keys | ({"detail": receipt.detail} if receipt.detail else {})


class Voting(VotersRequests):
    def _taking_ballots(self) -> Election:
        casting.require_ballots(election := self.voting_in())
        return election

    @extend_schema(
        summary="Read the contests and candidates",
        responses={200: BallotPaper, **MISSING, 409: problem("Voting has not opened.")},
    )
    @action(detail=True)
    def ballot(self, request: Request, pk: str) -> Response:
        election = self.any_election()
        if election.state == Election.State.DRAFT:
            raise Conflict(f"{election.why_not_voting}.")
        return Response(BallotPaper(election, context={"request": request}).data)

    @extend_schema(
        summary="Cast a ballot",
        request=bodies.Cast,
        responses={
            201: OpenApiResponse(shapes.Receipt, "The ballot is stored."),
            200: OpenApiResponse(shapes.Receipt, "A ballot with this secret was already in."),
            **INVALID,
            **MISSING,
            409: problem(
                "Voting is not open, the code is used, or the secret is another ballot's."
            ),
        },
        examples=[OpenApiExample("A tie", _A_TIE, request_only=True)],
    )
    @action(detail=True, methods=["post"])
    def ballots(self, request: Request, pk: str) -> Response:
        election = self._taking_ballots()
        given = _CAST.run_validation({} if request.data is None else request.data)
        secret = given.get("secret") or casting.new_secret()
        with throttles.guessing(request):
            receipt = casting.cast(election, **given | {"secret": secret})
        code = status.HTTP_201_CREATED if receipt.new else status.HTTP_200_OK
        return Response(_receipt(receipt), code)

    @extend_schema(
        summary="Replace a ballot",
        request=bodies.Replace,
        responses={200: shapes.Receipt, **INVALID, **MISSING, 409: problem("Voting is not open.")},
    )
    @ballots.mapping.put
    def replace_ballot(self, request: Request, pk: str) -> Response:
        with throttles.guessing(request):
            receipt = casting.replace(self._taking_ballots(), **self.given(bodies.Replace))
        return Response(_receipt(receipt))

    @extend_schema(
        summary="Look a tracker up",
        parameters=[OpenApiParameter("tracker", location=OpenApiParameter.PATH)],
        responses={200: shapes.Listed, **INVALID, **MISSING, 409: problem("Voting is not closed.")},
    )
    @action(detail=True, url_path="trackers/(?P<tracker>[^/]+)")
    def tracker(self, request: Request, pk: str, tracker: str) -> Response:
        return Response({"listed": trackers.is_listed(self.any_election(), tracker)})


class Published(ElectionRequests):
    """An organiser's token shows results that are held or for voters only."""

    permission_classes = ()

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        answer = partial(super().dispatch, request, *args, **kwargs)
        if self.action_map.get("get") == "results" and not routes.wants_own_results(request):
            return sharing.shared(request, kwargs["pk"], lambda _: None, answer)
        return answer()

    def reading(self) -> tuple[Election, visibility.Reader]:
        election, user = self.any_election(), self.request.user
        runs = user.is_authenticated and self.get_queryset().filter(pk=election.pk).exists()
        if key := self.request.headers.get("Voter-Key"):
            try:
                with throttles.guessing(self.request):
                    casting.require_voters_key(election, key)
            except Refused as error:
                raise Forbidden(str(error)) from None
        return election, visibility.Reader(runs, voter=bool(key))

    @extend_schema(
        summary="Read the results",
        parameters=[VOTER_KEY],
        responses={
            200: shapes.Results,
            202: OpenApiResponse(shapes.Counting, "Still counting. Ask again shortly."),
            **TOKEN,
            **HIDDEN,
            **MISSING,
            409: problem(
                "A count stopped early and can be continued, or a live pairwise poll is open."
            ),
        },
    )
    @action(detail=True)
    def results(self, request: Request, pk: str) -> Response:
        election, reader = self.reading()
        contests = outcomes.load(election, reader)
        if election.is_judged and election.state == Election.State.OPEN:
            raise Conflict("The results come at the close. Until then, see GET standings/.")
        recounts = sorted((job for c in contests for job in c.recount_jobs), key=lambda j: j.pk)
        jobs = [each.job or Count(stage=stage("waiting")) for each in contests] + recounts
        for job in jobs:
            if not (job.unfinished or job.has_whole_document):
                raise Conflict(f"The count of “{job.contest}” did not finish. {job.stage_in_words}")
        started = [job for job in jobs if job.pk]
        if 0 < len(started) < len(jobs) and not any(job.unfinished for job in started):
            raise Conflict("A contest is not settled, and a later one waits for its winners.")
        live = Count.Purpose.LIVE
        if not all(j.has_whole_document and (j.purpose == live or not j.unfinished) for j in jobs):
            progress = {"progress": fmean(job.progress for job in jobs), "counts": jobs}
            return Response(shapes.Counting(progress).data, status.HTTP_202_ACCEPTED)
        return Response({"contests": [c.outcome.document() for c in contests if c.outcome]})

    @extend_schema(
        summary="Download the record",
        parameters=[VOTER_KEY],
        responses={
            200: OpenApiResponse(OpenApiTypes.OBJECT, "What `credence verify` recounts."),
            **TOKEN,
            **HIDDEN,
            **MISSING,
            409: problem("The count is not done."),
        },
    )
    @action(detail=True)
    def record(self, request: Request, pk: str) -> StreamingHttpResponse:
        return record_response(request, *self.reading())

    @extend_schema(
        summary="Read the public log",
        parameters=[VOTER_KEY],
        responses={200: shapes.Log, **TOKEN, **HIDDEN, **MISSING},
    )
    @action(detail=True)
    def log(self, request: Request, pk: str) -> Response:
        deleted = DeletedElection.objects.filter(pk=pk).first()
        found = log.left_by(deleted) if deleted else log.read(*self.reading())
        return Response(shapes.Log(found).data)
