"""Reading about the candidates, for anyone with the link."""

from collections.abc import Callable
from functools import wraps

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from elections import throttles
from elections.display.candidates import listing
from elections.models import Candidate, Election, Picture
from elections.views import booth

View = Callable[..., HttpResponse]


def _once_published(view: View) -> View:
    """Give a view the election. Until its candidates are published, only its organisers get in."""

    @never_cache
    @require_safe
    @wraps(view)
    def page(request: HttpRequest, election_id: str, **parts: int) -> HttpResponse:
        with_ballots = Election.objects.exclude(access=Election.Access.UPLOAD)
        election = get_object_or_404(with_ballots, pk=election_id.lower())
        if election.shows_candidates or booth.reader(request, election).organiser:
            return view(request, election, **parts)
        return render(request, "candidates/unpublished.html", {"election": election}, status=404)

    return page


@_once_published
def everyone(request: HttpRequest, election: Election) -> HttpResponse:
    # With no cookie, the order differs between readers and stays put for each.
    reader = f"{throttles.address(request)} {request.headers.get('User-Agent')}"
    words = request.GET.get("find", "")
    contests = listing(election, reader, words, request.GET.get("page"))
    context = {"election": election, "contests": contests, "words": words}
    return render(request, "candidates/everyone.html", context)


@_once_published
def candidate(request: HttpRequest, election: Election, candidate_id: int) -> HttpResponse:
    own = Candidate.objects.filter(contest__election=election).select_related("contest")
    found = get_object_or_404(own.defer("contest__spare_descriptions"), pk=candidate_id)
    if not found.is_nominee:
        raise Http404
    return render(request, "candidates/candidate.html", {"election": election, "candidate": found})


@require_safe
def picture(request: HttpRequest, digest: str) -> HttpResponse:
    """Its address is a hash of it, so only those who were shown it know that, and it never ages."""
    found = get_object_or_404(Picture, pk=digest)
    headers = {"Cache-Control": "public, max-age=31536000, immutable"}
    return HttpResponse(bytes(found.data), found.content_type, headers=headers)
