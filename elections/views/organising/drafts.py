"""Changing and previewing a draft."""

from collections.abc import Callable
from dataclasses import replace

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from elections.ballots import casting
from elections.forms.ballot import BallotForm
from elections.forms.contest import ContestForm, DescriptionsForm, RuleForm
from elections.forms.election import DetailsForm
from elections.lifecycle import drafts
from elections.lifecycle.plans import ContestPlan, Plan
from elections.models import Election
from elections.views.organising.page import ask, own_election, posted


def _revise(
    request: HttpRequest, election: Election, change: Callable[[Plan], Plan]
) -> Callable[[], None]:
    def save() -> None:
        for note in drafts.revise(election, change):
            messages.info(request, note)

    return save


def _contest(plan: Plan, number: int) -> ContestPlan:
    if not 1 <= number <= len(plan.contests):
        raise Http404
    return plan.contests[number - 1]


@own_election
def edit(request: HttpRequest, election: Election) -> HttpResponse:
    form = DetailsForm(posted(request), initial=DetailsForm.initial_for(Plan.of(election)))
    return ask(
        request, "edit", _revise(request, election, form.applied_to), form, election=election
    )


@own_election
def add_contest(request: HttpRequest, election: Election) -> HttpResponse:
    form = ContestForm(posted(request), Plan.of(election).contests, None)

    def change(plan: Plan) -> Plan:
        added = form.contest(form.cleaned_data["candidates"])
        return plan.with_contest(len(plan.contests) + 1, added)

    return ask(request, "contest", _revise(request, election, change), form, election=election)


@own_election
def edit_contest(request: HttpRequest, election: Election, number: int) -> HttpResponse:
    plan = Plan.of(election)
    old = _contest(plan, number)
    form = ContestForm(posted(request), plan.contests[: number - 1], old)

    def change(plan: Plan) -> Plan:
        return plan.with_contest(number, form.applied_to(_contest(plan, number)))

    return ask(
        request, "contest", _revise(request, election, change), form, election=election, contest=old
    )


@own_election
def choose_rule(request: HttpRequest, election: Election, number: int) -> HttpResponse:
    contest = _contest(Plan.of(election), number)
    form = RuleForm(posted(request), contest)

    def change(plan: Plan) -> Plan:
        return plan.with_contest(number, replace(_contest(plan, number), **form.cleaned_data))

    return ask(
        request,
        "rule",
        _revise(request, election, change),
        form,
        election=election,
        contest=contest,
    )


@own_election
def describe(request: HttpRequest, election: Election, number: int) -> HttpResponse:
    contest = _contest(Plan.of(election), number)
    form = DescriptionsForm(posted(request), contest)

    def change(plan: Plan) -> Plan:
        described = replace(_contest(plan, number), descriptions=form.descriptions())
        return plan.with_contest(number, described)

    save = _revise(request, election, change)
    return ask(request, "describe", save, form, election=election, contest=contest)


@own_election
def remove_contest(request: HttpRequest, election: Election, number: int) -> HttpResponse:
    contest = _contest(Plan.of(election), number)
    remove = _revise(request, election, lambda plan: plan.without_contest(number))
    return ask(request, "remove_contest", remove, election=election, contest=contest)


@own_election
def preview(request: HttpRequest, election: Election) -> HttpResponse:
    context = {"election": election, "form": BallotForm(election, casting.new_secret())}
    return render(request, "vote/ballot.html", context | {"preview": True})
