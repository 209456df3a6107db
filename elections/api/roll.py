"""The roll, its codes and its mail."""

from django.conf import settings
from django.db import transaction
from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import status
from rest_framework.decorators import action
from rest_framework.exceptions import ValidationError
from rest_framework.generics import get_object_or_404
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from elections import throttles
from elections.api import bodies, shapes
from elections.api.base import REFUSALS, ElectionRequests, change, checked
from elections.display.roll import RollSummary
from elections.files import rolls
from elections.mail import outbox, reminders
from elections.models import Election, Voter
from elections.roll import entries, voters
from rules.prose.words import listed

_ONE = "voters/(?P<voter_id>[0-9]{1,18})"
_VOTER_ID = OpenApiParameter("voter_id", int, OpenApiParameter.PATH)
_PAGE = 1_000


def _with_code(voter: Voter, code: str | None) -> dict[str, object]:
    known = {"id": voter.pk, "name": voter.name, "email": voter.email}
    return known | ({"code": code} if code else {})


def _problems(sifted: entries.Sifted) -> list[str]:
    return [f"Row {entry.row}, “{entry}”: {why}" for entry, why in sifted.problems]


class Roll(ElectionRequests):
    @extend_schema(
        summary=f"List the voters, {_PAGE:,} at a time",
        parameters=[bodies.RollQuery],
        responses={200: shapes.RollPage, **REFUSALS},
    )
    @action(detail=True)
    def voters(self, request: Request, pk: str) -> Response:
        election = self.get_object()
        asked = checked(bodies.RollQuery(data=request.query_params.dict()))
        found = voters.matching(election, asked.get("show", "")).filter(pk__gt=asked["after"])
        page = list(found.prefetch_related("mail")[:_PAGE])
        after = page[-1].pk if len(page) == _PAGE else None
        return Response(shapes.RollPage({"voters": page, "after": after}).data)

    @extend_schema(
        summary="Download the roll as a spreadsheet",
        description="Each voter's name and address, and whether they have voted. It has no codes.",
        responses={(200, "text/csv"): OpenApiTypes.BINARY, **REFUSALS},
    )
    @action(detail=True, url_path="voters/export")
    def export(self, request: Request, pk: str) -> StreamingHttpResponse:
        return rolls.response(self.get_object())

    @extend_schema(
        summary="Add voters",
        description="All are added, or none. Those who will not be mailed a code get one here.",
        request=bodies.NewVoters,
        responses={201: shapes.Codes, **REFUSALS},
    )
    @voters.mapping.post
    def add_voters(self, request: Request, pk: str) -> Response:
        election, given = self.get_object(), self.given(bodies.NewVoters)["voters"]
        new = [entries.Entry(**voter, row=row) for row, voter in enumerate(given, 1)]
        sifted = entries.sift(new, voters.listed(election))
        if sifted.problems:
            raise ValidationError({"voters": _problems(sifted)})
        with transaction.atomic():
            added = list(voters.add(election, sifted.sound, self.organiser))
            unmailed = [voter for voter in added if not (settings.SENDS_MAIL and voter.email)]
            codes = dict(voters.show_codes(election, unmailed, self.organiser))
        answer = [_with_code(voter, codes.get(voter)) for voter in added]
        return Response({"voters": answer}, status.HTTP_201_CREATED)

    @extend_schema(
        summary="Read a list of voters, and store nothing",
        description="A list that can be read in several ways gets 400, under the option to give.",
        request=bodies.PostedList,
        responses={200: shapes.ListPreview, **REFUSALS},
    )
    @action(
        detail=True,
        methods=["post"],
        url_path="voters/preview",
        parser_classes=(JSONParser, MultiPartParser),
    )
    def preview_voters(self, request: Request, pk: str) -> Response:
        election = self.get_object()
        throttles.UPLOADS.spend(self.organiser.pk)
        given = self.given(bodies.PostedList)
        sifted = entries.sift(given["entries"], voters.listed(election))
        found = [{"name": entry.name, "email": entry.email} for entry in sifted.sound]
        notes, unmailed = given["notes"], [entry.name for entry in sifted.by_name_alone()]
        if 0 < len(unmailed) < len(found):
            notes.append(f"With no address, and so needing a code from you: {listed(unmailed)}.")
        return Response({"voters": found, "problems": _problems(sifted), "notes": notes})

    @extend_schema(
        summary="Remove a voter who has not voted",
        parameters=[_VOTER_ID],
        responses={204: None, **REFUSALS},
    )
    @action(detail=True, methods=["delete"], url_path=_ONE)
    def remove_voter(self, request: Request, pk: str, voter_id: str) -> Response:
        election, voter = self._voter(voter_id)
        voters.remove(election, voter.pk, self.organiser)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(parameters=[_VOTER_ID])
    @change("Replace a lost code", f"{_ONE}/replace-code", bodies.ReplaceCode, shapes.VoterCode)
    def replace_code(self, request: Request, pk: str, voter_id: str) -> Response:
        election, voter = self._voter(voter_id)
        show = self.given(bodies.ReplaceCode)["show"]
        return Response(
            _with_code(voter, voters.replace_code(election, voter.pk, self.organiser, show))
        )

    @change("Get codes for those who are not mailed one", "codes", bodies.Again, shapes.Codes)
    def codes(self, request: Request, pk: str) -> Response:
        election, again = self.get_object(), self.given(bodies.Again)["again"]
        chosen = (voters.unmailed if again else voters.without_codes)(election)
        shown = voters.show_codes(election, chosen, self.organiser)
        return Response({"voters": [_with_code(*pair) for pair in shown]})

    @extend_schema(summary="See how the mail stands", responses={200: shapes.Mailing, **REFUSALS})
    @action(detail=True)
    def mail(self, request: Request, pk: str) -> Response:
        return self._mailing(self.get_object())

    @change("Send yourself a test message", "test-mail", answer=shapes.Mailing)
    def test_mail(self, request: Request, pk: str) -> Response:
        outbox.test(election := self.get_object(), self.organiser)
        return self._mailing(election)

    @change("Try the mail that failed, or is paused, again", "retry-mail", answer=shapes.Mailing)
    def retry_mail(self, request: Request, pk: str) -> Response:
        outbox.retry(election := self.get_object(), self.organiser)
        return self._mailing(election)

    @change("Remind those who have not voted", "remind", answer=shapes.Mailing)
    def remind(self, request: Request, pk: str) -> Response:
        reminders.send_now(election := self.get_object(), self.organiser)
        return self._mailing(election)

    def _voter(self, voter_id: str) -> tuple[Election, Voter]:
        election = self.get_object()
        return election, get_object_or_404(election.voters.all(), pk=voter_id)

    def _mailing(self, election: Election) -> Response:
        return Response(shapes.Mailing(RollSummary(election, self.organiser)).data)
