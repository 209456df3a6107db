"""Reading what is published, which needs no token."""

from functools import partial
from statistics import fmean
from typing import Any

from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework import status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from elections import log, throttles, visibility
from elections.api import shapes
from elections.api.base import MISSING, TOKEN, ElectionRequests, problem
from elections.ballots import casting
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
