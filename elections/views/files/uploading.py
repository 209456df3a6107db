"""Counting ballots that were cast elsewhere: the files, a preview, and then the election."""

from itertools import chain
from typing import Any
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
from elections.files.previews import HeldFiles
from elections.forms.reading import Attempt
from elections.forms.upload import PreviewForm, UploadForm, UsRulesForm
from elections.serving import once
from elections.views import previewing
from elections.views.organising.page import ask, organiser, posted
from rules import InputError, ReadOptions
from rules.counts.warnings import Warnings
from rules.formats.ballot_file import BallotFile
from rules.formats.combining import Part
from rules.formats.tables.layouts import ROLES


@login_required
def upload(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        throttles.UPLOADS.spend(organiser(request).pk)
    form = UploadForm(posted(request), request.FILES or None)

    def keep() -> HttpResponse:
        ticket = previews.keep(form.sources(), form.read_options(), organiser(request))
        return previewing.begin(request, ticket)

    return ask(request, "upload", keep, form)


@login_required
@never_cache
def preview(request: HttpRequest, key: UUID) -> HttpResponse:
    try:
        held = previewing.opened(request, key)
        if "cancel" in request.POST:
            pending.discard(held.key)
            return redirect("upload")
        return previewing.take_changes(request, held, ReadOptions) or _check(request, held)
    except (Refused, InputError) as error:
        messages.error(request, f"{error} Choose the files again.")
        return redirect("upload")


def _check(request: HttpRequest, held: HeldFiles) -> HttpResponse:
    """Show the ballots as they are now read, or store them if that is asked for."""
    us_rules = UsRulesForm(held.choices.edits)
    parts, attempts = _read(held, us_rules.chosen())
    if hopeless := next((attempt for attempt in attempts if attempt.is_hopeless), None):
        return _start_again(request, held, f"{hopeless.name} could not be read. {hopeless.problem}")
    form = PreviewForm(held.choices.edits, parts) if len(parts) == len(attempts) else None
    warnings = Warnings()
    if form and form.is_valid() and form.combined:
        reading, source = form.combined.reading, form.combined.source
        contest = form.contest(reading.profile.candidates)
        try:
            warnings = uploads.inconsistency(form.combined, contest)
            if "confirm" in request.POST:
                by = organiser(request)
                election = uploads.create(by, reading, source, contest, "", warnings, held.key)
                return redirect("results", election.pk)
        except Refused as error:
            form.add_error(error.field if error.field in form.fields else None, str(error))
    read = arranged(form.combined) if form and form.combined else None
    context: dict[str, object] = {
        "form": form,
        "us_rules": us_rules,
        "read": read,
        "warnings": warnings,
    }
    context |= previewing.context(held, attempts, ROLES, chain(us_rules, form or ()))
    return render(request, "organise/upload_preview.html", context)


def _read(held: HeldFiles, for_all: dict[str, Any]) -> tuple[list[Part], list[Attempt]]:
    """The files that can be read, and how it went with each."""
    parts, attempts = [], []
    for (name, data), given in zip(held.files(), held.choices.options, strict=True):
        file, reading, problem = BallotFile(data, ReadOptions(**given | for_all)), None, None
        try:
            reading = file.read()
            parts.append(Part(name, reading))
        except InputError as error:
            problem = error
        table = file.table
        attempts.append(
            Attempt(
                name,
                ReadOptions(**given),
                file.encoding,
                table.mapping.top.sheet if table else None,
                table.mapping if table else None,
                problem,
                reading.remarks if reading else (),
                table.questions if table else {},
                str(reading.mapping.get("best", "")) if reading else "",
            )
        )
    return parts, attempts


def _start_again(request: HttpRequest, held: HeldFiles, why: str) -> HttpResponse:
    """No choice can mend the file, so go back to the first form, with any text that was pasted."""
    form = UploadForm(initial={"text": held.pasted()})
    pending.discard(held.key)
    return once.acted(render(request, "organise/upload.html", {"form": form, "refusal": why}))
