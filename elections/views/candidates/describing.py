"""Writing about a draft's candidates."""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse

from elections.forms.descriptions import DescriptionsForm
from elections.lifecycle.plans import Plan
from elections.models import Election
from elections.views.organising.page import ask, own_election, posted
from elections.views.organising.revising import contest_in, revise_contest


@own_election
def describe(request: HttpRequest, election: Election, contest_id: int) -> HttpResponse:
    contest = contest_in(Plan.of(election), contest_id)
    spare = election.contests.get(pk=contest_id).spare_descriptions
    form = DescriptionsForm(posted(request), contest, spare)
    save = revise_contest(
        request, election, contest_id, lambda now, _: replace(now, descriptions=form.descriptions())
    )
    return ask(request, "describe", save, form, election=election, contest=contest)
