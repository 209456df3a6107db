"""Changing and previewing a draft."""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from elections.ballots import casting
from elections.errors import Conflict
from elections.forms.ballot import BallotForm
from elections.forms.contest import ContestForm, RuleForm
from elections.forms.election import DetailsForm
from elections.forms.judged import EntriesForm
from elections.forms.kinds import kind_of
from elections.forms.motion import MotionForm
from elections.lifecycle.plans import ContestPlan, Plan
from elections.models import Election
from elections.views.judging import preview as judging
from elections.views.organising.page import ask, own_election, posted
from elections.views.organising.revising import contest_in, revise, revise_contest


@own_election
def edit(request: HttpRequest, election: Election) -> HttpResponse:
    form = DetailsForm(
        posted(request), kind_of(election), DetailsForm.initial_for(Plan.of(election))
    )
    return ask(request, "edit", revise(request, election, form.applied_to), form, election=election)


@own_election
def add_contest(request: HttpRequest, election: Election) -> HttpResponse:
    earlier = Plan.of(election).contests
    form = ContestForm(posted(request), kind_of(election), earlier, None)
    return _add(request, election, "contest", form)


@own_election
def add_motion(request: HttpRequest, election: Election) -> HttpResponse:
    return _add(request, election, "motion", MotionForm(posted(request), election.has_roll))


def _add(
    request: HttpRequest, election: Election, page: str, form: ContestForm | MotionForm
) -> HttpResponse:
    if election.is_judged:
        raise Conflict(f"Nothing else can be asked in this {election.kind_name}.")

    def change(plan: Plan) -> Plan:
        return plan.with_contest(len(plan.contests) + 1, form.applied_to(ContestPlan("", ()), plan))

    return ask(request, page, revise(request, election, change), form, election=election)


@own_election
def edit_contest(request: HttpRequest, election: Election, contest_id: int) -> HttpResponse:
    plan = Plan.of(election)
    is_gone = request.method == "POST" and all(each.id != contest_id for each in plan.contests)
    old = None if is_gone else contest_in(plan, contest_id)
    page, form = _form_of(request, election, plan, old)
    if is_gone:
        form.add_error(None, f"This {page} has been removed. You can add it again.")
        return render(request, f"organise/{page}.html", {"election": election, "form": form})
    save = revise_contest(request, election, contest_id, form.applied_to)
    return ask(request, page, save, form, election=election, contest=old)


def _form_of(
    request: HttpRequest, election: Election, plan: Plan, old: ContestPlan | None
) -> tuple[str, ContestForm | MotionForm | EntriesForm]:
    """The page and the form that edit a contest. For one that is gone, those that were sent."""
    if election.is_judged:
        return "entries", EntriesForm(posted(request), kind_of(election), plan.contests[0])
    if old.is_motion if old else "needs" in request.POST:
        return "motion", MotionForm(posted(request), election.has_roll, old)
    earlier = plan.contests[: plan.contests.index(old)] if old else plan.contests
    return "contest", ContestForm(posted(request), kind_of(election), earlier, old)


@own_election
def choose_rule(request: HttpRequest, election: Election, contest_id: int) -> HttpResponse:
    if election.is_judged:
        raise Conflict(f"This {election.kind_name} has no rule to choose.")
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
    if election.is_judged:
        return judging.preview(request, election)
    context = {"election": election, "form": BallotForm(election, casting.new_secret())}
    return render(request, "vote/ballot.html", context | {"preview": True})
