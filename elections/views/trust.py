"""What lets anyone check an election: its log, its trackers and its record."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache

from elections import log, visibility
from elections.ballots import trackers
from elections.errors import Refused
from elections.files.downloads import record_response
from elections.models import Election
from elections.views import booth
from elections.views.results import hidden


@never_cache
def public_log(request: HttpRequest, election_id: str) -> HttpResponse:
    election = get_object_or_404(Election, pk=election_id)
    reader = booth.reader(request, election)
    context = {"election": election, "reader": reader, "log": log.read(election, reader)}
    return render(request, "results/log.html", context)


@never_cache
def check_tracker(request: HttpRequest, election_id: str) -> HttpResponse:
    election = get_object_or_404(Election, pk=election_id)
    context: dict[str, object] = {"election": election, "typed": request.POST.get("tracker", "")}
    if request.method == "POST":
        try:
            context["answer"] = trackers.is_listed(election, request.POST.get("tracker", ""))
        except Refused as error:
            context["refusal"] = str(error)
    return render(request, "results/tracker.html", context)


@never_cache
def download_record(request: HttpRequest, election_id: str) -> HttpResponseBase:
    election = get_object_or_404(Election, pk=election_id)
    try:
        return record_response(request, election, booth.reader(request, election))
    except visibility.Hidden as why:
        return hidden(request, election, why)
    except Refused as why:
        return render(
            request, "results/no_record.html", {"election": election, "why": why}, status=409
        )
