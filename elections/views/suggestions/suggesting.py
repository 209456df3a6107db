"""The page on which anyone with the link puts a name forward."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from elections import throttles
from elections.errors import Conflict, Refused
from elections.forms.suggestions import SuggestForm
from elections.lifecycle import suggestions
from elections.models import Election
from elections.views.voting.page import voters_page


@voters_page
def suggest(request: HttpRequest, election: Election) -> HttpResponse:
    contests, status = suggestions.collecting(election), 200
    data = request.POST if request.method == "POST" else None
    form = SuggestForm(data, election, contests)
    if form.is_valid():
        address = throttles.address(request)
        try:
            suggestions.suggest(election, form.cleaned_data["contest"], form.typed(), address)
            return redirect(f"{request.path}?sent")
        except Refused as error:
            form.add_error(error.field, str(error))
            status = 409 if isinstance(error, Conflict) else 400
        except throttles.Throttled as error:
            form.add_error(None, str(error))
            status = 429
    elif form.errors:
        status = 400
    page = "sent" if "sent" in request.GET else "suggest" if contests or data else "ended"
    context = {"election": election, "contests": contests, "form": form}
    return render(request, f"suggestions/{page}.html", context, status=status)
