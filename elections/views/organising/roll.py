"""The roll: who is on it, their codes and their mail."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from elections import links
from elections.db import search
from elections.display.roll import RollSummary
from elections.errors import Refused
from elections.files import rolls
from elections.forms.roll import CodesForm
from elections.mail import outbox, reminders
from elections.models import Election
from elections.roll import handouts, voters
from elections.serving import once
from elections.views.organising.page import ask, organiser, own_election, posted
from rules.prose.words import counted

_PAGE = 100


@own_election
def roll(request: HttpRequest, election: Election) -> HttpResponse:
    shown, words = request.GET.get("show", ""), request.GET.get("find", "")
    found = voters.matching(election, shown)
    ids = search.ids(found, words, "name", "email")
    page = Paginator(ids, _PAGE).get_page(request.GET.get("page"))
    context = {
        "election": election,
        "roll": RollSummary(election, organiser(request)),
        "page": page,
        "voters": found.filter(pk__in=list(page)).prefetch_related("mail"),
        "filters": {
            "": ["Everyone"],
            "waiting": [f"Yet to {election.words.vote}"],
            "voted": [election.words.voted.capitalize()],
            "trouble": ["Mail problems"],
        },
        "shown": shown,
        "words": words,
    }
    return render(request, "organise/roll.html", context)


@own_election
def export(request: HttpRequest, election: Election) -> StreamingHttpResponse:
    return rolls.response(election)


@own_election
def clear(request: HttpRequest, election: Election) -> HttpResponse:
    return ask(
        request, "clear_roll", lambda: voters.clear(election, organiser(request)), election=election
    )


@own_election
def voter(request: HttpRequest, election: Election, voter_id: int) -> HttpResponse:
    entry = get_object_or_404(election.voters, pk=voter_id)

    def act() -> HttpResponse:
        action, by = request.POST.get("action"), organiser(request)
        if action == "remove":
            voters.remove(election, voter_id, by)
            messages.success(request, f"{entry} is off the roll.")
        elif code := voters.replace_code(election, voter_id, by, show=action == "show"):
            return _slips(request, election, [handouts.Handout.of(election, entry, code)])
        else:
            messages.success(request, f"A new code for {entry} is queued. The old ones are void.")
        return redirect("roll", election.pk)

    roll = RollSummary(election, organiser(request))
    return ask(request, "voter", act, election=election, voter=entry, roll=roll)


@own_election
def codes(request: HttpRequest, election: Election) -> HttpResponse:
    form = CodesForm(posted(request))

    def hand_out() -> HttpResponse:
        chosen = (voters.unmailed if form.cleaned_data["again"] else voters.without_codes)(election)
        printing = form.cleaned_data["shape"] == "slips"
        if not chosen.exists():
            raise Refused(
                "Everyone who needs a code from you has been given one. If you have lost those, "
                "tick the box below."
            )
        if printing:
            links.public("ballot", election)
            handouts.check_slips(chosen.count())
        shown = voters.show_codes(election, chosen, organiser(request))
        given = [handouts.Handout.of(election, *pair) for pair in shown]
        if printing:
            return _slips(request, election, given)
        headers = {"Content-Disposition": f'attachment; filename="codes-{election.pk}.csv"'}
        table = HttpResponse(handouts.table(given), "text/csv; charset=utf-8", headers=headers)
        return once.acted(table)

    roll = RollSummary(election, organiser(request))
    return ask(request, "codes", hand_out, form, election=election, roll=roll)


def _slips(request: HttpRequest, election: Election, given: list[handouts.Handout]) -> HttpResponse:
    context = {"election": election, "handouts": given}
    return once.acted(render(request, "organise/slips.html", context))


@own_election
@require_POST
def test_mail(request: HttpRequest, election: Election) -> HttpResponse:
    outbox.test(election, organiser(request))
    return redirect(election)


@own_election
@require_POST
def retry_mail(request: HttpRequest, election: Election) -> HttpResponse:
    number = outbox.retry(election, organiser(request))
    messages.success(request, f"Queued {counted(number, 'message')} again.")
    return redirect(election)


@own_election
@require_POST
def remind(request: HttpRequest, election: Election) -> HttpResponse:
    number = reminders.send_now(election, organiser(request))
    messages.success(request, f"Queued a reminder to {counted(number, election.voter_noun)}.")
    return redirect(election)
