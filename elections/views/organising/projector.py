"""The page for the wall of a room."""

import re

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from elections import links, visibility
from elections.display.live import live_standings
from elections.display.results import ContestResults
from elections.models import Election
from elections.views.organising.page import own_election

_MOST_WITH_BARS = 8
"""A contest with bars fills the screen. With more of them, the room would wait minutes for one."""
_BARS_THAT_FIT = 4
"""More winners than this are listed without bars, so that none is out of sight."""
_MOST_LEADERS = 20


@own_election
def projector(request: HttpRequest, election: Election) -> HttpResponse:
    is_judging = election.is_judged and election.state == Election.State.OPEN
    try:  # The room sees this page, so it shows no more than a voter may see.
        shown = (
            [] if is_judging else ContestResults.each_in(election, visibility.Reader(voter=True))
        )
    except visibility.Hidden:
        shown = []
    is_over = not (election.state == Election.State.DRAFT or election.is_under_way)
    link = (links.results_link if is_over else links.ballot_link)(request, election)
    live = None if is_over else live_standings(election)
    shows_standings = _shows_standings(request, election) and not is_over
    context = {
        "live": live,
        "shows_standings": shows_standings,
        "leaders": live.rows[:_MOST_LEADERS]
        if live and shows_standings and live.has_figures
        else [],
        "election": election,
        "is_over": is_over,
        "link": link,
        "address": re.split("(?=/v/|/results$)", link.short),  # Where a line may break.
        "contests": shown,
        "with_bars": len(shown) <= _MOST_WITH_BARS,
        "bars_that_fit": _BARS_THAT_FIT,
        "changing": not election.published_at or any(c.changing for c in shown),
    }
    return render(request, "organise/projector.html", context)


def _shows_standings(request: HttpRequest, election: Election) -> bool:
    """Judges are in the room, and never see a jury's. Held results must be asked for."""
    usual = "hide" if election.is_held else "show"
    return election.is_pairs and request.GET.get("standings", usual) == "show"
