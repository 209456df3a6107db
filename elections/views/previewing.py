"""What the previews of ballots and of voters share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from uuid import UUID

from django.conf import settings
from django.forms import BoundField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from elections.db import pending
from elections.db.pending import Ticket
from elections.files.previews import HeldFiles
from elections.forms import changes
from elections.forms.reading import Attempt, ReadingForm
from elections.models import Election
from elections.views.organising.page import organiser
from rules.formats.options import TableOptions
from rules.formats.tables.mapping import Role


def begin(request: HttpRequest, ticket: Ticket) -> HttpResponse:
    """Go to a new preview, under the page that took its files. The browser keeps its secret."""
    path = f"{request.path}{ticket.key}/"
    response = redirect(path)
    response.set_cookie(
        _cookie(ticket.key),
        ticket.secret,
        max_age=pending.KEPT_FOR,
        path=path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def opened(request: HttpRequest, key: UUID, election: Election | None = None) -> HeldFiles:
    """This browser's preview."""
    return HeldFiles(
        Ticket(str(key), request.COOKIES.get(_cookie(str(key)), "")), organiser(request), election
    )


def take_changes(
    request: HttpRequest, preview: HeldFiles, kind: type[TableOptions]
) -> HttpResponse | None:
    """Keep what is posted and go back to the preview. None to show it or to confirm it."""
    if request.method != "POST":
        return None
    choices, as_shown = changes.chosen(request.POST.dict(), preview.choices, kind)
    confirms = "confirm" in request.POST
    if confirms and not as_shown and not choices.refusal:
        choices = replace(
            choices, refusal="The file is now read another way. Check it, and confirm again."
        )
    preview.choose(choices)
    return None if confirms and as_shown else redirect(request.path)


def context(
    held: HeldFiles,
    attempts: Sequence[Attempt],
    roles: Mapping[str, Role],
    fields: Iterable[BoundField] = (),
) -> dict[str, object]:
    """What `preview.html` needs. `fields` are the page's own, besides those of each file."""
    readings = [ReadingForm(attempts, number, roles) for number in range(len(attempts))]
    state = changes.state(held.choices, chain(*readings, fields))
    return {"readings": readings, "refusal": held.choices.refusal, "state": state}


def _cookie(key: str) -> str:
    return f"preview-{key}"
