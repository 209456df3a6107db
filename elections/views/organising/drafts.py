"""Changing and previewing a draft."""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from elections.ballots import casting
from elections.forms.ballot import BallotForm
from elections.forms.contest import ContestForm, RuleForm
from elections.forms.election import DetailsForm
from elections.forms.kinds import kind_with
from elections.lifecycle.plans import ContestPlan, Plan
from elections.models import Election
from elections.views.organising.page import ask, own_election, posted
from elections.views.organising.revising import contest_in, revise, revise_contest


@own_election
def edit(request: HttpRequest, election: Election) -> HttpResponse:
    form = DetailsForm(
        posted(request), kind_with(election.access), DetailsForm.initial_for(Plan.of(election))
    )
    return ask(request, "edit", revise(request, election, form.applied_to), form, election=election)


@own_election
def add_contest(request: HttpRequest, election: Election) -> HttpResponse:
    form = ContestForm(
        posted(request), kind_with(election.access), Plan.of(election).contests, None
    )

    def change(plan: Plan) -> Plan:
        return plan.with_contest(len(plan.contests) + 1, form.applied_to(ContestPlan("", ()), plan))

    return ask(request, "contest", revise(request, election, change), form, election=election)


@own_election
def edit_contest(request: HttpRequest, election: Election, contest_id: int) -> HttpResponse:
    plan, kind = Plan.of(election), kind_with(election.access)
    if request.method == "POST" and all(contest.id != contest_id for contest in plan.contests):
        form = ContestForm(request.POST, kind, plan.contests, None)
        form.add_error(None, "This contest has been removed. You can add it again.")
        return render(request, "organise/contest.html", {"election": election, "form": form})
    old = contest_in(plan, contest_id)
    form = ContestForm(posted(request), kind, plan.contests[: plan.number_of(contest_id) - 1], old)
    save = revise_contest(request, election, contest_id, form.applied_to)
    return ask(request, "contest", save, form, election=election, contest=old)


@own_election
def choose_rule(request: HttpRequest, election: Election, contest_id: int) -> HttpResponse:
    contest = contest_in(Plan.of(election), contest_id)
    form = RuleForm(posted(request), contest)
    save = revise_contest(
        request, election, contest_id, lambda now, _: replace(now, **form.cleaned_data)
    )
    return ask(request, "rule", save, form, election=election, contest=contest)


@own_election
def remove_contest(request: HttpRequest, election: Election, contest_id: int) -> HttpResponse:
    contest = contest_in(Plan.of(election), contest_id)
    remove = revise(
        request, election, lambda plan: plan.without_contest(plan.number_of(contest_id))
    )
    return ask(request, "remove_contest", remove, election=election, contest=contest)


@own_election
def preview(request: HttpRequest, election: Election) -> HttpResponse:
    context = {"election": election, "form": BallotForm(election, casting.new_secret())}
    return render(request, "vote/ballot.html", context | {"preview": True})


add_motion = add_contest
