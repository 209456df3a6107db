"""What the pages that change a draft share. Each function gives the action for `ask`."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest

from elections.lifecycle import drafts
from elections.lifecycle.plans import ContestPlan, Plan
from elections.models import Election


def revise(
    request: HttpRequest, election: Election, change: Callable[[Plan], Plan]
) -> Callable[[], None]:
    def save() -> None:
        for note in drafts.revise(election, change):
            messages.info(request, note)

    return save


def contest_in(plan: Plan, contest_id: int) -> ContestPlan:
    return plan.contests[plan.number_of(contest_id) - 1]


def revise_contest(
    request: HttpRequest,
    election: Election,
    contest_id: int,
    change: Callable[[ContestPlan, Plan], ContestPlan],
) -> Callable[[], None]:
    def in_its_place(plan: Plan) -> Plan:
        return plan.with_changed(contest_id, lambda now: change(now, plan))

    return revise(request, election, in_its_place)
