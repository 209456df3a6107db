"""The live standings in full: for organisers, and for a pairwise poll's public."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from elections import visibility
from elections.db import search
from elections.display.live import Live
from elections.files import live_standings
from elections.models import Election
from elections.serving import sharing
from elections.views.chairing.page import own_judged

_PAGE = 50
_IN_PUBLIC = 100


@own_judged
def standings(request: HttpRequest, election: Election) -> HttpResponse:
    live, words = Live(election), request.GET.get("find", "")
    filters = {"": ("All", live.rows), "need": (f"Need another {live.unit}", live.in_need)}
    shown = request.GET["show"] if request.GET.get("show") in filters else ""
    rows = {row.entry.name: row for row in filters[shown][1]}
    found = [rows[name] for name in search.names(rows, words)]
    context = {
        "election": election,
        "live": live,
        "page": Paginator(found, _PAGE).get_page(request.GET.get("page")),
        "filters": filters,
        "shown": shown,
        "words": words,
    }
    return render(request, "chair/standings.html", context)


@own_judged
def export(request: HttpRequest, election: Election) -> StreamingHttpResponse:
    return live_standings.response(election, ((r.place, r.entry) for r in Live(election).rows))


@require_safe
def public(request: HttpRequest, election_id: str) -> HttpResponseBase:
    """It is the same for everyone, organisers too, so one copy serves them all."""
    return sharing.shared(
        request, election_id, lambda _: None, lambda: _public(request, election_id)
    )


@never_cache
def _public(request: HttpRequest, election_id: str) -> HttpResponse:
    election = get_object_or_404(Election, pk=election_id)
    is_live = election.is_pairs and election.state == Election.State.OPEN
    if not (is_live and visibility.allows(election, visibility.Reader())):
        return redirect("results", election.pk)
    live = Live(election)
    context = {"election": election, "live": live, "rows": live.rows[:_IN_PUBLIC]}
    return render(request, "chair/public.html", context)
