"""The pages behind a contest's result, with what does not fit on it."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from elections.display.pair import Pair
from elections.display.results import ContestResults
from elections.display.verdicts import all_results
from elections.display.workings import workings
from elections.models import Election
from elections.views.results import counted_contest
from rules import RULES
from rules.wording import prose


@counted_contest
def candidates(request: HttpRequest, election: Election, shown: ContestResults) -> HttpResponse:
    return render(request, "results/candidates.html", {"election": election, "shown": shown})


@counted_contest
def matrix(request: HttpRequest, election: Election, shown: ContestResults) -> HttpResponse:
    window = shown.matrix_page(request.GET.get("rows"), request.GET.get("columns"))
    context = {"election": election, "shown": shown, "matrix": window}
    return render(request, "results/matrix.html", context)


@counted_contest
def pair(request: HttpRequest, election: Election, shown: ContestResults) -> HttpResponse:
    a, b = request.GET.get("a", shown.order[0]), request.GET.get("b", shown.order[:2][-1])
    if not {a, b} <= set(shown.order):
        raise Http404
    context = {"election": election, "shown": shown, "pair": Pair(shown.document, a, b)}
    return render(request, "results/pair.html", context)


@counted_contest
def by_rule(request: HttpRequest, election: Election, shown: ContestResults) -> HttpResponse:
    rule = request.GET.get("rule", shown.contest.settings.rule)
    result = all_results(shown.document).get(rule)
    if result is None:
        raise Http404
    context = {
        "election": election,
        "shown": shown,
        "rule": RULES[rule],
        "verdict": prose.verdict(result),
        "notes": prose.method_notes(result, shown.document["settings"]),
        "workings": workings(result),
    }
    return render(request, "results/by_rule.html", context)
