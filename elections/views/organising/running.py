"""Running an election, from opening it to filling the last seat."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from elections import times
from elections.counts import queueing, seats
from elections.display.live import live_standings
from elections.forms.actions import (
    CandidateForm,
    ContinueForm,
    DeadlineForm,
    DisqualificationForm,
    RestoredForm,
)
from elections.lifecycle import amendments, restoration, transitions
from elections.models import Contest, Count, Election
from elections.views.organising.page import ask, organiser, own_election, posted
from rules.wording.recounts import passing_over


@own_election
@require_POST
def open_voting(request: HttpRequest, election: Election) -> HttpResponse:
    return redirect(transitions.open_voting(election, organiser(request)))


@own_election
def resume(request: HttpRequest, election: Election) -> HttpResponse:
    if not election.paused:
        return redirect(election)
    form = RestoredForm(posted(request), election, f"Everyone then {election.words.votes} again.")

    def go_on() -> None:
        restoration.resume(election, organiser(request), form.results_seen())

    return ask(request, "resume", go_on, form, election=election)


@own_election
def close_voting(request: HttpRequest, election: Election) -> HttpResponse:
    form = RestoredForm(posted(request), election, "It then closes empty, and nobody is elected.")

    def close() -> HttpResponse:
        transitions.close_voting(election, organiser(request), form.results_seen())
        return redirect("results", election.pk)

    return ask(request, "close", close, form, election=election, live=live_standings(election))


@own_election
def extend(request: HttpRequest, election: Election) -> HttpResponse:
    form = DeadlineForm(posted(request), initial={"time_zone": election.time_zone})

    def move() -> HttpResponse:
        zone = form.cleaned_data["time_zone"] or "UTC"
        deadline = times.instant(form.cleaned_data["closes_at"], zone, "closes_at")
        return redirect(amendments.extend(election, deadline, organiser(request), zone))

    return ask(request, "extend", move, form, election=election)


@own_election
def withdraw(request: HttpRequest, election: Election) -> HttpResponse:
    if election.is_judged:
        return redirect("withdraw-entry", election.pk)
    contests = election.contests_in_brief()
    names = [(contest, candidate.name) for contest in contests for candidate in contest.nominees]
    question = "Which option?" if election.is_poll else "Who withdraws?"
    form = CandidateForm(posted(request), question, names)

    def take_off() -> None:
        amendments.withdraw(election, *form.chosen(), organiser(request))

    return ask(request, "withdraw", take_off, form, election=election)


@own_election
def release(request: HttpRequest, election: Election) -> HttpResponse:
    return ask(
        request,
        "release",
        lambda: redirect(seats.release(election, organiser(request))),
        election=election,
    )


@own_election
def decline(request: HttpRequest, election: Election) -> HttpResponse:
    names, passing = _holders(election)
    form = CandidateForm(
        posted(request), "Which declines?" if election.is_judged else "Who declines?", names
    )

    def recount() -> HttpResponse:
        seats.decline(election, *form.chosen(), organiser(request))
        return redirect("results", election.pk)

    return ask(request, "decline", recount, form, election=election, passing=passing)


@own_election
def disqualify(request: HttpRequest, election: Election) -> HttpResponse:
    names, passing = _holders(election)
    form = DisqualificationForm(posted(request), "Who is disqualified?", names)

    def recount() -> HttpResponse:
        seats.disqualify(election, *form.chosen(), form.cleaned_data["reason"], organiser(request))
        return redirect("results", election.pk)

    return ask(request, "disqualify", recount, form, election=election, passing=passing)


def _holders(election: Election) -> tuple[list[tuple[Contest, str]], list[tuple[Contest, str]]]:
    """Everyone who holds a seat, and whom a recount of each of their contests would pass over."""
    book, contests = seats.ledger(election), election.contests.all()
    names = [(c, name) for c in contests for name in book.holders.get(c.number, [])]
    held = [contest for contest in contests if book.holders.get(contest.number)]
    return names, [(contest, passing_over(book.barred(contest.number))) for contest in held]


@own_election
@require_POST
def refill(request: HttpRequest, election: Election) -> HttpResponse:
    return redirect("results", seats.refill(election, organiser(request)).pk)


@own_election
@require_POST
def cancel_count(request: HttpRequest, election: Election, count_id: int) -> HttpResponse:
    count = get_object_or_404(Count, pk=count_id, contest__election=election)
    queueing.cancel(count, organiser(request))
    return redirect(count)


@own_election
@require_POST
def continue_count(request: HttpRequest, election: Election, count_id: int) -> HttpResponse:
    count = get_object_or_404(Count, pk=count_id, contest__election=election)
    form = ContinueForm(request.POST)
    if form.is_valid():
        queueing.resume(
            count, form.cleaned_data["time_limit"] or count.time_limit, organiser(request)
        )
    return redirect(count)
