"""Where a voter who has lost their link asks for it again."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from elections import throttles
from elections.errors import Conflict, Refused
from elections.mail import lost_links
from elections.models import Election
from elections.views.voting.page import voters_page


@voters_page
def lost_link(request: HttpRequest, election: Election) -> HttpResponse:
    typed, error, status = request.POST.get("email", ""), "", 200
    if request.method == "POST":
        try:
            lost_links.ask(election, typed, throttles.address(request))
        except Refused as refusal:
            error, status = str(refusal), 409 if isinstance(refusal, Conflict) else 400
        else:
            return redirect(f"{request.path}?sent")
    context = {
        "election": election,
        "why_not": lost_links.why_not(election),
        "answer": lost_links.answer() if "sent" in request.GET else "",
        "typed": typed,
        "error": error,
    }
    return render(request, "vote/lost_link.html", context, status=status)
