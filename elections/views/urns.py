"""The urn explorer, on a built-in cycle or on a contest's margins."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from elections import throttles
from elections.display.evidence import Evidence
from elections.display.results import ContestResults
from elections.display.standings import short_names
from elections.display.urns import MAX_PLAYERS, UrnRace, players
from elections.forms.urns import UrnForm
from elections.views.results import with_evidence
from rules.tournaments import urns
from rules.tournaments.games import CYCLES, Game


def built_in(request: HttpRequest) -> HttpResponse:
    return _page(request, lambda asked: CYCLES[asked["cycle"]].game, {})


@with_evidence
def of_contest(request: HttpRequest, shown: ContestResults, evidence: Evidence) -> HttpResponse:
    count = evidence.outcome.count
    margins = np.array(count.margins)
    playing = players(margins)

    def game(asked: dict[str, Any]) -> Game:
        names, among = [count.candidates[c] for c in playing], margins[np.ix_(playing, playing)]
        if asked["judge"] == "voter":
            return Game.of_voters(names, among, count.ballots)
        return Game.of_majorities(names, among)

    context = {"election": shown.contest.election, "shown": shown, "most": MAX_PLAYERS}
    return _page(request, game if playing else None, short_names(count), **context)


def _page(
    request: HttpRequest,
    make: Callable[[dict[str, Any]], Game] | None,
    short: Mapping[str, str],
    **context: object,
) -> HttpResponse:
    form = UrnForm(request.GET.dict(), for_contest=bool(context))
    context |= {"form": form, "playable": make is not None}
    if make and "seed" in request.GET and form.is_valid():
        throttles.COMPUTING.spend(throttles.address(request))
        asked = form.cleaned_data
        game, steps, seed = make(asked), asked["steps"], asked["seed"]
        two, three = (urns.run(game, urn, steps, seed=seed) for urn in ("two-draw", "three-draw"))
        context |= {"race": UrnRace(two, three, short), "next_seed": (seed + 1) % form.SEEDS}
    return render(request, "learn/urns.html", context)
