"""Counting ballots that were cast elsewhere: the files, a preview, and then the election."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from elections import throttles
from elections.db import pending
from elections.display.preview import preview as arranged
from elections.errors import Refused
from elections.files import previews, uploads
from elections.forms.upload import MeaningForm, PreviewForm, UploadForm
from elections.lifecycle.plans import ContestPlan
from elections.views.organising.page import ask, organiser, posted
from rules import InputError
from rules.counts.warnings import Warnings


@login_required
def upload(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        throttles.UPLOADS.spend(organiser(request).pk)
    form = UploadForm(posted(request), request.FILES or None)

    def read() -> HttpResponse:
        key = previews.keep(form.sources(), form.read_options(), organiser(request))
        return redirect("upload-preview", key)

    return ask(request, "upload", read, form)


@login_required
@never_cache
def preview(request: HttpRequest, key: UUID) -> HttpResponse:
    try:
        held = previews.Held(str(key), organiser(request))
        if "cancel" in request.POST:
            pending.discard(str(key))
            return redirect("upload")
        meanings = MeaningForm(request.GET or (None if held.questions else {}), held.questions)
        if meanings.is_valid():
            try:
                parts = held.parts(meanings.answers())
            except Refused as error:
                meanings.add_error(None, str(error))
            else:
                return _check(request, str(key), PreviewForm(posted(request), parts))
    except (Refused, InputError) as error:
        messages.error(request, f"{error} Choose the files again.")
        return redirect("upload")
    return render(request, "organise/upload_meaning.html", {"form": meanings})


def _check(request: HttpRequest, key: str, form: PreviewForm) -> HttpResponse:
    """Show the ballots as the form now has them, or store them if that is asked for."""
    contest, warnings = None, Warnings()
    if form.is_valid():
        contest = form.contest(form.combined.reading.profile.candidates)
    elif not (form.is_bound or form.fields["seats"].required or form.fields["unranked"].required):
        own, names = form.combined, form.combined.reading.profile.candidates
        contest = ContestPlan("", names, unranked=own.unranked(), seats=own.seats())
    try:
        warnings = uploads.inconsistency(form.combined, contest) if contest else warnings
        if contest and "confirm" in request.POST:
            reading, source = form.combined.reading, form.combined.source
            by = organiser(request)
            election = uploads.create(by, reading, source, contest, "", warnings, key)
            return redirect("results", election.pk)
    except Refused as error:
        form.add_error(error.field if error.field in form.fields else None, str(error))
    context = {"form": form, "read": arranged(form.combined), "warnings": warnings}
    return render(request, "organise/upload_preview.html", context)
