"""Starting something new: choosing its kind, and answering that kind's questions."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from elections.files.example import example_for
from elections.forms.election import NewElectionForm
from elections.forms.kinds import KINDS, MOTION, POLL, kind_with
from elections.forms.motion import NewMotionForm
from elections.lifecycle import drafts, transitions
from elections.lifecycle.advice import advice
from elections.views.organising.page import ask, organiser, posted


@login_required
def create(request: HttpRequest) -> HttpResponse:
    kind = KINDS.get(request.GET.get("kind", ""))
    if kind is None and request.method != "POST":
        return render(request, "organise/start.html", {"kinds": KINDS.values()})
    kind = kind or kind_with(request.POST.get("access") or POLL.access)
    data = posted(request)
    form = NewMotionForm(data) if kind is MOTION else NewElectionForm(data, kind)

    @transaction.atomic
    def make() -> HttpResponse:
        election = drafts.create(organiser(request), form.plan())
        if "start" in request.POST and not election.opens_at:
            contest = election.contests.get()
            if any(advice(contest)):
                messages.info(request, "Voting has not opened yet. Read the warning first.")
            elif not contest.takes_suggestions:
                transitions.open_voting(election, organiser(request))
        return redirect(election)

    return ask(request, "create", make, form)


@login_required
@require_POST
def example(request: HttpRequest) -> HttpResponse:
    return redirect("results", example_for(organiser(request)).pk)
