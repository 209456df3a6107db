"""What other pages show of suggestions, and of the options that voters add."""

from django import template
from django.http import HttpRequest
from django.urls import reverse

from elections import links
from elections.lifecycle import additions, suggestions, typed_names
from elections.models import Contest, Election, Suggestion

register = template.Library()
register.filter("collecting", suggestions.collecting)
register.filter("room_to_add", additions.room)
register.filter("additions_are_stopped", additions.is_stopped)


@register.filter
def with_waiting(election: Election) -> list[Contest]:
    """The contests with suggestions that nobody has decided on."""
    return list(election.contests.filter(pk__in=Suggestion.objects.waiting().values("contest")))


@register.filter
def suggesting_link(contest: Contest, request: HttpRequest) -> links.Link:
    """Where to put a name forward. One link serves all of an election's contests."""
    return links.absolute(request, reverse("suggest", args=[contest.election_id]))


@register.simple_tag
def longest_option() -> int:
    """The characters that a voter's option may have."""
    return typed_names.MAX_LENGTH


@register.simple_tag
def most_live_options() -> int:
    """How far voters may grow a contest with live results."""
    return additions.MAX_LIVE
