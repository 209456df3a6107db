"""The list of an organiser's elections."""

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Case, Q, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from elections.db import search
from elections.display.overview import overviews
from elections.forms.kinds import KINDS
from elections.models import Election
from elections.views.organising.page import organiser

State = Election.State

_PAGE = 20
_FILTERS = {
    "": ("All", Q()),
    "open": ("Open", Q(state=State.OPEN)),
    "draft": ("Drafts", Q(state=State.DRAFT)),
    "closed": ("Closed", Q(state__in=(State.CLOSING, State.CLOSED))),
}
_OPEN_FIRST = Case(When(state=State.OPEN, then=0), default=1)


@login_required
@never_cache
def dashboard(request: HttpRequest) -> HttpResponse:
    words, shown = request.GET.get("find", ""), request.GET.get("show", "")
    shown = shown if shown in _FILTERS else ""
    own = Election.objects.run_by(organiser(request))
    found = own.filter(_FILTERS[shown][1]).order_by(_OPEN_FIRST, "-created_at", "pk")
    page = Paginator(search.ids(found, words, "title"), _PAGE).get_page(request.GET.get("page"))
    context = {
        "has_any": bool(page) or own.exists(),
        "page": page,
        "overviews": overviews(list(page)),
        "kinds": KINDS.values(),
        "filters": _FILTERS,
        "shown": shown,
        "words": words,
    }
    return render(request, "organise/dashboard.html", context)
