"""The ways to a desk: a code, which is never spent, or an open link."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from elections import codes, throttles
from elections.ballots import casting
from elections.errors import Refused
from elections.models import Election
from elections.views import booth
from elections.views.booth import BALLOT, CODE, Sitting
from elections.views.judging.desk import DeskPage, out_of_date, stating
from elections.views.judging.jury import JuryPage
from elections.views.judging.pairs import PairsPage
from elections.views.voting.page import show


def visit(request: HttpRequest, election: Election) -> HttpResponse:
    """Answer a request at a jury's or a pairwise poll's own link."""
    return (_with_code if election.has_roll else _with_link)(request, election)


def _with_link(request: HttpRequest, election: Election) -> HttpResponse:
    kept = booth.held(request, BALLOT)
    sitting = Sitting(kept or casting.new_secret())
    if _is_anothers(request, sitting):
        return stating(show(request, election, "stale", out_of_date()), "stuck")
    response = _page(request, election, sitting).respond()
    if not kept and election.takes_votes:
        booth.hold(response, election, BALLOT, sitting.secret, booth.BALLOT_LASTS)
    return response


def _with_code(request: HttpRequest, election: Election) -> HttpResponse:
    code = booth.held_code(request)
    sitting = Sitting("", code, codes.find(election, code) if code else None)
    if "key" in request.POST:
        return _enter_code(request, election, sitting, request.POST["key"])
    if sitting.voter and not _is_anothers(request, sitting):
        return _page(request, election, sitting).respond()
    return _ask_for_code(request, election, out_of_date() if request.method == "POST" else "")


def _enter_code(
    request: HttpRequest, election: Election, last: Sitting, typed: str
) -> HttpResponse:
    try:
        with throttles.guessing(request):
            # The close may have forgotten whose a reminder's code was.
            is_known = not election.takes_votes and codes.is_known(election, typed)
            voter = (codes.find if is_known else codes.holder)(election, typed)
    except Refused as error:
        response = _ask_for_code(request, election, str(error), typed)
        booth.forget(response, election)
        return response
    response, code = redirect("ballot", election.pk), codes.tidy(typed)
    if voter != last.voter:
        booth.forget(response, election)
    booth.hold(response, election, CODE, booth.signed(code), booth.JUDGING_LASTS)
    if voter:
        _page(request, election, Sitting("", code, voter)).deal_if_open()
    return response


def _ask_for_code(
    request: HttpRequest, election: Election, refusal: str, typed: str = ""
) -> HttpResponse:
    page = "code" if election.takes_votes or typed else "not_open"
    return stating(show(request, election, page, refusal, typed=typed), "stuck")


def _is_anothers(request: HttpRequest, sitting: Sitting) -> bool:
    """Whether it comes from a page that was shown to someone who has since left this browser."""
    return request.method == "POST" and request.POST.get("mark") != sitting.key


def _page(request: HttpRequest, election: Election, sitting: Sitting) -> DeskPage:
    return (JuryPage if election.is_jury else PairsPage)(request, election, sitting)
