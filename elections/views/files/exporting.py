"""Downloading a contest's ballots and results."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache

from elections import throttles, visibility
from elections.errors import Conflict
from elections.files.downloads import file_response
from elections.files.exports import Exports
from elections.models import Election
from elections.views import booth
from elections.views.results import hidden
from rules.exports.ballots import WRITERS
from rules.exports.results import RESULT_FILES

View = Callable[..., HttpResponseBase]


@dataclass(frozen=True)
class Download:
    """A line of the downloads page. With no `path`, the notes say why there is no file."""

    label: str
    path: str
    notes: list[str]


def _exported(view: View) -> View:
    @never_cache
    @wraps(view)
    def guarded(
        request: HttpRequest, election_id: str, number: int, **more: str
    ) -> HttpResponseBase:
        election = get_object_or_404(Election, pk=election_id)
        try:
            reader = booth.reader(request, election)
            return view(request, Exports(election, reader, number, request.GET.get("phi")), **more)
        except visibility.Hidden as why:
            return hidden(request, election, why)
        except Conflict as why:
            context = {"election": election, "why": why}
            return render(request, "results/no_download.html", context, status=409)

    return guarded


@_exported
def downloads(request: HttpRequest, exports: Exports) -> HttpResponseBase:
    def offer(name: str, label: str) -> Download:
        try:
            return Download(label, name, exports.notes(name))
        except Conflict as why:
            return Download(label, "", [str(why)])

    election = exports.contest.election
    noun = election.noun if election.is_judged else "candidate"
    context = {
        "election": election,
        "contest": exports.contest,
        "results": [
            offer(name, kind.name.replace("candidate", noun))
            for name, kind in RESULT_FILES.items()
            if kind.is_offered(exports.contest.settings.rule)
        ],
        "ballots": [
            offer(f"ballots.{id_}", f"{w.name}, for {w.used_by}") for id_, w in WRITERS.items()
        ],
    }
    return render(request, "results/downloads.html", context)


@_exported
def download(request: HttpRequest, exports: Exports, name: str) -> HttpResponseBase:
    throttles.COMPUTING.spend(throttles.address(request))
    return file_response(exports.file(name))
