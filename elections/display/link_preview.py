"""What a chat app shows of a link to a ballot or to results."""

from dataclasses import dataclass

from django.http import HttpRequest
from django.templatetags.static import static
from django.utils.text import Truncator
from django.utils.translation import gettext

from elections import links
from elections.links import Link
from elections.models import Election
from rules.prose.words import one_line

_LONGEST_DESCRIPTION = 200


@dataclass(frozen=True)
class LinkPreview:
    """It never names a winner or a voter: a chat keeps its copy, and shows it to anyone there."""

    title: str
    description: str
    link: Link
    image: Link


def preview_of(request: HttpRequest, election: Election, page: str) -> LinkPreview | None:
    """None unless `page` names one of the addresses that people pass on."""
    if page == "ballot":
        title, description = election.title, _invitation(election)
    elif page == "results":
        title, description = (
            gettext("Results: %(title)s") % {"title": election.title},
            gettext("Who wins, and how sure that is."),
        )
    elif page == "suggest":
        title, description = election.title, gettext("Put a name forward for the ballot.")
    else:
        return None
    image = links.absolute(request, static("link-preview.png"))
    return LinkPreview(title, description, links.absolute(request, request.path), image)


def _invitation(election: Election) -> str:
    if not election.takes_votes:
        return f"{election.why_not_voting}."
    if election.is_jury:
        return gettext("Judge the entries one at a time. You need your code.")
    if election.is_pairs and election.has_roll:
        return gettext("Say which of two is better. You need your voting code.")
    if election.has_roll:  # Its ballot, with the note to voters, is shown only for a code.
        return gettext("Rank the candidates on a secret ballot. You need your voting code.")
    note = Truncator(one_line(election.description)).chars(_LONGEST_DESCRIPTION)
    if election.is_pairs:
        return note or gettext("Say which of two is better. You need no account.")
    return note or gettext("Rank the options. It takes a minute, and you need no account.")
