"""Starting something new: choosing its kind, and answering that kind's questions."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from elections.files.example import example_for
from elections.forms.election import NewElectionForm
from elections.forms.judged import NewJudgedForm
from elections.forms.kinds import KINDS, MOTION, POLL, Kind, kind_with
from elections.forms.motion import NewMotionForm
from elections.lifecycle import drafts, readiness, transitions
from elections.lifecycle.advice import advice
from elections.roll import voters
from elections.views.organising.page import ask, organiser, posted


@login_required
def create(request: HttpRequest) -> HttpResponse:
    kind = KINDS.get(request.GET.get("kind", ""))
    if kind is None and request.method != "POST":
        return render(request, "organise/start.html", {"kinds": KINDS.values()})
    kind = kind or kind_with(request.POST.get("access") or POLL.access)
    form = _form(posted(request), kind)

    @transaction.atomic
    def make() -> HttpResponse:
        election = drafts.create(organiser(request), form.plan())
        contest = election.contests.get()
        if judges := form.cleaned_data.get("judges"):
            voters.add(election, judges, organiser(request))
        if contest.settings.is_judged and not contest.names:
            return redirect("import-candidates", election.pk, contest.pk)
        if "start" in request.POST and not election.opens_at:
            if any(advice(contest)):
                messages.info(request, "Voting has not opened yet. Read the warning first.")
            elif not (contest.takes_suggestions or readiness.blockers(election)):
                transitions.open_voting(election, organiser(request))
        return redirect(election)

    return ask(request, "create", make, form)


def _form(data: QueryDict | None, kind: Kind) -> NewMotionForm | NewElectionForm | NewJudgedForm:
    if kind is MOTION:
        return NewMotionForm(data)
    return NewJudgedForm(data, kind) if kind.is_judged else NewElectionForm(data, kind)


@login_required
@require_POST
def example(request: HttpRequest) -> HttpResponse:
    return redirect("results", example_for(organiser(request)).pk)
