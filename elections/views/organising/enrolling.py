"""Adding voters: a list, its preview, and then the roll."""

from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from elections import throttles
from elections.db import pending
from elections.errors import Refused
from elections.files import previews
from elections.files.previews import HeldFiles
from elections.forms.reading import Attempt
from elections.forms.roll import VotersForm
from elections.models import Election
from elections.roll import columns, entries, voters
from elections.roll.lists import ListOptions, VoterList
from elections.views import previewing
from elections.views.organising.page import ask, organiser, own_election, posted
from rules import InputError
from rules.prose.words import counted


@own_election
def add(request: HttpRequest, election: Election) -> HttpResponse:
    if request.method == "POST":
        throttles.UPLOADS.spend(organiser(request).pk)
    form = VotersForm(posted(request), request.FILES or None, election.words)

    def keep() -> HttpResponse:
        ticket = previews.keep([form.source()], ListOptions(), organiser(request), election)
        return previewing.begin(request, ticket)

    return ask(request, "add_voters", keep, form, election=election)


@own_election
def preview(request: HttpRequest, election: Election, key: UUID) -> HttpResponse:
    held = previewing.opened(request, key, election)
    if "cancel" in request.POST:
        pending.discard(held.key)
        return redirect("add-voters", election.pk)
    return previewing.take_changes(request, held, ListOptions) or _check(request, election, held)


def _check(request: HttpRequest, election: Election, held: HeldFiles) -> HttpResponse:
    """Show the voters as they are now read, or add them if that is asked for."""
    ((name, data),) = held.files()
    file, sifted, problem = VoterList(data, ListOptions(**held.choices.options[0])), None, None
    try:
        sifted = entries.sift(file.read(), voters.listed(election))
    except (InputError, Refused) as error:
        problem = error if isinstance(error, InputError) else InputError(str(error))
    if sifted and sifted.sound and "confirm" in request.POST:
        with transaction.atomic():
            added = voters.add(election, sifted.sound, organiser(request)).count()
            pending.use_up(held.key)
        messages.success(request, f"Added {counted(added, election.voter_noun)}.")
        return redirect("roll", election.pk)
    attempt = Attempt(
        name, file.options, file.encoding, file.sheet, file.mapping, problem, file.remarks
    )
    again = VotersForm(None, None, election.words, held.pasted())
    context = {"election": election, "sifted": sifted, "remarks": file.remarks, "again": again}
    shared = previewing.context(held, [attempt], columns.ROLES)
    return render(request, "organise/voters_preview.html", context | shared)
