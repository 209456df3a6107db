"""The page for the wall of a room."""

import re

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from elections import links, visibility
from elections.display.results import ContestResults
from elections.models import Election
from elections.views.organising.page import own_election

_MOST_WITH_BARS = 8
"""A contest with bars fills the screen. With more of them, the room would wait minutes for one."""
_BARS_THAT_FIT = 4
"""More winners than this are listed without bars, so that none is out of sight."""


@own_election
def projector(request: HttpRequest, election: Election) -> HttpResponse:
    try:  # The room sees this page, so it shows no more than a voter may see.
        shown = ContestResults.each_in(election, visibility.Reader(voter=True))
    except visibility.Hidden:
        shown = []
    is_over = not (election.state == Election.State.DRAFT or election.is_under_way)
    link = (links.results_link if is_over else links.ballot_link)(request, election)
    context = {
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
