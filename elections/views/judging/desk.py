"""What a judge's page and a pairwise voter's share: take a step, deal, and show the desk.

Each button names a step, such as "place 4 17", by a verb and the indexes of entries. A plain form
is answered with a redirect. static/js/outbox.js asks for the desk alone, and gets it at once.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar, Literal

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import urlencode
from django.utils.translation import gettext

from elections.errors import Conflict, Refused
from elections.judging import boards
from elections.models import Election
from elections.views.booth import Sitting
from elections.views.voting.page import show

Query = Mapping[str, str]
"""The part of an address that says which view of the desk is wanted."""
Context = dict[str, object]


def is_scripted(request: HttpRequest) -> bool:
    return "Desk-Only" in request.headers


def stating(response: HttpResponse, state: Literal["answered", "paused", "stuck"]) -> HttpResponse:
    """Tell the script whether its step is dealt with. It keeps any other, and sends it again."""
    response["Step-State"] = state
    return response


def out_of_date() -> str:
    return gettext("This page was out of date, so that step was not saved.")


def name_at(names: tuple[str, ...], index: str) -> str | None:
    """The entry that a form or an address gives by its index, if there is one."""
    is_number = index.isdecimal() and len(index) < 6
    return names[int(index)] if is_number and int(index) < len(names) else None


def frame(request: HttpRequest, election: Election, template: str) -> Context:
    """What every desk's template needs."""
    return {
        "election": election,
        "contest": election.contests.defer("spare_descriptions").get(),
        "is_open": election.takes_votes,
        "path": request.path,
        "desk_template": template,
        "script": "js/jury.js" if election.is_jury else "js/pairs.js",
    }


@dataclass
class DeskPage(ABC):
    """One request from someone who is known."""

    request: HttpRequest
    election: Election
    sitting: Sitting
    template: ClassVar[str]

    @abstractmethod
    def take(self, verb: str, names: list[str]) -> Query | None:
        """Do a step. Gives the view to show next, or None if the page needs no change."""

    @abstractmethod
    def deal(self) -> None:
        """See that they hold something to judge, if anything is left."""

    @abstractmethod
    def describe(self, query: Query) -> Context:
        """`has_more` must say whether they hold nothing, and could be dealt something."""

    def respond(self) -> HttpResponse:
        if self.is_waiting:
            return self._wait()
        if self.request.method != "POST":
            return self._show(self.request.GET.dict())
        try:
            query = self.take(*self._step())
        except Refused as error:
            self.election.refresh_from_db()
            if self.is_waiting:
                return self._wait()
            self.deal_if_open()
            return self._show({}, str(error))
        if query is None and is_scripted(self.request):
            return stating(HttpResponse(status=204), "answered")
        self.deal_if_open()
        if is_scripted(self.request):
            return self._show(query or {})
        return redirect(self._address(query or {}))

    def deal_if_open(self) -> None:
        if self.election.takes_votes:
            with suppress(Conflict):  # It has just closed, and the step before this is saved.
                self.deal()

    @property
    def is_waiting(self) -> bool:
        return self.election.state == Election.State.DRAFT or self.election.paused

    def _step(self) -> tuple[str, list[str]]:
        verb, *indexes = self.request.POST.get("step", "").split(" ", 2)
        names = boards.read(self.election).entries.names
        named = [name for index in indexes if (name := name_at(names, index))]
        if len(named) < len(indexes):
            raise Refused(out_of_date())
        return verb, named

    def _wait(self) -> HttpResponse:
        is_post = self.request.method == "POST"
        refusal = gettext("That step was not saved.") if is_post else ""
        lost_note = self.request.POST.get("note")
        page = show(self.request, self.election, "not_open", refusal, lost_note=lost_note)
        return stating(page, "paused")

    def _address(self, query: Query) -> str:
        return f"{self.request.path}?{urlencode(query)}" if query else self.request.path

    def _show(self, query: Query, refusal: str = "") -> HttpResponse:
        request = self.request
        context = frame(request, self.election, self.template) | self.describe(query)
        context |= {"sitting": self.sitting, "refusal": refusal, "address": self._address(query)}
        # GET changes nothing, so the script is told to ask.
        context["deals"] = context["has_more"] and request.method != "POST"
        template = str(context["desk_template"]) if is_scripted(request) else "judge/page.html"
        page = render(request, template, context, status=409 if refusal else 200)
        return stating(page, "answered")
