"""One entry's page, adding and withdrawing entries, and the minimum of looks."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from elections.display.live import Live, unit_of
from elections.files import images
from elections.forms.chairing import MinimumForm, NewEntryForm, WhichEntryForm
from elections.judging import chair
from elections.lifecycle import amendments
from elections.models import Election
from elections.views.chairing.page import own_judged
from elections.views.organising.page import ask, organiser, posted
from rules.prose.words import counted


@own_judged
def entry(request: HttpRequest, election: Election) -> HttpResponse:
    """By name, like a draft's page for one candidate."""
    if not (name := request.GET.get("name", "").replace("\0", "")):
        return redirect("chair-standings", election.pk)
    candidate = get_object_or_404(election.contests.get().candidates, name=name)
    live = Live(election)
    context = {
        "election": election,
        "candidate": candidate,
        "live": live,
        "row": live.row(name),
        "in_conflict": [judge for judge in live.read.judges if name in judge.conflicts],
        "barred": [judge for judge in live.read.judges if name in judge.barred],
    }
    return render(request, "chair/entry.html", context)


@own_judged
def add(request: HttpRequest, election: Election) -> HttpResponse:
    if election.state == Election.State.DRAFT:
        return redirect("edit-contest", election.pk, election.contests.get().pk)
    if request.FILES:
        images.UPLOADS.spend(organiser(request).pk)
    form = NewEntryForm(posted(request), request.FILES)

    @transaction.atomic
    def save() -> HttpResponse:
        typed = {part: form.cleaned_data[part] for part in ("name", "description", "link")}
        typed |= form.picture_change("picture_id")
        added = chair.add_entry(election, by=organiser(request), **typed)
        messages.success(request, f"Added “{added}”.")
        return redirect(request.path if "another" in request.POST else election)

    return ask(request, "chair/add_entry", save, form, election=election)


@own_judged
def withdraw(request: HttpRequest, election: Election) -> HttpResponse:
    form = WhichEntryForm(posted(request), election, request.GET.dict())

    def take_off() -> None:
        amendments.withdraw(election, 1, form.cleaned_data["entry"], organiser(request))
        messages.success(request, f"“{form.cleaned_data['entry']}” is withdrawn.")

    return ask(request, "chair/withdraw", take_off, form, election=election)


@own_judged
def minimum(request: HttpRequest, election: Election) -> HttpResponse:
    form = MinimumForm(posted(request), initial={"looks": election.contests.get().least_looks})

    def save() -> None:
        chair.set_minimum(election, looks := form.cleaned_data["looks"], organiser(request))
        least = counted(looks, unit_of(election))
        messages.success(request, f"Each {election.noun} gets at least {least}.")

    return ask(request, "chair/minimum", save, form, election=election)
