"""Creating or copying an election, and changing it while it is a draft."""

from collections.abc import Callable
from dataclasses import replace

from django.db import transaction
from django.utils import timezone

from elections import log
from elections.db import locks
from elections.errors import Conflict, Refused
from elections.lifecycle.plans import ContestPlan, Plan
from elections.limits import MAX_NAME_LENGTH
from elections.models import Candidate, Contest, Election, Organiser
from elections.roll import voters
from elections.roll.entries import Entry
from rules.ballots.names import as_seen
from rules.documents import plain
from rules.election.settings import DEFAULT_RULE, ContestSettings, settings_among
from rules.prose.words import one_line
from rules.registry import DEFAULT_RULES


@transaction.atomic
def create(owner: Organiser, plan: Plan) -> Election:
    """Make a draft."""
    election = _apply(Election(owner=owner), plan)
    log.write(election, owner, "created", "Created the election.")
    return election


@transaction.atomic
def revise(election: Election, change: Callable[[Plan], Plan]) -> Election:
    """Change a draft as it now is, so that organisers who edit different parts lose nothing."""
    election = locks.draft(election)
    plan = change(Plan.of(election))
    if plan.access != Election.Access.ROLL and election.voters.exists():
        raise Refused("The roll has voters on it. Remove them first.", "access")
    election.contests.all().delete()
    return _apply(election, plan)


@transaction.atomic
def copy(election: Election, by: Organiser, with_roll: bool) -> Election:
    """A new draft with the same ballot and settings. Dates, codes and ballots stay behind."""
    if election.access == Election.Access.UPLOAD:
        raise Conflict("An uploaded file has no ballot to copy.")
    plan = Plan.of(election)
    contests = [
        replace(c, seats=max(1, min(c.seats, len(c.candidates) - 1))) for c in plan.contests
    ]
    title = f"Copy of {plan.title}"[:MAX_NAME_LENGTH]
    new = create(by, replace(plan, title=title, contests=contests, opens_at=None, closes_at=None))
    if with_roll and election.has_roll and not election.erased_at:
        voters.add(new, [Entry(*pair) for pair in election.voters.values_list("name", "email")], by)
    return new


def _title(typed: str) -> str:
    title = one_line(typed)
    return title if as_seen(title) else "Untitled"


def _settings(wanted: ContestPlan, election: Election) -> ContestSettings:
    return replace(
        ContestSettings(**settings_among(vars(wanted))),
        excludes=tuple(sorted(set(wanted.excludes))),
        # A roll's election is binding, so its rule is never left to a default.
        rule=wanted.rule or ("" if election.has_roll else DEFAULT_RULE),
        beside=DEFAULT_RULES,
    )


def _apply(election: Election, plan: Plan) -> Election:
    plan.check()
    for name in ("opens_at", "closes_at"):
        moment = plan.details[name]
        if moment and moment != getattr(election, name) and moment <= timezone.now():
            raise Refused("That time has passed.", name)
    for name, value in plan.details.items():
        setattr(election, name, value)
    election.title = _title(plan.title)
    election.save()
    for number, wanted in enumerate(plan.contests, 1):
        contest = Contest.objects.create(
            election=election,
            number=number,
            title=_title(wanted.title),
            stored_settings=plain(_settings(wanted, election)),
        )
        described = wanted.descriptions
        Candidate.objects.bulk_create(
            Candidate(contest=contest, index=index, name=name, description=described.get(name, ""))
            for index, name in enumerate(wanted.candidates)
        )
    return election
