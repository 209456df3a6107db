"""The pages that teach the rules."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from elections import throttles
from rules import RULES
from rules.analyses import counterexamples


def rules(request: HttpRequest) -> HttpResponse:
    table = [
        (principle, name, meaning, [row.cells[principle] for row in counterexamples.TABLE])
        for principle, (name, meaning) in counterexamples.PRINCIPLES.items()
    ]
    context = {"rules": RULES.values(), "columns": counterexamples.TABLE, "table": table}
    return render(request, "learn/rules.html", context)


def counterexample(request: HttpRequest, column: int, principle: str) -> HttpResponse:
    row = dict(enumerate(counterexamples.TABLE, 1)).get(column)
    cell = row.cells.get(principle) if row else None
    if cell is None or cell.counterexample is None:
        raise Http404
    throttles.COMPUTING.spend(throttles.address(request))
    context = {
        "row": row,
        "cell": cell,
        "principle": counterexamples.PRINCIPLES[principle],
        "demonstration": (found := cell.counterexample.counted()),
        "counts": [
            (each, each.outcome.results[cell.counterexample.rule].winners)
            for each in found.examples
        ],
    }
    return render(request, "learn/counterexample.html", context)
