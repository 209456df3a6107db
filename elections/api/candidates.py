"""Candidates' pictures, tables of candidates, and the organisation's logo."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from elections import throttles
from elections.api import bodies
from elections.api.base import ElectionRequests, change, upload
from elections.db.contests import numbered
from elections.files import candidate_tables, images
from elections.lifecycle import drafts, pictures
from elections.lifecycle.plans import ContestPlan
from elections.models import Election, Picture
from rules.prose.words import one_line


class CandidatePicture(bodies.Candidate, bodies.PostedPicture):
    pass


class CandidateTable(bodies.FileOrText, bodies.InContest):
    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        field, data = self.content(given)
        try:
            return given | {"table": candidate_tables.read(data)}
        except candidate_tables.BadTable as error:
            raise s.ValidationError({field: error.problems}) from None


class ImportedCandidates(s.Serializer[Any]):
    added = s.ListField(child=s.CharField())
    updated = s.ListField(child=s.CharField(), help_text="Those of whom something has changed.")
    notes = s.ListField(child=s.CharField(), help_text="What was left out or assumed.")


def _revise(election: Election, number: int, change: Callable[[ContestPlan], ContestPlan]) -> None:
    drafts.revise(election, lambda plan: plan.with_changed(numbered(election, number).pk, change))


class Candidates(ElectionRequests):
    @upload(
        "Add and describe a draft's candidates from a table",
        "import-candidates",
        CandidateTable,
        ImportedCandidates,
        json=True,
    )
    def import_candidates(self, request: Request, pk: str) -> Response:
        election = self.get_object()
        throttles.UPLOADS.spend(self.organiser.pk)
        given = self.given(CandidateTable)
        _revise(election, given["contest"], given["table"].applied_to)
        return Response(ImportedCandidates(given["table"]).data)

    @upload("Give a draft's candidate a picture", "picture", CandidatePicture)
    def picture(self, request: Request, pk: str) -> Response:
        election = self.get_object()
        images.UPLOADS.spend(self.organiser.pk)
        return self._with_picture(election, **self.given(CandidatePicture))

    @change("Remove a candidate's picture from a draft", "remove-picture", bodies.Candidate)
    def remove_picture(self, request: Request, pk: str) -> Response:
        return self._with_picture(self.get_object(), **self.given(bodies.Candidate))

    @upload("Give a draft the organisation's logo", "logo", bodies.PostedPicture)
    def logo(self, request: Request, pk: str) -> Response:
        election = self.get_object()
        images.UPLOADS.spend(self.organiser.pk)
        return self._with_logo(election, **self.given(bodies.PostedPicture))

    @change("Remove the logo from a draft", "remove-logo")
    def remove_logo(self, request: Request, pk: str) -> Response:
        return self._with_logo(self.get_object())

    def _with_picture(
        self, election: Election, contest: int, candidate: str, file: Picture | None = None
    ) -> Response:
        name = one_line(candidate)
        _revise(election, contest, lambda now: now.describing(name, picture_id=pictures.keep(file)))
        return self.described(election)

    def _with_logo(self, election: Election, file: Picture | None = None) -> Response:
        drafts.revise(election, lambda plan: replace(plan, logo_id=pictures.keep(file)))
        return self.described(election)
