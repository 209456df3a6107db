"""Adding an option from the ballot page, without losing the ranking so far."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext

from elections import throttles
from elections.errors import Refused
from elections.forms.ballot import BallotForm
from elections.lifecycle import additions
from elections.models import Election
from elections.views import booth
from elections.views.booth import Sitting

ADDED = "added"
"""In an address, the key of the row that has just been added."""


def is_half_done(request: HttpRequest) -> bool:
    """Whether something is typed in a box for adding, which going on would drop."""
    return any(
        key.startswith("option-") and request.POST.get(key, "").strip() for key in request.POST
    )


def add(request: HttpRequest, election: Election, sitting: Sitting) -> HttpResponse:
    """Add what was typed, and come back to the ballot at that contest."""
    typed = {
        contest.number: request.POST.get(f"option-{contest.number}", "")
        for contest in election.contests.all()
        if contest.settings.voters_can_add
    }
    number, name, problem, status = _meant(request.POST.get("add", ""), typed), "", "", 200
    if "add" not in request.POST:
        problem = gettext("Press “Add” to put this on the ballot, or empty the box.")
    elif number:
        try:
            name = additions.add_option(election, number, typed[number], throttles.address(request))
            del typed[number]
        except Refused as error:
            problem, status = str(error), 400
        except throttles.Throttled as error:
            problem, status = str(error), 429
    form = BallotForm(election, sitting.key, request.POST)
    form.keep_options(typed, {number: problem})
    added = form.key_of(number, name)
    if form.is_valid() and not (problem or any(typed.values())):
        place = f"?{ADDED}={added}#contest-{number}" if added else ""
        onward = redirect(request.path + place)
        if booth.hold_draft(onward, election, sitting, form.as_draft()):
            return onward
    context = {"election": election, "form": form, "sitting": sitting, "added": added}
    return render(request, "vote/ballot.html", context, status=400 if form.errors else status)


def _meant(pressed: str, typed: dict[int, str]) -> int:
    """The contest to add to, or 0. Without scripts, Enter presses a button that names none."""
    if pressed:
        return next((number for number in typed if str(number) == pressed), 0)
    return next((number for number, text in typed.items() if text.strip()), 0)
