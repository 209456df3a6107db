"""Making, changing and running elections. Each request calls the same function as its page."""

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiExample, extend_schema, extend_schema_view
from rest_framework import mixins, status
from rest_framework.request import Request
from rest_framework.response import Response

from elections import times
from elections.api import bodies
from elections.api.base import INVALID, MISSING, OWNER, REFUSALS, TOKEN, ElectionRequests, change
from elections.api.serializers import ElectionSerializer, Revised, planned
from elections.counts import queueing, seats
from elections.lifecycle import amendments, drafts, restoration, transitions
from elections.lifecycle.plans import Plan
from elections.models import Election
from elections.organisers import team
from elections.roll import voters

_NEW_ELECTION = {
    "title": "Summer outing",
    "access": "open",
    "contests": [{"title": "Where to?", "candidates": ["Coast", "Hills", "River"]}],
}


@extend_schema_view(
    list=extend_schema(summary="List your elections", responses={200: ElectionSerializer, **TOKEN}),
    retrieve=extend_schema(
        summary="Read an election's state and turnout",
        responses={200: ElectionSerializer, **TOKEN, **MISSING},
    ),
)
class Elections(mixins.ListModelMixin, mixins.RetrieveModelMixin, ElectionRequests):
    def get_queryset(self) -> QuerySet[Election]:
        own = Election.objects.run_by(self.organiser).with_turnout().with_rolls()
        return own.prefetch_related("contests__candidates", "co_organisers", "owner")

    @extend_schema(
        summary="Create a draft",
        responses={201: ElectionSerializer, **INVALID, **TOKEN},
        examples=[OpenApiExample("One contest", _NEW_ELECTION, request_only=True)],
    )
    def create(self, request: Request) -> Response:
        plan = planned(self.given(ElectionSerializer), Plan("", []))
        return self.described(drafts.create(self.organiser, plan), status.HTTP_201_CREATED)

    @extend_schema(summary="Change a draft", responses={200: Revised, **REFUSALS})
    def partial_update(self, request: Request, pk: str) -> Response:
        # Read as `Revised`, so that an answer can be sent back as it is.
        election, changes = self.get_object(), self.given(Revised, partial=True)
        notes = drafts.revise(election, lambda plan: planned(changes, plan))
        return Response(self.described(election).data | {"notes": notes})

    @extend_schema(summary="Delete an election", responses={204: None, **REFUSALS, **OWNER})
    def destroy(self, request: Request, pk: str) -> Response:
        transitions.delete(self.get_object(), self.organiser)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @change("Copy it as a new draft", "copy", bodies.Copy)
    def copy(self, request: Request, pk: str) -> Response:
        election = self.get_object()
        return self.described(drafts.copy(election, self.organiser, **self.given(bodies.Copy)))

    @extend_schema(responses={200: ElectionSerializer, **REFUSALS, **OWNER})
    @change("Add a co-organiser", "add-organiser", bodies.Account)
    def add_organiser(self, request: Request, pk: str) -> Response:
        election = self.get_object()
        team.add(election, self.given(bodies.Account)["email"], self.organiser)
        return self.described(election)

    @extend_schema(responses={200: ElectionSerializer, **REFUSALS, **OWNER})
    @change("Remove a co-organiser", "remove-organiser", bodies.Account)
    def remove_organiser(self, request: Request, pk: str) -> Response:
        election = self.get_object()
        team.remove(election, self.given(bodies.Account)["email"], self.organiser)
        return self.described(election)

    @change("Open voting", "open")
    def open(self, request: Request, pk: str) -> Response:
        return self.described(transitions.open_voting(self.get_object(), self.organiser))

    @change("Resume voting after a restore", "resume", bodies.Restored)
    def resume(self, request: Request, pk: str) -> Response:
        election, given = self.get_object(), self.given(bodies.Restored)
        return self.described(restoration.resume(election, self.organiser, **given))

    @change("Extend the deadline", "extend", bodies.Deadline)
    def extend(self, request: Request, pk: str) -> Response:
        election = self.get_object()
        zone = election.time_zone
        deadline = times.instant(self.given(bodies.Deadline)["closes_at"], zone, "closes_at")
        return self.described(amendments.extend(election, deadline, self.organiser, zone))

    @change("Withdraw a candidate", "withdraw", bodies.Candidate)
    def withdraw(self, request: Request, pk: str) -> Response:
        election, who = self.get_object(), self.given(bodies.Candidate)
        amendments.withdraw(election, who["contest"], who["candidate"], self.organiser)
        return self.described(election)

    @change("Close voting and start the count", "close", bodies.Restored)
    def close(self, request: Request, pk: str) -> Response:
        election = self.get_object()
        given = self.given(bodies.Restored) if election.paused else {}
        return self.described(transitions.close_voting(election, self.organiser, **given))

    @change("Cancel the counts that are running", "cancel-count")
    def cancel_count(self, request: Request, pk: str) -> Response:
        election = self.get_object()
        for count in queueing.binding(election):
            queueing.cancel(count, self.organiser)
        return self.described(election)

    @change("Continue the counts that stopped short", "continue-count", bodies.Continue)
    def continue_count(self, request: Request, pk: str) -> Response:
        election, limit = self.get_object(), self.given(bodies.Continue)["time_limit"]
        for count in queueing.binding(election):
            queueing.resume(count, limit, self.organiser)
        return self.described(election)

    @change("Release held results", "release")
    def release(self, request: Request, pk: str) -> Response:
        return self.described(seats.release(self.get_object(), self.organiser))

    @change("Refill the seat of a winner who declines", "decline", bodies.Candidate)
    def decline(self, request: Request, pk: str) -> Response:
        election, who = self.get_object(), self.given(bodies.Candidate)
        seats.decline(election, who["contest"], who["candidate"], self.organiser)
        return self.described(election)

    @change("Disqualify a winner, and refill the seat", "disqualify", bodies.Disqualification)
    def disqualify(self, request: Request, pk: str) -> Response:
        election, who = self.get_object(), self.given(bodies.Disqualification)
        seats.disqualify(election, who["contest"], who["candidate"], who["reason"], self.organiser)
        return self.described(election)

    @change("Recount for an empty seat that someone is free to take", "refill")
    def refill(self, request: Request, pk: str) -> Response:
        return self.described(seats.refill(self.get_object(), self.organiser))

    @change("Delete the voters' names and addresses", "erase-voters")
    def erase_voters(self, request: Request, pk: str) -> Response:
        election = self.get_object()
        voters.erase(election, self.organiser)
        return self.described(election)
