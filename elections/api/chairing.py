"""Watching and steering a jury or a pairwise poll. Each change answers with the standings."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from elections.api import judging_bodies as bodies
from elections.api.base import MISSING, TOKEN, ElectionRequests, change, problem, upload
from elections.files import images
from elections.judging import chair, standings
from elections.lifecycle import pictures
from elections.models import Election


def _standings(election: Election) -> Response:
    return Response(bodies.Standings(standings.read(election)).data)


class Chairing(ElectionRequests):
    def get_permissions(self) -> Sequence[Any]:
        is_public = self.action == "standings" and "pk" in self.kwargs and self._watched_by_all
        return () if is_public else super().get_permissions()

    @cached_property
    def _watched_by_all(self) -> Election | None:
        live = Election.objects.filter(judged_as="pairs", live_results=True)
        return live.exclude(state=Election.State.DRAFT).filter(pk=self.kwargs["pk"]).first()

    @extend_schema(
        summary="Read the live standings of a jury or a pairwise poll",
        description="A pairwise poll with `live_results` needs no token.",
        responses={
            200: bodies.Standings,
            **TOKEN,
            **MISSING,
            409: problem("This election takes ballots."),
        },
    )
    @action(detail=True)
    def standings(self, request: Request, pk: str) -> Response:
        return _standings(self._watched_by_all or self.get_object())

    @upload(
        "Add an entry while judging goes on", "add-entry", bodies.NewEntry, bodies.Standings, True
    )
    def add_entry(self, request: Request, pk: str) -> Response:
        election = self.get_object()
        if request.FILES:
            images.UPLOADS.spend(self.organiser.pk)
        given = self.given(bodies.NewEntry)
        with transaction.atomic():
            picture_id = pictures.keep(given.pop("file", None))
            chair.add_entry(election, by=self.organiser, picture_id=picture_id, **given)
        return _standings(election)

    @change("Bar a judge from an entry", "bar", bodies.JudgeAndEntry, bodies.Standings)
    def bar(self, request: Request, pk: str) -> Response:
        return self._bar(True)

    @change("Lift a judge's bar", "lift-bar", bodies.JudgeAndEntry, bodies.Standings)
    def lift_bar(self, request: Request, pk: str) -> Response:
        return self._bar(False)

    @change("Set the minimum of looks at each entry", "minimum", bodies.Minimum, bodies.Standings)
    def minimum(self, request: Request, pk: str) -> Response:
        election = self.get_object()
        chair.set_minimum(election, self.given(bodies.Minimum)["looks"], self.organiser)
        return _standings(election)

    @change("Leave a judge's ranking out of the count", "set-aside", bodies.Judge, bodies.Standings)
    def set_aside(self, request: Request, pk: str) -> Response:
        return self._set_aside(True)

    @change("Count a judge who was set aside", "take-back", bodies.Judge, bodies.Standings)
    def take_back(self, request: Request, pk: str) -> Response:
        return self._set_aside(False)

    def _bar(self, barred: bool) -> Response:
        election, given = self.get_object(), self.given(bodies.JudgeAndEntry)
        chair.bar(election, given["judge"], given["entry"], self.organiser, barred)
        return _standings(election)

    def _set_aside(self, aside: bool) -> Response:
        election = self.get_object()
        chair.set_aside(election, self.given(bodies.Judge)["judge"], self.organiser, aside)
        return _standings(election)
