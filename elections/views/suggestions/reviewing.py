"""The organiser's pages of suggestions."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from elections.errors import Refused
from elections.forms.suggestions import AcceptForm, DecisionForm, MergeForm
from elections.lifecycle import shortlisting, suggestions
from elections.lifecycle.likely import Likely
from elections.models import Contest, Election, Suggestion
from elections.views.organising.page import ask, own_election, posted
from rules.prose.words import counted

_PAGE = 100


@own_election
@require_POST
def collect(request: HttpRequest, election: Election, contest_id: int) -> HttpResponse:
    suggestions.collect(election, contest_id, request.POST.get("collect") == "start")
    return redirect(f"{election.get_absolute_url()}#suggestions-{contest_id}")


@own_election
def review(request: HttpRequest, election: Election, contest_id: int) -> HttpResponse:
    contest, form = suggestions.contest_of(election, contest_id), DecisionForm(posted(request))
    if not form.is_valid():
        return render(request, "suggestions/list.html", _listing(request, contest))
    query = request.GET.copy()
    query.pop("decided", None)
    try:
        decided = _decide(request, contest, **form.cleaned_data)
    except Refused as error:
        messages.error(request, str(error))
        decided = None
    return _to_the_list(contest, decided, query)


def _decide(
    request: HttpRequest, contest: Contest, action: str, ids: list[int], seen: int, candidate: str
) -> Suggestion | None:
    """Do what a button asks. Gives the suggestion, if it was about one."""
    election = contest.election
    match action, ids:
        case "accept", [one]:
            return shortlisting.accept(election, one, seen=seen)
        case "merge", [one]:
            return shortlisting.merge(election, one, candidate)
        case "decline", [one]:
            return shortlisting.decline(election, one)
        case "undo", [one]:
            return shortlisting.undo(election, one)
        case "accept-all", _:
            done = shortlisting.accept_all(election, contest.pk, ids, seen)
            messages.success(request, f"Accepted {counted(done, 'name')}.")
        case "decline-all", _:
            done = shortlisting.decline_all(election, contest.pk, ids)
            messages.success(request, f"Declined {counted(done, 'name')}.")
        case _:
            raise Refused("That is not something that this page can do.")
    return None


def _to_the_list(contest: Contest, decided: Suggestion | None, query: QueryDict) -> HttpResponse:
    """A row that was just decided stays where it was, and the browser goes back to it."""
    if decided:
        query["decided"] = str(decided.pk)
    row = f"suggestion-{decided.pk}" if decided else None
    args = [contest.election_id, contest.pk]
    return redirect(reverse("suggestions", args=args, query=query, fragment=row))


def _listing(request: HttpRequest, contest: Contest) -> dict[str, Any]:
    every = contest.suggestions.all()
    tabs = {
        "waiting": ("Waiting", every.waiting()),
        "accepted": ("Accepted", every.on_the_ballot()),
        "declined": ("Declined", every.declined()),
    }
    shown = request.GET.get("show", "")
    shown, decided = shown if shown in tabs else "waiting", request.GET.get("decided", "")
    rows = tabs[shown][1]
    if decided.isdecimal() and len(decided) < 19:
        rows |= every.filter(pk=decided)
    page = Paginator(rows.in_full(), _PAGE).get_page(request.GET.get("page"))
    waiting = [each for each in page if each.state == Suggestion.State.WAITING]
    likely = Likely(candidate.name for candidate in contest.nominees)
    return {
        "election": contest.election,
        "contest": contest,
        "tabs": [(value, label, found.count()) for value, (label, found) in tabs.items()],
        "shown": shown,
        "page": page,
        "rows": [(each, each in waiting and likely.match(each.name)) for each in page],
        "waiting": waiting,
        "seen": max((p.pk for each in page for p in each.proposals.all()), default=0),
        "is_full": suggestions.room(contest) <= 0,
        "has_proposers": suggestions.proposals(contest.election).exclude(proposer="").exists(),
    }


@own_election
def suggestion(request: HttpRequest, election: Election, suggestion_id: int) -> HttpResponse:
    found, merging = shortlisting.find(election, suggestion_id), "candidate" in request.POST
    accept = AcceptForm(None if merging else posted(request), found)
    merge = MergeForm(posted(request) if merging else None, found)

    def decide() -> HttpResponse:
        if merging:
            shortlisting.merge(election, found.pk, merge.cleaned_data["candidate"])
        else:
            shortlisting.accept(election, found.pk, **accept.cleaned_data)
        return _to_the_list(found.contest, found, request.GET.copy())

    context = {"election": election, "suggestion": found, "accept": accept, "merge": merge}
    return ask(request, "suggestion", decide, merge if merging else accept, **context)


@own_election
def delete_declined(request: HttpRequest, election: Election, contest_id: int) -> HttpResponse:
    contest = suggestions.contest_of(election, contest_id)

    def delete() -> HttpResponse:
        shortlisting.delete_declined(election, contest_id)
        return redirect("suggestions", election.pk, contest_id)

    return ask(request, "delete_declined", delete, election=election, contest=contest)


@own_election
def erase_proposers(request: HttpRequest, election: Election) -> HttpResponse:
    def erase() -> None:
        suggestions.erase_proposers(election)
        messages.success(request, "The proposers' names are deleted.")

    return ask(request, "erase_proposers", erase, election=election)
