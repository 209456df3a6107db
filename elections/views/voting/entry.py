"""The three ways to a ballot: an open link, a code, and a receipt's private link."""

from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from elections import codes, throttles
from elections.ballots import casting
from elections.db.loose import tracker_for
from elections.errors import Refused
from elections.models import Election
from elections.views import booth
from elections.views.booth import BALLOT, CODE, RECEIPT, REPLACING, Sitting
from elections.views.judging import entry as judging
from elections.views.voting.filling import fill, is_under_way
from elections.views.voting.page import show, voters_page
from elections.views.voting.receipts import done, last_cast


@voters_page
def ballot(request: HttpRequest, election: Election) -> HttpResponse:
    if election.is_judged:
        return judging.visit(request, election)
    return (_with_code if election.has_roll else _with_link)(request, election)


def _with_link(request: HttpRequest, election: Election) -> HttpResponse:
    kept = booth.held(request, BALLOT)
    sitting = Sitting(kept or casting.new_secret())
    if not is_under_way(request, sitting) and casting.has_cast(election, kept):
        return redirect("receipt", election.pk)
    response = fill(request, election, sitting)
    if not kept and election.takes_votes:
        booth.hold(response, election, BALLOT, sitting.secret, booth.BALLOT_LASTS)
    return response


def _with_code(request: HttpRequest, election: Election) -> HttpResponse:
    secret, code = booth.held(request, BALLOT), booth.held_code(request)
    sitting = Sitting(secret, code, codes.find(election, code) if secret else None)
    if "key" in request.POST:
        return _enter_code(request, election, sitting, request.POST["key"])
    if request.method == "POST" and request.POST.get("mark") != sitting.mark:
        return _stale(request, election, "code")
    if casting.has_cast(election, secret):  # The answer to the cast was lost on its way.
        return done(request, election, sitting)
    if request.method == "POST" and not sitting.voter:
        return _stale(request, election, "code")
    if sitting.voter and (is_under_way(request, sitting) or not sitting.voter.has_voted):
        return fill(request, election, sitting)
    return show(request, election, "code" if election.takes_votes else "not_open")


def _enter_code(
    request: HttpRequest, election: Election, last: Sitting, typed: str
) -> HttpResponse:
    """Take a typed code. The same voter carries on; for another, the old cookies are deleted."""
    try:
        with throttles.guessing(request):
            if not election.takes_votes and codes.is_known(election, typed):
                voter = codes.find(election, typed)
            else:
                voter = codes.holder(election, typed)
    except Refused as error:
        response = show(request, election, "code", str(error), typed=typed)
        booth.forget(response, election)
        return response
    response = redirect("ballot", election.pk)
    if voter is None:  # A reminder's code, after the close.
        booth.forget(response, election)
        return response
    if voter == last.voter and (not voter.has_voted or casting.has_cast(election, last.secret)):
        return response
    if voter.has_voted and election.takes_votes:
        response = show(request, election, "code_used")
    booth.forget(response, election)
    if not voter.has_voted:
        booth.hold(response, election, CODE, booth.signed(codes.tidy(typed)))
        booth.hold(response, election, BALLOT, casting.new_secret())
    return response


@voters_page
def replace(request: HttpRequest, election: Election) -> HttpResponse:
    if election.is_judged:
        return redirect("ballot", election.pk)
    if "key" in request.POST:
        return _take_up(request, election, request.POST["key"].rpartition("#")[2].strip())
    if "receipt" in request.POST:
        for secret in (last_cast(request, election), booth.held(request, REPLACING)):
            if request.POST["receipt"] == tracker_for(election, secret):
                return _take_up(request, election, secret)
        return show(request, election, "secret")
    sitting = Sitting(booth.held(request, REPLACING), replacing=True)
    if request.method == "POST" and request.POST.get("mark") != sitting.mark:
        return _stale(request, election, "secret")
    if sitting.secret:
        return fill(request, election, sitting)
    return show(request, election, "secret")


def _take_up(request: HttpRequest, election: Election, secret: str) -> HttpResponse:
    """Start to replace a ballot, or after the close, show its receipt."""
    throttles.GUESSES.check(throttles.address(request))
    if not casting.has_cast(election, secret):
        throttles.GUESSES.spend(throttles.address(request))
        return show(request, election, "secret", _("No ballot was cast with that link."))
    response = redirect("replace" if election.takes_votes else "receipt", election.pk)
    booth.forget(response, election)
    if election.takes_votes:
        booth.hold(response, election, REPLACING, secret, timedelta(hours=1))
    else:
        booth.hold(response, election, RECEIPT, secret, booth.RECEIPT_LASTS)
    return response


def _stale(request: HttpRequest, election: Election, page: str) -> HttpResponse:
    """Answer a form from a sitting that has ended, without showing the ranking that it carries."""
    if request.POST.get("mark") == Sitting(booth.held(request, RECEIPT)).mark:
        return redirect("receipt", election.pk)
    if page == "code":
        refusal = _(
            "This page was out of date, so nothing was sent from it. If you have not yet had a "
            "receipt, give your code again."
        )
    else:
        refusal = _(
            "This page was out of date, so nothing was sent from it. If you have not yet had a "
            "receipt, give your private link again."
        )
    return show(request, election, page, refusal)
