"""A draft's desk as a judge or a voter will see it, with nothing that can be pressed."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from elections.display.bench import Bench
from elections.models import Candidate, Election
from elections.views.judging.desk import frame
from elections.views.judging.jury import JuryPage
from elections.views.judging.pairs import PairsPage


def preview(request: HttpRequest, election: Election) -> HttpResponse:
    """It shows the first few entries."""
    first = list(Candidate.objects.filter(contest__election=election, withdrawn=False)[:4])
    context = frame(request, election, (JuryPage if election.is_jury else PairsPage).template)
    context |= {"preview": True, "is_open": True, "has_more": True, "answers": 0}
    if election.is_jury:
        context["bench"] = Bench.specimen(first)
    elif len(first) > 1:
        context["pair"] = first[:2]
    return render(request, "judge/page.html", context)
