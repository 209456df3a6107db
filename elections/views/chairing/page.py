"""What the chair's pages share."""

from functools import wraps

from django.http import Http404, HttpRequest, HttpResponseBase

from elections.models import Election
from elections.views.organising.page import View, own_election


def _only(kinds: tuple[str, ...], view: View) -> View:
    @own_election
    @wraps(view)
    def guarded(request: HttpRequest, election: Election, **parts: object) -> HttpResponseBase:
        if election.judged_as not in kinds:
            raise Http404
        return view(request, election, **parts)

    return guarded


def own_jury(view: View) -> View:
    """As `own_election`, for a page that only a jury has."""
    return _only(("jury",), view)


def own_judged(view: View) -> View:
    """The same, for one that a pairwise poll has too."""
    return _only(("jury", "pairs"), view)
