"""Creating or copying an election, and changing it while it is a draft."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from elections import log
from elections.db import locks
from elections.errors import Conflict, Refused
from elections.lifecycle import candidates, matching, pictures
from elections.lifecycle.plans import ContestPlan, Plan
from elections.limits import MAX_NAME_LENGTH
from elections.models import Bar, Contest, Election, Organiser
from elections.roll import voters
from elections.roll.entries import Entry
from rules.ballots.names import as_seen
from rules.documents import plain
from rules.election import events
from rules.election.settings import DEFAULT_RULE, JUDGING_RULE, ContestSettings, settings_among
from rules.prose.words import one_line
from rules.registry import DEFAULT_RULES

_COPY = "Copy of "


@transaction.atomic
def create(owner: Organiser, plan: Plan, is_copy: bool = False) -> Election:
    """Make a draft. Its contests are new, even if the plan was taken from another election."""
    plan.check(plan.contests if is_copy else ())
    election = Election(owner=owner)
    _apply(election, replace(plan, contests=[replace(c, id=None) for c in plan.contests]))
    log.write(election, owner, events.Created())
    return election


@transaction.atomic
def revise(election: Election, change: Callable[[Plan], Plan]) -> list[str]:
    """Change a draft as it now is, so that organisers who edit different parts lose nothing.

    Gives a note on the descriptions that went to a corrected name, or were removed with a name.
    """
    election = locks.draft(election)
    before = Plan.of(election)
    plan = _without_the_originals_title(before, change(before))
    if plan.access != Election.Access.ROLL and election.voters.exists():
        raise Refused("The roll has voters on it. Remove them first.", "access")
    plan.check(before.contests)
    pictures.discard_unused_after_commit()
    return _apply(election, plan)


@transaction.atomic
def copy(election: Election, by: Organiser, with_roll: bool) -> Election:
    """A new draft with the same ballot and settings. Dates, codes and ballots stay behind."""
    if election.access == Election.Access.UPLOAD:
        raise Conflict("An uploaded file has no ballot to copy.")
    pictures.hold(election)
    plan = replace(Plan.of(election), opens_at=None, closes_at=None, candidates_published=False)
    contests = [replace(c, seats=max(1, min(c.seats, len(c.names) - 1))) for c in plan.contests]
    title = f"{_COPY}{plan.title}"[:MAX_NAME_LENGTH]
    new = create(by, replace(plan, title=title, contests=contests), is_copy=True)
    if election.is_judged:
        new.contests.update(least_looks=election.contests.get().least_looks)
    if with_roll and election.has_roll and not election.erased_at:
        voters.add(new, [Entry(*pair) for pair in election.voters.values_list("name", "email")], by)
    return new


def _without_the_originals_title(before: Plan, plan: Plan) -> Plan:
    """A copy's only contest still has the original's title, until the copy gets one of its own."""
    original = before.title
    while original.startswith(_COPY):
        original = original.removeprefix(_COPY)
    titles = {contest.title for contest in (*before.contests, *plan.contests)}
    if len(plan.contests) > 1 or before.title in (plan.title, original) or len(titles) > 1:
        return plan
    (contest,) = plan.contests
    is_cut = len(before.title) == MAX_NAME_LENGTH
    named_so = contest.title.startswith(original) if is_cut else contest.title == original
    return plan.with_contest(1, replace(contest, title=plan.title)) if named_so else plan


def _title(typed: str) -> str:
    title = one_line(typed)
    return title if as_seen(title) else "Untitled"


def _settings(wanted: ContestPlan, election: Election) -> ContestSettings:
    if wanted.is_motion:
        return ContestSettings(
            kind="motion", threshold=wanted.threshold, threshold_of=wanted.threshold_of, beside=()
        )
    if wanted.is_judged:
        chosen = ContestSettings(kind=wanted.kind, seats=wanted.seats, goal=wanted.goal)
        return replace(chosen, rule=JUDGING_RULE, unranked="ignored", beside=())
    return replace(
        ContestSettings(**settings_among(vars(wanted))),
        excludes=tuple(sorted(set(wanted.excludes))),
        # A roll's election is binding, so its rule is never left to a default.
        rule=wanted.rule or ("" if election.has_roll else DEFAULT_RULE),
        beside=wanted.beside if election.access == Election.Access.UPLOAD else DEFAULT_RULES,
    )


def _apply(election: Election, plan: Plan) -> list[str]:
    for name in ("opens_at", "closes_at"):
        moment = plan.details[name]
        if moment and moment != getattr(election, name) and moment <= timezone.now():
            raise Refused("That time has passed.", name)
    for name, value in plan.details.items():
        setattr(election, name, value)
    election.title, election.organisation = _title(plan.title), one_line(plan.organisation)
    election.judged_as = plan.judged_as
    election.save()
    if not election.is_jury:
        Bar.objects.filter(voter__election=election).delete()
    return _store_contests(election, plan.contests)


def _store_contests(election: Election, plans: Sequence[ContestPlan]) -> list[str]:
    old = list(election.contests.all())
    kept = {now: old[before] for now, before in matching.contests(old, plans).items()}
    election.contests.exclude(pk__in=[contest.pk for contest in kept.values()]).delete()
    # Numbers are unique after each row's change, so all first move past both old and new ones.
    election.contests.update(number=F("number") + max(len(old), len(plans)))
    notes = []
    for position, wanted in enumerate(plans):
        contest = kept.get(position) or Contest(election=election)
        contest.number, contest.title = position + 1, _title(wanted.title)
        contest.stored_settings = plain(_settings(wanted, election))
        contest.text, contest.takes_suggestions = wanted.text, wanted.takes_suggestions
        contest.rule_is_default = wanted.is_judged or not wanted.rule
        contest.save()
        notes += candidates.store(contest, wanted)
    return notes
