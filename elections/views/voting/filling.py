"""Filling a ballot in, reviewing it and sending it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from elections.ballots import casting
from elections.errors import Refused
from elections.forms.ballot import BallotForm
from elections.models import Election
from elections.views import booth
from elections.views.booth import Sitting
from elections.views.voting import adding
from elections.views.voting.page import show
from elections.views.voting.receipts import done, show_receipt

_REVIEW = "review"


def is_under_way(request: HttpRequest, sitting: Sitting) -> bool:
    """Whether the request brings a ranking, which must not be dropped without a word."""
    reviewing = _REVIEW in request.GET and booth.held_draft(request, sitting)
    return request.method == "POST" or bool(reviewing)


def fill(request: HttpRequest, election: Election, sitting: Sitting) -> HttpResponse:
    """The step that the request asks for."""
    step = request.POST.get("step", "review") if request.method == "POST" else "start"
    if election.state == Election.State.DRAFT or not (election.takes_votes or step == "send"):
        return _too_late(request, election, sitting)
    if "add" in request.POST or (step == "review" and adding.is_half_done(request)):
        return adding.add(request, election, sitting)
    if step == "start":
        draft, reviews = booth.held_draft(request, sitting), is_under_way(request, sitting)
        form = BallotForm(election, sitting.key, draft=draft, as_sent=reviews)
    else:
        form, reviews = BallotForm(election, sitting.key, request.POST), step != "change"
    context = {
        "election": election,
        "form": form,
        "sitting": sitting,
        "added": request.GET.get(adding.ADDED),
    }
    if not form.is_valid():
        return render(request, "vote/ballot.html", context, status=400 if form.errors else 200)
    if step not in ("start", "send"):
        # A page that came from a POST could not be reloaded, or gone back to.
        onward = redirect(f"{request.path}?{_REVIEW}" if reviews else request.path)
        if booth.hold_draft(onward, election, sitting, form.as_draft()):
            return onward
    if step != "send":
        return render(request, f"vote/{'review' if reviews else 'ballot'}.html", context)
    if request.POST.get("mark") != sitting.mark and election.takes_votes:
        # The browser does not hold the secret that this form was made for. Casting under a new one
        # would let a resend count twice, so ask again.
        form.add_error(None, _("Your ballot is not in yet. Check it, and send it once more."))
        return render(request, "vote/review.html", context, status=400)
    return _send(request, election, sitting, form)


def _too_late(request: HttpRequest, election: Election, sitting: Sitting) -> HttpResponse:
    if sitting.replacing and casting.has_cast(election, sitting.secret):
        return show_receipt(request, election, sitting.secret, casting.not_replaced(election))
    late = casting.not_counted(election)
    return show(request, election, "not_open", late if is_under_way(request, sitting) else "")


def _send(
    request: HttpRequest, election: Election, sitting: Sitting, form: BallotForm
) -> HttpResponse:
    rankings, no_opinion = form.rankings(), form.no_opinion()
    try:
        if sitting.replacing:
            receipt = casting.replace(election, rankings, sitting.secret, no_opinion)
        else:
            receipt = casting.cast(election, rankings, sitting.secret, sitting.code, no_opinion)
    except Refused as error:
        election.refresh_from_db()
        if error.field == "code":
            # Translators: The reason is a whole sentence about the voter's code.
            refusal = _("This ballot was not counted. %(reason)s") % {"reason": error}
            return show(request, election, "code", refusal)
        if casting.has_cast(election, sitting.secret):
            again = _("This browser had already voted, so this one was not counted.")
            refusal = again if error.field == "secret" else str(error)
            return show_receipt(request, election, sitting.secret, refusal)
        return show(request, election, "not_open", str(error))
    if receipt.detail:
        return show_receipt(request, election, sitting.secret, receipt.detail)
    return done(request, election, sitting)
