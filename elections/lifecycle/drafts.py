"""Creating or copying an election, and changing it while it is a draft."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from elections import log
from elections.db import locks
from elections.errors import Conflict, Refused
from elections.lifecycle import matching
from elections.lifecycle.plans import ContestPlan, Plan
from elections.limits import MAX_NAME_LENGTH
from elections.models import Candidate, Contest, Election, Organiser
from elections.roll import voters
from elections.roll.entries import Entry
from rules.ballots.names import as_seen
from rules.documents import plain
from rules.election import events
from rules.election.settings import DEFAULT_RULE, ContestSettings, settings_among
from rules.prose.words import all_of, listed, one_line
from rules.registry import DEFAULT_RULES

_COPY = "Copy of "
_MOST_SPARE = 200
_WRITTEN = ("index", "name", "description", "affiliation")
_written = attrgetter(*_WRITTEN)


@transaction.atomic
def create(owner: Organiser, plan: Plan) -> Election:
    """Make a draft. Its contests are new, even if the plan was taken from another election."""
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
    return _apply(election, plan)


@transaction.atomic
def copy(election: Election, by: Organiser, with_roll: bool) -> Election:
    """A new draft with the same ballot and settings. Dates, codes and ballots stay behind."""
    if election.access == Election.Access.UPLOAD:
        raise Conflict("An uploaded file has no ballot to copy.")
    plan = Plan.of(election)
    contests = [replace(c, seats=max(1, min(c.seats, len(c.names) - 1))) for c in plan.contests]
    title = f"{_COPY}{plan.title}"[:MAX_NAME_LENGTH]
    new = create(by, replace(plan, title=title, contests=contests, opens_at=None, closes_at=None))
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
    return replace(
        ContestSettings(**settings_among(vars(wanted))),
        excludes=tuple(sorted(set(wanted.excludes))),
        # A roll's election is binding, so its rule is never left to a default.
        rule=wanted.rule or ("" if election.has_roll else DEFAULT_RULE),
        beside=DEFAULT_RULES,
    )


def _apply(election: Election, plan: Plan) -> list[str]:
    plan.check()
    for name in ("opens_at", "closes_at"):
        moment = plan.details[name]
        if moment and moment != getattr(election, name) and moment <= timezone.now():
            raise Refused("That time has passed.", name)
    for name, value in plan.details.items():
        setattr(election, name, value)
    election.title = _title(plan.title)
    election.save()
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
        contest.rule_is_default = not wanted.rule
        contest.save()
        notes += _store_candidates(contest, wanted)
    return notes


def _store_candidates(contest: Contest, wanted: ContestPlan) -> list[str]:
    old = list(contest.candidates.all())
    matched = matching.candidates([candidate.name for candidate in old], wanted.names)
    new = []
    for index, name in enumerate(wanted.names):
        candidate = Candidate(contest=contest, index=index, name=name)
        candidate.description = contest.spare_descriptions.get(name, "")
        if index in matched:
            before = old[matched[index]]
            candidate.pk = before.pk
            if before.name == name or matching.likeness(before.name, name):
                candidate.description = before.description
                candidate.affiliation = before.affiliation
        candidate.description = wanted.descriptions.get(name, candidate.description)
        candidate.affiliation = wanted.affiliations.get(name, candidate.affiliation)
        new.append(candidate)
    kept = {candidate.pk: candidate for candidate in new if candidate.pk}
    changed = [kept[c.pk] for c in old if c.pk in kept and _written(c) != _written(kept[c.pk])]
    contest.candidates.exclude(pk__in=kept).delete()
    # Indexes are unique too.
    moving = contest.candidates.filter(pk__in=[candidate.pk for candidate in changed])
    moving.update(index=F("index") + max(len(old), len(new)))
    Candidate.objects.bulk_update(changed, _WRITTEN)
    Candidate.objects.bulk_create(candidate for candidate in new if not candidate.pk)
    _keep_spare_descriptions(contest, old, new)
    return list(_notes(contest, old, kept))


def _keep_spare_descriptions(contest: Contest, old: list[Candidate], new: list[Candidate]) -> None:
    """A new name may be the same person's in a way that no spelling shows, so nothing is lost."""
    names, used = {c.name for c in new}, {c.description for c in new} | {""}
    known = contest.spare_descriptions | {c.name: c.description for c in old}
    spare = [(name, text) for name, text in known.items() if name not in names and text not in used]
    contest.spare_descriptions = dict(spare[-_MOST_SPARE:])
    contest.save(update_fields=["spare_descriptions"])


def _notes(contest: Contest, old: list[Candidate], kept: dict[int, Candidate]) -> Iterator[str]:
    carried, dropped = [], []
    for before in old:
        now = kept.get(before.pk)
        if not before.description or (now and now.name == before.name):
            continue
        if now and now.description == before.description:
            carried.append(f"“{now}” keeps the description of “{before}”")
        else:
            dropped.append(f"“{before}”")
    if carried:
        yield f"In “{contest}”, {all_of(carried)}."
    if dropped:
        what, they = ("descriptions", "They are") if dropped[1:] else ("description", "It is")
        yield (
            f"In “{contest}”, this removed the {what} of {listed(dropped)}. {they} kept under "
            f"“Describe the {contest.election.noun}s”, to give to someone else."
        )
