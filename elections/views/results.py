"""Results, for anyone who has the election's address."""

from collections.abc import Callable
from functools import wraps

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from elections import links, log, throttles, visibility
from elections.ballots import casting
from elections.counts import queueing
from elections.display.evidence import Evidence
from elections.display.results import ContestResults
from elections.errors import Conflict, Refused
from elections.forms.contest import PHI_PRESETS
from elections.models import Election
from elections.serving import sharing
from elections.views import booth
from rules import InputError
from rules.settings import parse_phi

View = Callable[..., HttpResponse]
_CONTESTS_IN_FULL = 4
"""With more, each contest's graph and models are a click away."""


def _visible(view: View) -> View:
    """Give a view the election and its contests' results, if they may be shown."""

    @never_cache
    @wraps(view)
    def guarded(request: HttpRequest, election_id: str, number: int | None = None) -> HttpResponse:
        election = get_object_or_404(Election, pk=election_id)
        reader = booth.reader(request, election)
        if election.is_judged and election.state == Election.State.OPEN:
            if election.live_results:
                return redirect("standings", election.pk)
            if reader.organiser:  # Their own page has the standings.
                return redirect(election)
        try:
            shown = ContestResults.each_in(election, reader)
        except visibility.Hidden as why:
            return hidden(request, election, why)
        if "key" in request.POST:  # It was let in a moment ago, and has come again.
            return redirect("results", election.pk)
        if number is None:
            return view(request, election, shown)
        if not 1 <= number <= len(shown):
            raise Http404
        return view(request, election, shown[number - 1])

    return guarded


def hidden(request: HttpRequest, election: Election, why: visibility.Hidden) -> HttpResponse:
    """Say why the results are not shown, or let in a voter who has just given a key."""
    context = {"election": election, "why": why}
    if why.to_voters and "key" in request.POST:
        try:
            with throttles.guessing(request):
                casting.require_voters_key(election, request.POST["key"])
        except Refused as error:
            context["refusal"] = error
        else:
            response = redirect("results", election.pk)
            booth.hold(response, election, booth.VOTER, booth.voters_pass(election))
            return response
    page = "for_voters" if why.to_voters else "hidden"
    return render(request, f"results/{page}.html", context, status=403)


def _page(
    request: HttpRequest, election: Election, shown: list[ContestResults], status: int = 200
) -> HttpResponse:
    context = {
        "election": election,
        "contests": shown,
        "link": links.results_link(request, election),
        "presets": PHI_PRESETS,
        "folds_evidence": len(shown) > _CONTESTS_IN_FULL,
        "is_organiser": booth.reader(request, election).organiser,
        "changing": election.state != Election.State.CLOSED or any(c.changing for c in shown),
    }
    return render(request, "results/results.html", context, status=status)


_results = _visible(_page)


def _asked_for(request: HttpRequest, official: ContestResults) -> ContestResults:
    """The what-if that the address names, if it names one."""
    if "phi" not in request.GET:
        return official
    counted = official.counted.what_if(request.GET["phi"])
    if counted is None:
        raise Http404
    return ContestResults(counted, official)


def with_evidence(view: Callable[[HttpRequest, ContestResults, Evidence], HttpResponse]) -> View:
    """Give a view one contest's count, or the what-if that the address names."""

    @_visible
    @wraps(view)
    def found(request: HttpRequest, election: Election, official: ContestResults) -> HttpResponse:
        shown = _asked_for(request, official)
        if shown.evidence is None:
            raise Http404
        return view(request, shown, shown.evidence)

    return found


def results(request: HttpRequest, election_id: str) -> HttpResponseBase:
    def reader(for_voters: bool) -> object:
        if not (for_voters or request.user.is_authenticated):
            return None
        election = get_object_or_404(Election, pk=election_id)
        return request.user.pk, booth.reader(request, election)

    return sharing.shared(request, election_id, reader, lambda: _results(request, election_id))


@_visible
def sheet(request: HttpRequest, election: Election, shown: list[ContestResults]) -> HttpResponse:
    if election.state != Election.State.CLOSED or not all(each.elected for each in shown):
        return redirect("results", election.pk)
    link = links.results_link(request, election)
    read = log.read(election, booth.reader(request, election))
    context = {"election": election, "contests": shown, "log": read, "link": link}
    return render(request, "results/sheet.html", context)


@_visible
def what_if(request: HttpRequest, election: Election, official: ContestResults) -> HttpResponse:
    if request.method != "POST":
        try:
            return _page(request, election, [_asked_for(request, official)])
        except Http404:
            # Old what-ifs are dropped, and following a link must not start work.
            official.typed_phi = request.GET["phi"]
            official.phi_error = "That what-if is not stored. Press Recount to work it out."
            return _page(request, election, [official], status=404)
    throttles.WHAT_IFS.spend(throttles.address(request))
    typed = request.POST.get("preset") or request.POST.get("phi", "")
    try:
        count = queueing.what_if(official.contest, parse_phi(typed))
    except (InputError, Conflict) as error:
        official.typed_phi, official.phi_error = typed, str(error)
        return _page(request, election, [official], status=400)
    return redirect(count)
