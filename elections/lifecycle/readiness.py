"""What still stops a draft from opening."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.conf import settings
from django.urls import reverse

from elections import links
from elections.models import Election
from rules.prose.words import counted


@dataclass(frozen=True)
class Blocker:
    """Something to do first, and the page on which to do it, if there is one."""

    text: str
    path: str = ""


def blockers(election: Election) -> list[Blocker]:
    """Empty when the election may open."""
    return list(_blockers(election)) if election.state == Election.State.DRAFT else []


def _blockers(election: Election) -> Iterator[Blocker]:
    edit = reverse("edit", args=[election.pk])
    for contest in election.contests.all():
        if len(contest.names) <= contest.settings.seats:  # It is a copy, or takes suggestions.
            page = reverse("edit-contest", args=[election.pk, contest.pk])
            yield Blocker(f"Add more {election.nouns} to “{contest.title}”.", page)
        if not (contest.settings.rule or contest.settings.is_motion):
            page = reverse("choose-rule", args=[election.pk, contest.pk])
            yield Blocker(f"Choose the rule that decides “{contest.title}”.", page)
    if election.is_past_its_deadline:
        yield Blocker("Move the deadline, which has passed.", edit)
    if election.roll_size is None:
        return
    if not election.roll_size:
        yield Blocker(f"Add the {election.voter_noun}s.", reverse("add-voters", args=[election.pk]))
    elif election.ballots_needed > election.roll_size:
        roll = counted(election.roll_size, election.voter_noun)
        yield Blocker(f"Lower the quorum, which a roll of {roll} cannot meet.", edit)
    if settings.SENDS_MAIL and not settings.PUBLIC_URL and election.has_addresses:
        yield Blocker(links.no_public_address())
