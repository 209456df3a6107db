"""What the voter's pages share."""

from collections.abc import Callable
from functools import wraps

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page

from elections.db import keyed
from elections.models import Election

_LONG_PAGE = 100_000
"""Bytes. A longer one is compressed, since the largest ballot would take a phone a minute."""


def voters_page(
    view: Callable[[HttpRequest, Election], HttpResponse],
) -> Callable[..., HttpResponse]:
    """Give a view the election, whose address may be typed in capitals."""

    @never_cache
    @wraps(view)
    def page(request: HttpRequest, election_id: str) -> HttpResponse:
        try:
            election = keyed.for_pages(election_id.lower())
        except Election.DoesNotExist:
            raise Http404 from None
        if election_id != election.pk:
            return redirect("ballot", election.pk)
        response = view(request, election)
        is_long = len(response.content) > _LONG_PAGE
        return gzip_page(lambda _: response)(request) if is_long else response

    return page


def show(
    request: HttpRequest, election: Election, page: str, refusal: str = "", **context: object
) -> HttpResponse:
    """A page under templates/vote/."""
    context |= {"election": election, "refusal": refusal}
    return render(request, f"vote/{page}.html", context, status=409 if refusal else 200)
