"""An election's own page, and the ways to copy or remove it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from elections import links
from elections.counts import seats
from elections.display.live import live_standings
from elections.display.overview import overview_of
from elections.display.roll import RollSummary
from elections.forms.actions import CopyForm, OrganiserForm
from elections.lifecycle import drafts, readiness, transitions
from elections.models import Election
from elections.organisers import team
from elections.roll import voters
from elections.views.organising.page import ask, organiser, own_election, posted
from rules.election import events


@own_election
def manage(request: HttpRequest, election: Election) -> HttpResponse:
    context = {
        "election": election,
        "overview": overview_of(election),
        "live": live_standings(election),
        "contests": election.contests.all(),
        "blockers": readiness.blockers(election),
        "missed_opening": election.log.filter(action=events.MissedOpening.action).exists,
        "fillable": election.state == Election.State.CLOSED and seats.fillable(election),
        "roll": RollSummary(election, organiser(request)),
        "ballot_link": links.ballot_link(request, election),
        "results_link": links.results_link(request, election),
    }
    return render(request, "organise/manage.html", context)


@own_election
def copy(request: HttpRequest, election: Election) -> HttpResponse:
    form = CopyForm(posted(request), election)

    def make() -> HttpResponse:
        with_roll = form.cleaned_data.get("with_roll", False)
        return redirect(drafts.copy(election, organiser(request), with_roll))

    return ask(request, "copy", make, form, election=election)


@own_election
def organisers(request: HttpRequest, election: Election) -> HttpResponse:
    if leaving := request.POST.get("remove"):
        team.remove(election, leaving, organiser(request))
        return redirect("organisers", election.pk)
    form = OrganiserForm(posted(request))

    def add() -> HttpResponse:
        team.add(election, form.cleaned_data["email"], organiser(request))
        return redirect("organisers", election.pk)

    return ask(request, "organisers", add, form, election=election)


@own_election
def delete(request: HttpRequest, election: Election) -> HttpResponse:
    def remove() -> HttpResponse:
        transitions.delete(election, organiser(request))
        messages.success(request, f"“{election.title}” is deleted.")
        return redirect("dashboard")

    return ask(request, "delete", remove, election=election)


@own_election
def erase_voters(request: HttpRequest, election: Election) -> HttpResponse:
    return ask(
        request,
        "erase",
        lambda: voters.erase(election, organiser(request)),
        election=election,
    )
