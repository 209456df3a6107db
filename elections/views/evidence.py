"""The pages behind a contest's result, with what does not fit on it."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from elections.display.evidence import Evidence
from elections.display.pair import Pair
from elections.display.results import ContestResults
from elections.display.rounds import Rounds
from elections.display.workings import workings
from elections.views.results import with_evidence
from rules import RULES


def _page(request: HttpRequest, name: str, shown: ContestResults, **more: object) -> HttpResponse:
    context = {"election": shown.contest.election, "shown": shown}
    return render(request, f"results/{name}.html", context | more)


@with_evidence
def candidates(request: HttpRequest, shown: ContestResults, evidence: Evidence) -> HttpResponse:
    return _page(request, "candidates", shown)


@with_evidence
def matrix(request: HttpRequest, shown: ContestResults, evidence: Evidence) -> HttpResponse:
    window = evidence.matrix_page(request.GET.get("rows"), request.GET.get("columns"))
    return _page(request, "matrix", shown, matrix=window)


@with_evidence
def pair(request: HttpRequest, shown: ContestResults, evidence: Evidence) -> HttpResponse:
    leaders = evidence.order[:2]
    a, b = request.GET.get("a", leaders[0]), request.GET.get("b", leaders[-1])
    if not {a, b} <= set(evidence.order):
        raise Http404
    return _page(request, "pair", shown, pair=Pair(evidence.outcome, a, b))


@with_evidence
def by_rule(request: HttpRequest, shown: ContestResults, evidence: Evidence) -> HttpResponse:
    count = evidence.outcome.count
    rule = request.GET.get("rule", count.rule)
    result = count.decisive if rule == count.rule else evidence.outcome.all_results.get(rule)
    if result is None:
        raise Http404
    selection = count.selection if rule == count.rule else None
    figures = {"workings": workings(result, selection), "rounds": Rounds.of(result, selection)}
    notes = result.describe(count.settings)
    return _page(request, "by_rule", shown, rule=RULES[rule], result=result, notes=notes, **figures)
