"""Writing about a draft's candidates, and publishing that."""

from collections.abc import Callable
from dataclasses import replace
from urllib.parse import urlencode

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from elections import throttles
from elections.db import search
from elections.errors import Refused
from elections.files import images
from elections.forms.descriptions import CandidateForm, DescriptionsForm, TableForm
from elections.lifecycle import about, drafts
from elections.lifecycle.plans import ContestPlan, Plan
from elections.limits import MAX_CANDIDATES
from elections.models import Candidate, Election
from elections.views.organising.page import ask, organiser, own_election, posted
from elections.views.organising.revising import contest_in, revise_contest
from rules.prose.words import counted, listed

_PAGE = 50
"""Of a jury's entries. A ballot's candidates are all on one page."""


@own_election
def describe(request: HttpRequest, election: Election, contest_id: int) -> HttpResponse:
    contest = _contest(election, contest_id)
    spare = about.spare(election.contests.get(pk=contest_id))
    words = request.GET.get("find", "")
    found = search.names(contest.candidates, words)
    size = _PAGE if contest.is_judged else MAX_CANDIDATES
    page = Paginator(found, size).get_page(request.GET.get("page"))
    form = DescriptionsForm(posted(request), contest, spare, election.is_poll, list(page))

    def save() -> HttpResponse | None:
        _revise(request, election, contest_id, form.applied_to)
        # The ways on from the list are buttons, so that what is typed there is saved first.
        if "import" in request.POST:
            return redirect("import-candidates", election.pk, contest_id)
        if name := request.POST.get("edit"):
            return redirect(_page_of(name, election, contest_id))
        wanted = {"find": request.POST.get("find", words), "page": request.POST.get("page", "")}
        if wanted["find"] != words:
            wanted["page"] = "1"
        return redirect(f"{request.path}?{urlencode(wanted)}") if wanted["page"] else None

    context = {"page": page, "words": words, "is_long": len(contest.candidates) > size}
    return ask(request, "describe", save, form, election=election, contest=contest, **context)


@own_election
def describe_one(request: HttpRequest, election: Election, contest_id: int) -> HttpResponse:
    contest, name = _contest(election, contest_id), request.GET.get("name", "")
    if request.method != "POST" and name not in contest.candidates:
        return redirect("describe", election.pk, contest_id)
    if request.FILES:
        images.UPLOADS.spend(organiser(request).pk)
    form = CandidateForm(posted(request), request.FILES, name, contest)
    page = _page_of(name, election, contest_id)

    def save() -> HttpResponse:
        _revise(request, election, contest_id, form.applied_to)
        if "preview" in request.POST:
            return redirect(f"{page}#preview")
        messages.success(request, f"Saved “{name}”.")
        return redirect("describe", election.pk, contest_id)

    shown = Candidate(name=name, **vars(contest.about(name)))
    context = {"election": election, "contest": contest, "candidate": shown, "page": page}
    return ask(request, "describe_one", save, form, **context)


@own_election
def import_table(request: HttpRequest, election: Election, contest_id: int) -> HttpResponse:
    contest = _contest(election, contest_id)
    if request.method == "POST":
        throttles.UPLOADS.spend(organiser(request).pk)
    form = TableForm(posted(request), request.FILES or None)

    def save() -> HttpResponse:
        table, album = form.table, form.album
        _revise(request, election, contest_id, form.applied_to)
        done = [
            f"{verb} {counted(len(names), election.noun)}: {listed(names, most=4)}."
            for verb, names in (
                ("Added", table.added),
                ("Updated", table.updated),
                ("Gave a picture to", album.given),
            )
            if names
        ]
        messages.success(request, " ".join(done) or "The table has nothing new.")
        for note in (*table.notes, *album.notes):
            messages.info(request, note)
        if contest.is_judged:
            return redirect(election)
        return redirect("describe", election.pk, contest_id)

    return ask(request, "import_candidates", save, form, election=election, contest=contest)


@own_election
@require_POST
def publish(request: HttpRequest, election: Election) -> HttpResponse:
    wanted = "unpublish" not in request.POST
    drafts.revise(election, lambda plan: replace(plan, candidates_published=wanted))
    return redirect(election)


def _contest(election: Election, contest_id: int) -> ContestPlan:
    contest = contest_in(Plan.of(election), contest_id)
    if contest.is_motion:
        raise Refused("A motion has no candidates.")
    return contest


def _revise(
    request: HttpRequest,
    election: Election,
    contest_id: int,
    change: Callable[[ContestPlan], ContestPlan],
) -> None:
    revise_contest(request, election, contest_id, lambda now, _: change(now))()


def _page_of(name: str, election: Election, contest_id: int) -> str:
    """By name, since a draft's row may pass to whoever is typed on the same line."""
    return f"{reverse('describe-one', args=[election.pk, contest_id])}?{urlencode({'name': name})}"
