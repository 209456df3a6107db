"""Candidates' pictures, tables of candidates, and the organisation's logo."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, cast

from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.decorators import action
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from elections import throttles
from elections.api import bodies
from elections.api.base import REFUSALS, ElectionRequests, Method, change
from elections.api.fields import Strict
from elections.api.serializers import ElectionSerializer
from elections.errors import Refused
from elections.files import candidate_tables, images
from elections.lifecycle import drafts, pictures
from elections.lifecycle.plans import ContestPlan, Plan
from elections.limits import MAX_CONTESTS
from elections.models import Election, Picture
from rules.prose.words import one_line


class PostedPicture(Strict):
    file = s.FileField(help_text="A JPEG, PNG, WebP or GIF.")

    def validate_file(self, file: Any) -> Picture:
        try:
            return images.reencoded(file)
        except Refused as error:
            raise s.ValidationError(str(error)) from None


class CandidatePicture(bodies.Candidate, PostedPicture):
    pass


class CandidateTable(Strict):
    """Give one of `file` and `text`."""

    contest = s.IntegerField(default=1, min_value=1, max_value=MAX_CONTESTS)
    file = s.FileField(required=False)
    text = s.CharField(required=False, trim_whitespace=False, help_text="A file's content.")

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if ("file" in given) == ("text" in given):
            raise s.ValidationError("Give one of file and text.")
        field = "file" if "file" in given else "text"
        try:
            data = given["file"].read() if field == "file" else given["text"].encode()
            return given | {"table": candidate_tables.read(data)}
        except candidate_tables.BadTable as error:
            raise s.ValidationError({field: error.problems}) from None


class ImportedCandidates(s.Serializer[Any]):
    added = s.ListField(child=s.CharField())
    updated = s.ListField(child=s.CharField(), help_text="Those of whom something has changed.")
    notes = s.ListField(child=s.CharField(), help_text="What was left out or assumed.")


def upload(
    summary: str, path: str, body: Any, answer: Any = ElectionSerializer, json: bool = False
) -> Callable[[Method], Method]:
    """A POST that can carry a file. With `json`, it may also come as JSON without one."""
    parsers = [JSONParser, MultiPartParser] if json else [MultiPartParser]
    routed = action(detail=True, methods=["post"], url_path=path, parser_classes=parsers)
    described = extend_schema(summary=summary, request=body, responses={200: answer, **REFUSALS})

    def declare(method: Method) -> Method:
        return cast(Method, described(routed(method)))

    return declare


def _revise(election: Election, number: int, change: Callable[[ContestPlan], ContestPlan]) -> None:
    def in_its_place(plan: Plan) -> Plan:
        if number > len(plan.contests):
            raise Refused(f"There is no contest {number}.", "contest")
        return plan.with_contest(number, change(plan.contests[number - 1]))

    drafts.revise(election, in_its_place)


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

    @upload("Give a draft the organisation's logo", "logo", PostedPicture)
    def logo(self, request: Request, pk: str) -> Response:
        election = self.get_object()
        images.UPLOADS.spend(self.organiser.pk)
        return self._with_logo(election, **self.given(PostedPicture))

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
