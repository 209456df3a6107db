"""The voter's page. It uses no server session: the ballot's secret lives in a cookie."""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from elections import casting
from elections.errors import Conflict
from elections.forms.ballot import BallotForm
from elections.models import Election

COOKIE = "ballot"


@never_cache
def ballot(request: HttpRequest, election_id: str) -> HttpResponse:
    election = get_object_or_404(Election, pk=election_id.lower())
    if election_id != election.pk:
        return redirect("ballot", election.pk)
    held = request.COOKIES.get(COOKIE, "")
    secret = held if casting.SECRET.fullmatch(held) else casting.new_secret()
    if request.method == "POST":
        response = _send(request, election, secret, kept=secret == held)
    else:
        response = _show(request, election, secret)
    if secret != held and election.state == Election.State.OPEN:
        response.set_cookie(
            COOKIE,
            secret,
            max_age=timedelta(days=365),
            path=request.path,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
    return response


def _show(request: HttpRequest, election: Election, secret: str, refusal: str = "") -> HttpResponse:
    tracker = casting.tracker_for(election, secret)
    context: dict[str, object] = {"election": election, "refusal": refusal}
    status = 409 if refusal else 200
    if casting.is_cast(tracker):
        return render(request, "vote/voted.html", context, status=status)
    if election.state != Election.State.OPEN:
        return render(request, "vote/not_open.html", context, status=status)
    return render(request, "vote/ballot.html", context | {"form": BallotForm(election, secret)})


def _send(request: HttpRequest, election: Election, secret: str, kept: bool) -> HttpResponse:
    form = BallotForm(election, secret, request.POST)
    if election.state == Election.State.DRAFT:  # Its candidates are not yet public.
        return _show(request, election, secret, "Voting has not opened yet.")
    context: dict[str, object] = {"election": election, "form": form}
    if not form.is_valid():
        return render(request, "vote/ballot.html", context, status=400)
    blank = "blank" in request.POST
    rankings = [[] if blank else ranking for ranking in form.rankings()]
    if election.state == Election.State.OPEN:
        if not kept:
            # Under a secret that the browser does not hold yet, a resend would count twice.
            form.add_error(None, "Your ballot is not in yet. Check it, and send it once more.")
            return render(request, "vote/ballot.html", context, status=400)
        if not blank and not form.says_something():
            context["confirm_blank"] = "idle" if any(rankings) else "empty"
            return render(request, "vote/ballot.html", context)
    try:
        casting.cast(election, rankings, secret)
    except Conflict as error:
        election.refresh_from_db()
        again = "This browser had already voted, so this one was not counted."
        return _show(request, election, secret, again if error.field == "secret" else str(error))
    return redirect("ballot", election.pk)
