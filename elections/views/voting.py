"""The voter's pages: a code, the ballot, a review, a receipt, and replacing the ballot."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from elections import casting, links, locks
from elections.errors import Refused
from elections.forms.ballot import BallotForm
from elections.models import Election
from elections.roll import codes
from elections.views import booth
from elections.views.booth import BALLOT, CODE, RECEIPT, REPLACING, Sitting


def _voters_page(view: Callable[[HttpRequest, Election], HttpResponse]) -> Callable[..., HttpResponse]:
    @never_cache
    @wraps(view)
    def page(request: HttpRequest, election_id: str) -> HttpResponse:
        election = get_object_or_404(Election, pk=election_id.lower())
        if election_id != election.pk:
            return redirect("ballot", election.pk)
        return view(request, election)

    return page


def _show(
    request: HttpRequest, election: Election, page: str, refusal: str = "", **context: object
) -> HttpResponse:
    context |= {"election": election, "refusal": refusal}
    return render(request, f"vote/{page}.html", context, status=409 if refusal else 200)


@_voters_page
def ballot(request: HttpRequest, election: Election) -> HttpResponse:
    return (_with_code if election.has_roll else _with_link)(request, election)


def _with_link(request: HttpRequest, election: Election) -> HttpResponse:
    kept = booth.held(request, BALLOT)
    if request.method != "POST" and casting.has_cast(election, kept):
        return redirect("receipt", election.pk)
    sitting = Sitting(kept or casting.new_secret())
    response = _fill(request, election, sitting)
    if not kept and election.takes_votes:
        booth.hold(response, election, BALLOT, sitting.secret, timedelta(days=365))
    return response


def _with_code(request: HttpRequest, election: Election) -> HttpResponse:
    secret, code = booth.held(request, BALLOT), request.COOKIES.get(CODE, "")
    if "key" in request.POST and codes.tidy(request.POST["key"]) != code:
        return _enter_code(request, election, request.POST["key"])
    sitting = Sitting(secret, code, codes.find(election, code) if secret else None)
    if "mark" in request.POST and request.POST["mark"] != sitting.mark:
        return _stale(request, election, "code")
    if casting.has_cast(election, secret):  # The answer to the cast was lost on its way.
        return _done(election, sitting)
    if "key" in request.POST and sitting.voter and not sitting.voter.has_voted:
        return redirect("ballot", election.pk)
    if "key" in request.POST:
        return _enter_code(request, election, request.POST["key"])
    if sitting.voter and (request.method == "POST" or not sitting.voter.has_voted):
        return _fill(request, election, sitting)
    if request.method == "POST":
        return _stale(request, election, "code")
    return _show(request, election, "code" if election.takes_votes else "not_open")


def _enter_code(request: HttpRequest, election: Election, typed: str) -> HttpResponse:
    if not election.takes_votes:
        return redirect("ballot", election.pk)
    try:
        voter = codes.holder(election, typed)
    except Refused as error:
        response = _show(request, election, "code", str(error), typed=typed)
        voter = None
    else:
        used = voter.has_voted
        response = _show(request, election, "code_used") if used else redirect("ballot", election.pk)
    booth.forget(response, election)
    if voter and not voter.has_voted:
        booth.hold(response, election, CODE, codes.tidy(typed))
        booth.hold(response, election, BALLOT, casting.new_secret())
    return response


@_voters_page
def replace(request: HttpRequest, election: Election) -> HttpResponse:
    if "key" in request.POST:
        secret = request.POST["key"].rpartition("#")[2].strip()
        if not casting.has_cast(election, secret):
            return _show(request, election, "secret", "No ballot was cast with that link.")
        response = redirect("replace" if election.takes_votes else "receipt", election.pk)
        booth.forget(response, election)
        name, lasts = (REPLACING, None) if election.takes_votes else (RECEIPT, booth.RECEIPT_LASTS)
        booth.hold(response, election, name, secret, lasts)
        return response
    sitting = Sitting(booth.held(request, REPLACING), replacing=True)
    if request.method == "POST" and request.POST.get("mark") != sitting.mark:
        return _stale(request, election, "secret")
    if sitting.secret and (election.takes_votes or request.method == "POST"):
        return _fill(request, election, sitting)
    return _show(request, election, "secret")


def _stale(request: HttpRequest, election: Election, page: str) -> HttpResponse:
    """A form from a sitting that has ended. It must not show the ranking that it carries."""
    if request.POST.get("mark") == Sitting(booth.held(request, RECEIPT)).mark:
        return redirect("receipt", election.pk)
    refusal = (
        "This page was out of date, so nothing was sent from it. If you have not yet had a "
        f"receipt, give your {'code' if page == 'code' else 'private link'} again."
    )
    return _show(request, election, page, refusal)


def _fill(request: HttpRequest, election: Election, sitting: Sitting) -> HttpResponse:
    step = request.POST.get("step", "review") if request.method == "POST" else "start"
    if election.state == Election.State.DRAFT or not (election.takes_votes or step == "send"):
        late = f"{locks.why_not_voting(election)}, so this ballot was not counted."
        return _show(request, election, "not_open", "" if step == "start" else late)
    form = BallotForm(election, sitting.key, None if step == "start" else request.POST)
    context = {"election": election, "form": form, "sitting": sitting}
    if not form.is_valid() or step == "change":
        return render(request, "vote/ballot.html", context, status=400 if form.errors else 200)
    if step != "send":
        return render(request, "vote/review.html", context)
    if request.POST.get("mark") != sitting.mark and election.takes_votes:
        # Under a secret that the browser did not hold, a resend would count twice.
        form.add_error(None, "Your ballot is not in yet. Check it, and send it once more.")
        return render(request, "vote/review.html", context, status=400)
    return _send(request, election, sitting, form)


def _send(
    request: HttpRequest, election: Election, sitting: Sitting, form: BallotForm
) -> HttpResponse:
    try:
        if sitting.replacing:
            casting.replace(election, form.rankings(), sitting.secret)
        else:
            casting.cast(election, form.rankings(), sitting.secret, sitting.code)
    except Refused as error:
        election.refresh_from_db()
        if error.field == "code":
            return _show(request, election, "code", f"This ballot was not counted. {error}")
        if casting.has_cast(election, sitting.secret):
            again = "This browser had already voted, so this one was not counted."
            refusal = again if error.field == "secret" else str(error)
            return _receipt(request, election, sitting.secret, refusal)
        return _show(request, election, "not_open", str(error))
    return _done(election, sitting)


def _done(election: Election, sitting: Sitting) -> HttpResponse:
    response = redirect("receipt", election.pk)
    booth.forget(response, election)
    booth.hold(response, election, RECEIPT, sitting.secret, booth.RECEIPT_LASTS)
    return response


@_voters_page
def receipt(request: HttpRequest, election: Election) -> HttpResponse:
    for name in (RECEIPT, BALLOT):
        if casting.has_cast(election, secret := booth.held(request, name)):
            return _receipt(request, election, secret)
    return redirect("ballot", election.pk)


def _receipt(request: HttpRequest, election: Election, secret: str, refusal: str = "") -> HttpResponse:
    link = links.absolute(request, reverse("replace", args=[election.pk])).with_key(secret)
    tracker = casting.tracker_for(election, secret)
    return _show(request, election, "receipt", refusal, tracker=tracker, link=link, secret=secret)


@_voters_page
def leave(request: HttpRequest, election: Election) -> HttpResponse:
    response = redirect("ballot", election.pk)
    if request.method == "POST":
        booth.forget(response, election)
    return response
