"""Counting ballots that were cast elsewhere."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from elections import uploads
from elections.forms.upload import UploadForm
from elections.views.organising.page import ask, organiser, posted


@login_required
def upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)

    def store() -> HttpResponse:
        reading, source = form.cleaned_data["file"]
        election = uploads.create(organiser(request), reading, source, form.contest([]))
        return redirect("results", election.pk)

    return ask(request, "upload", store, form)
