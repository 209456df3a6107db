"""Looking over the options that voters have added to an open poll."""

from django.http import HttpRequest, HttpResponse

from elections.errors import Conflict
from elections.forms.suggestions import AddedForm
from elections.lifecycle import additions, suggestions
from elections.models import Election
from elections.views.organising.page import ask, organiser, own_election, posted


@own_election
def added_options(request: HttpRequest, election: Election, contest_id: int) -> HttpResponse:
    contest = suggestions.contest_of(election, contest_id)
    if not election.is_under_way:
        raise Conflict(f"{election.why_not_voting}.")
    if not contest.settings.voters_can_add:
        raise Conflict(f"Voters cannot add to “{contest}”.")
    form = AddedForm(posted(request), contest)

    def apply() -> None:
        unwanted, stopping = form.cleaned_data.get("unwanted", ()), form.cleaned_data.get("stop")
        additions.moderate(contest, unwanted, bool(stopping), organiser(request))

    return ask(request, "added_options", apply, form, election=election, contest=contest)
