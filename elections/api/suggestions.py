"""Options that come from the voters."""

from typing import Any

from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework import serializers as s
from rest_framework import status
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from elections import throttles
from elections.api.base import (
    INVALID,
    MISSING,
    NOT_NOW,
    REFUSALS,
    ElectionRequests,
    VotersRequests,
    change,
    checked,
)
from elections.api.bodies import InContest
from elections.api.fields import Strict
from elections.db.contests import numbered
from elections.errors import Conflict, Refused
from elections.lifecycle import additions, shortlisting, suggestions, typed_names
from elections.limits import MAX_CONTESTS, MAX_NAME_LENGTH, MAX_STATEMENT_LENGTH
from elections.models import Contest, Election, Suggestion
from elections.serving import once

_ONE = "suggestions/(?P<suggestion_id>[0-9]{1,18})"
_ID = OpenApiParameter("suggestion_id", int, OpenApiParameter.PATH)
_RESEND = OpenApiParameter(
    once.HEADER,
    location=OpenApiParameter.HEADER,
    description="A random text. The same request with the same one counts only once.",
)


class NewOption(InContest):
    name = s.CharField(max_length=typed_names.MAX_LENGTH)


class NewSuggestion(NewOption):
    contest = s.IntegerField(
        required=False,
        min_value=1,
        max_value=MAX_CONTESTS,
        help_text="Its number, from 1. It is needed only if several take suggestions.",
    )
    words = s.CharField(max_length=suggestions.MAX_WORDS_LENGTH, required=False, allow_blank=True)
    proposer = s.CharField(
        max_length=typed_names.MAX_LENGTH,
        required=False,
        allow_blank=True,
        help_text="Only organisers see it.",
    )


class Collect(InContest):
    takes_suggestions = s.BooleanField()


class Accept(Strict):
    name = s.CharField(max_length=MAX_NAME_LENGTH, required=False, help_text="To correct it.")
    statement = s.CharField(
        max_length=MAX_STATEMENT_LENGTH,
        required=False,
        allow_blank=True,
        help_text="By default, the first words that came with it.",
    )


class Merge(Strict):
    candidate = s.CharField(max_length=MAX_NAME_LENGTH, help_text="Who stands already.")


class TakenName(s.Serializer[Any]):
    name = s.CharField()


class Proposal(s.Serializer[Any]):
    words = s.CharField()
    proposer = s.CharField()


class Suggested(s.Serializer[Any]):
    id = s.IntegerField()
    contest = s.IntegerField(source="contest.number")
    name = s.CharField()
    state = s.CharField(help_text=f"One of {', '.join(Suggestion.State.values)}.")
    candidate = s.CharField(allow_null=True, help_text="Its name on the ballot.")
    count = s.IntegerField(source="proposals.count", help_text="How often it was suggested.")
    proposals = Proposal(many=True)


class SuggestionList(s.Serializer[Any]):
    suggestions = Suggested(many=True)


class Suggesting(VotersRequests):
    @extend_schema(
        summary="Suggest an option, or nominate a candidate",
        request=NewSuggestion,
        parameters=[_RESEND],
        responses={
            202: OpenApiResponse(TakenName, "It is with the organisers."),
            **INVALID,
            **MISSING,
            **NOT_NOW,
        },
    )
    @action(detail=True, methods=["post"])
    def suggest(self, request: Request, pk: str) -> Response:
        election, given = self.any_election(), self.given_briefly(NewSuggestion)
        contest = _meant(election, given.pop("contest", None))
        typed = suggestions.Typed(**given, key=request.headers.get(once.HEADER, ""))
        name = suggestions.suggest(election, contest.pk, typed, throttles.address(request))
        return Response({"name": name}, status.HTTP_202_ACCEPTED)

    @extend_schema(
        summary="Add an option to an open poll",
        request=NewOption,
        responses={
            200: OpenApiResponse(TakenName, "It is on the ballot, under this name."),
            **INVALID,
            **MISSING,
            **NOT_NOW,
        },
    )
    @action(detail=True, methods=["post"], url_path="add-option")
    def add_option(self, request: Request, pk: str) -> Response:
        election, given = self.any_election(), self.given_briefly(NewOption)
        address = throttles.address(request)
        name = additions.add_option(election, given["contest"], given["name"], address)
        return Response({"name": name})


def _meant(election: Election, number: int | None) -> Contest:
    """A stranger learns nothing of the contests that take no suggestions."""
    contests = suggestions.collecting(election)
    if not contests:
        raise Conflict(suggestions.ended(election))
    match [each for each in contests if number in (None, each.number)]:
        case [contest]:
            return contest
    choices = ", ".join(f"{each.number} (“{each.title}”)" for each in contests)
    raise Refused(f"Give the number of a contest that takes suggestions: {choices}.", "contest")


class Shortlisting(ElectionRequests):
    @extend_schema(
        summary="List a contest's suggestions",
        parameters=[InContest],
        responses={200: SuggestionList, **REFUSALS},
    )
    @action(detail=True)
    def suggestions(self, request: Request, pk: str) -> Response:
        election, asked = self.get_object(), checked(InContest(data=request.query_params.dict()))
        contest = numbered(election, asked["contest"])
        return Response(SuggestionList({"suggestions": contest.suggestions.all().in_full()}).data)

    @change("Start or stop collecting suggestions", "collect", Collect)
    def collect(self, request: Request, pk: str) -> Response:
        election, given = self.get_object(), self.given(Collect)
        contest = numbered(election, given["contest"])
        suggestions.collect(election, contest.pk, given["takes_suggestions"])
        return self.described(election)

    @extend_schema(parameters=[_ID])
    @change("Put a suggestion on the ballot", f"{_ONE}/accept", Accept, Suggested)
    def accept_suggestion(self, request: Request, pk: str, suggestion_id: str) -> Response:
        return _answer(shortlisting.accept(*self._one(suggestion_id), **self.given(Accept)))

    @extend_schema(parameters=[_ID])
    @change("Merge a suggestion into a candidate", f"{_ONE}/merge", Merge, Suggested)
    def merge_suggestion(self, request: Request, pk: str, suggestion_id: str) -> Response:
        one = self._one(suggestion_id)
        return _answer(shortlisting.merge(*one, self.given(Merge)["candidate"]))

    @extend_schema(parameters=[_ID])
    @change("Decline a suggestion", f"{_ONE}/decline", answer=Suggested)
    def decline_suggestion(self, request: Request, pk: str, suggestion_id: str) -> Response:
        return _answer(shortlisting.decline(*self._one(suggestion_id)))

    @extend_schema(parameters=[_ID])
    @change("Undo a decline or a merge", f"{_ONE}/undo", answer=Suggested)
    def undo_suggestion(self, request: Request, pk: str, suggestion_id: str) -> Response:
        return _answer(shortlisting.undo(*self._one(suggestion_id)))

    @change("Delete a contest's declined suggestions", "delete-declined", InContest)
    def delete_declined(self, request: Request, pk: str) -> Response:
        election = self.get_object()
        contest = numbered(election, self.given(InContest)["contest"])
        shortlisting.delete_declined(election, contest.pk)
        return self.described(election)

    @change("Delete the names of those who made suggestions", "erase-proposers")
    def erase_proposers(self, request: Request, pk: str) -> Response:
        suggestions.erase_proposers(election := self.get_object())
        return self.described(election)

    @change("Stop voters from adding options", "stop-additions", InContest)
    def stop_additions(self, request: Request, pk: str) -> Response:
        election = self.get_object()
        additions.stop(election, self.given(InContest)["contest"], self.organiser)
        return self.described(election)

    def _one(self, suggestion_id: str) -> tuple[Election, int]:
        election = self.get_object()
        own = Suggestion.objects.filter(contest__election=election)
        return election, get_object_or_404(own, pk=suggestion_id).pk


def _answer(suggestion: Suggestion) -> Response:
    return Response(Suggested(suggestion).data)
