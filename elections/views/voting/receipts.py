"""The receipt, and leaving nothing behind."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from elections import links
from elections.ballots import casting
from elections.db.loose import tracker_for
from elections.models import Election
from elections.views import booth
from elections.views.booth import BALLOT, RECEIPT, Sitting
from elections.views.voting.page import show, voters_page


def done(request: HttpRequest, election: Election, sitting: Sitting) -> HttpResponse:
    """End a sitting whose ballot is in."""
    response = redirect("receipt", election.pk)
    booth.forget(response, election)
    booth.hold(response, election, RECEIPT, sitting.secret, booth.RECEIPT_LASTS)
    own = booth.held(request, BALLOT)
    if sitting.replacing and not (election.has_roll or casting.has_cast(election, own)):
        # This browser has now voted too, and is not offered another ballot.
        booth.hold(response, election, BALLOT, sitting.secret, booth.BALLOT_LASTS)
    return response


@voters_page
def receipt(request: HttpRequest, election: Election) -> HttpResponse:
    if not election.is_judged and (secret := last_cast(request, election)):
        return show_receipt(request, election, secret)
    return redirect("ballot", election.pk)


def last_cast(request: HttpRequest, election: Election) -> str:
    """The secret of the ballot whose receipt this browser may still see, or nothing."""
    secrets = (booth.held(request, name) for name in (RECEIPT, BALLOT))
    return next((secret for secret in secrets if casting.has_cast(election, secret)), "")


def show_receipt(
    request: HttpRequest, election: Election, secret: str, refusal: str = ""
) -> HttpResponse:
    link = links.absolute(request, reverse("replace", args=[election.pk])).with_key(secret)
    tracker, lasts = tracker_for(election, secret), booth.RECEIPT_LASTS.seconds
    return show(request, election, "receipt", refusal, tracker=tracker, link=link, lasts=lasts)


@voters_page
def leave(request: HttpRequest, election: Election) -> HttpResponse:
    response = redirect("ballot", election.pk)
    if request.method == "POST":
        booth.forget(response, election)
    return response
