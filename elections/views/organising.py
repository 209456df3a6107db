"""The organiser's pages. An election that is someone else's does not exist here."""

from collections.abc import Callable
from typing import cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from elections import casting, counts, drafting, lifecycle, links, uploads, visibility
from elections.display.results import ContestResults
from elections.errors import Conflict
from elections.example import example_for
from elections.forms.ballot import BallotForm
from elections.forms.election import ContinueForm, ElectionForm, UploadForm
from elections.models import Count, Election, Organiser


def _organiser(request: HttpRequest) -> Organiser:
    return cast(Organiser, request.user)


def _own(request: HttpRequest, election_id: str) -> Election:
    return get_object_or_404(_organiser(request).elections, pk=election_id)


@login_required
@never_cache
def dashboard(request: HttpRequest) -> HttpResponse:
    elections = _organiser(request).elections.with_turnout()
    return render(request, "organise/dashboard.html", {"elections": elections})


@login_required
def create(request: HttpRequest) -> HttpResponse:
    form = ElectionForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        return redirect(drafting.create(_organiser(request), form.plan()))
    return render(request, "organise/edit.html", {"form": form})


@login_required
def edit(request: HttpRequest, election_id: str) -> HttpResponse:
    election = _own(request, election_id)
    if election.contests.count() > 1:
        messages.error(request, "This page cannot edit an election of several contests.")
        return redirect(election)
    if request.method != "POST" and election.state != Election.State.DRAFT:
        return redirect(election)
    data = request.POST if request.method == "POST" else None
    form = ElectionForm(data, initial=ElectionForm.initial_for(election))
    if form.is_valid():
        try:
            return redirect(drafting.revise(election, form.plan()))
        except Conflict as error:
            form.add_error(None, str(error))
    return render(request, "organise/edit.html", {"form": form, "election": election})


@login_required
def upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        reading, source = form.cleaned_data["file"]
        election = uploads.create(_organiser(request), reading, source, form.contest([]))
        return redirect("results", election.pk)
    return render(request, "organise/upload.html", {"form": form})


@login_required
@require_POST
def example(request: HttpRequest) -> HttpResponse:
    return redirect("results", example_for(_organiser(request)).pk)


@login_required
@never_cache
def manage(request: HttpRequest, election_id: str) -> HttpResponse:
    election = _own(request, election_id)
    context = {
        "election": election,
        "contests": election.contests.prefetch_related("candidates"),
        "ballot_link": links.ballot_link(request, election),
        "results_link": links.results_link(request, election),
    }
    return render(request, "organise/manage.html", context)


@login_required
def preview(request: HttpRequest, election_id: str) -> HttpResponse:
    election = _own(request, election_id)
    form = BallotForm(election, casting.new_secret())
    return render(
        request, "vote/ballot.html", {"election": election, "form": form, "preview": True}
    )


@login_required
@never_cache
def projector(request: HttpRequest, election_id: str) -> HttpResponse:
    election = _own(request, election_id)
    try:
        shown = [ContestResults(*pair) for pair in visibility.visible_counts(election)]
    except visibility.Hidden:
        shown = []
    context = {
        "election": election,
        "link": links.ballot_link(request, election),
        "contests": shown,
        "changing": election.state != Election.State.CLOSED or any(c.waiting for c in shown),
    }
    return render(request, "organise/projector.html", context)


@login_required
@require_POST
def open_voting(request: HttpRequest, election_id: str) -> HttpResponse:
    election = _own(request, election_id)
    _attempt(request, lifecycle.open_voting, election)
    return redirect(election)


@login_required
def close_voting(request: HttpRequest, election_id: str) -> HttpResponse:
    election = _own(request, election_id)
    if request.method != "POST":
        return render(request, "organise/close.html", {"election": election})
    closed = _attempt(request, lifecycle.close_voting, election)
    return redirect("results", election.pk) if closed else redirect(election)


@login_required
def delete(request: HttpRequest, election_id: str) -> HttpResponse:
    election = _own(request, election_id)
    if request.method != "POST":
        return render(request, "organise/delete.html", {"election": election})
    if not _attempt(request, lifecycle.delete, election):
        return redirect(election)
    messages.success(request, f"“{election.title}” is deleted.")
    return redirect("dashboard")


@login_required
@require_POST
def cancel_count(request: HttpRequest, election_id: str, count_id: int) -> HttpResponse:
    count = get_object_or_404(Count, pk=count_id, contest__election=_own(request, election_id))
    counts.cancel(count)
    return redirect(count)


@login_required
@require_POST
def continue_count(request: HttpRequest, election_id: str, count_id: int) -> HttpResponse:
    count = get_object_or_404(Count, pk=count_id, contest__election=_own(request, election_id))
    form = ContinueForm(request.POST)
    if form.is_valid():
        counts.resume(count, form.cleaned_data["time_limit"] or count.time_limit)
    return redirect(count)


def _attempt(
    request: HttpRequest, change: Callable[[Election], object], election: Election
) -> bool:
    try:
        change(election)
    except Conflict as error:
        messages.error(request, str(error))
        return False
    return True
