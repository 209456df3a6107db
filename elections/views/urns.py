"""The urn explorer, on a built-in cycle or on a contest's margins."""

from collections.abc import Callable
from typing import Any

import numpy as np
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from elections import throttles
from elections.display import chart
from elections.display.evidence import Evidence
from elections.display.results import ContestResults
from elections.display.urns import UrnRun
from elections.forms.urns import UrnForm
from elections.views.results import with_evidence
from rules.ballots import majority
from rules.tournaments import urns
from rules.tournaments.games import CYCLES, Game

MAX_CANDIDATES = 30
"""A run is done while the visitor waits, so it must be small."""


def built_in(request: HttpRequest) -> HttpResponse:
    return _page(request, lambda asked: CYCLES[asked["cycle"]].game)


@with_evidence
def of_contest(request: HttpRequest, shown: ContestResults, evidence: Evidence) -> HttpResponse:
    count = evidence.outcome.count
    margins = np.array(count.margins)
    tiers = majority.tiers(margins)
    leaders = sorted([c for tier in tiers for c in tier][:MAX_CANDIDATES])
    names, among = [count.candidates[c] for c in leaders], margins[np.ix_(leaders, leaders)]

    def game(asked: dict[str, Any]) -> Game:
        if asked["judge"] == "voter":
            return Game.of_voters(names, among, count.ballots)
        return Game.of_majorities(names, among)

    context = {"election": shown.contest.election, "shown": shown, "most": MAX_CANDIDATES}
    return _page(request, None if len(tiers[0]) > MAX_CANDIDATES else game, **context)


def _page(
    request: HttpRequest, make: Callable[[dict[str, Any]], Game] | None, **context: object
) -> HttpResponse:
    form = UrnForm(request.GET.dict(), for_contest=bool(context))
    context |= {"form": form, "playable": make is not None}
    if make and "seed" in request.GET and form.is_valid():
        throttles.COMPUTING.spend(throttles.address(request))
        game, steps, seed = (
            make(form.cleaned_data),
            *map(form.cleaned_data.__getitem__, ("steps", "seed")),
        )
        runs = [urns.run(game, urn, steps, seed=seed) for urn in ("two-draw", "three-draw")]
        shown = np.argsort(-game.optimal, kind="stable")[: chart.STYLES].tolist()
        shares = [game.optimal, *(run.shares[-1] for run in runs)]
        context |= {
            "runs": [UrnRun(run, shown) for run in runs],
            "rows": [(game.candidates[c], [f"{each[c]:.1%}" for each in shares]) for c in shown],
            "next_seed": seed + 1,
        }
    return render(request, "learn/urns.html", context)
