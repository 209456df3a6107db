"""What the organiser's pages share. An election that is someone else's does not exist here."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from elections.errors import Refused
from elections.models import Election, Organiser

View = Callable[..., HttpResponseBase]

_FORM_FIELDS = {"live_results": "results"}


def organiser(request: HttpRequest) -> Organiser:
    """Who is signed in."""
    return cast(Organiser, request.user)


def own_election(view: View) -> View:
    """Give a view the election in its address. A refusal goes back to that election's page."""

    @login_required
    @never_cache
    @wraps(view)
    def guarded(request: HttpRequest, election_id: str, **parts: object) -> HttpResponseBase:
        election = get_object_or_404(Election.objects.run_by(organiser(request)), pk=election_id)
        try:
            return view(request, election, **parts)
        except Refused as error:
            messages.error(request, str(error))
            return redirect(election)

    return guarded


def posted(request: HttpRequest) -> QueryDict | None:
    """What a form is bound to."""
    return request.POST if request.method == "POST" else None


def ask(
    request: HttpRequest,
    template: str,
    act: Callable[[], HttpResponse | None],
    form: forms.Form | None = None,
    **context: Any,
) -> HttpResponse:
    """Show a form or a confirmation, and act once it is sent. A refusal keeps what was typed."""
    form = forms.Form(posted(request)) if form is None else form
    if form.is_valid():
        try:
            return act() or redirect(context["election"])
        except Refused as error:
            field = _FORM_FIELDS.get(error.field or "", error.field)
            form.add_error(field if field in form.fields else None, str(error))
    path = template if "/" in template else f"organise/{template}"
    return render(request, f"{path}.html", context | {"form": form})
