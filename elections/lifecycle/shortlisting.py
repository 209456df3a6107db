"""Deciding on a draft's suggestions. Asking again for what is already so succeeds.

A decision that another organiser has made meanwhile is never overturned without a word.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace

from django.db import transaction

from elections.db import locks, wipe
from elections.errors import Conflict, Refused
from elections.lifecycle import drafts, plans, suggestions
from elections.lifecycle.plans import Plan
from elections.limits import most_candidates
from elections.models import Contest, Election, Suggestion
from rules.ballots.names import as_seen
from rules.prose.words import counted, one_line

State = Suggestion.State


def find(election: Election, suggestion_id: int) -> Suggestion:
    """A suggestion that a stale page may name."""
    found = Suggestion.objects.filter(contest__election=election, pk=suggestion_id).first()
    if found is None:
        raise Conflict("That suggestion has been deleted.")
    return found


@transaction.atomic
def accept(
    election: Election,
    suggestion_id: int,
    name: str | None = None,
    statement: str | None = None,
    seen: int | None = None,
) -> Suggestion:
    """Put a suggestion on the ballot, or merge it if its name is there.

    `name` and `statement` correct what was sent. `seen` is the last proposal that the organiser was
    shown, so that words which came later are not published unread.
    """
    election = locks.draft(election)
    suggestion = find(election, suggestion_id)
    if suggestion.candidate and _changes_nothing(suggestion, name, statement):
        return suggestion
    _require_waiting(suggestion)
    wanted = suggestion.name if name is None else one_line(name)
    if not as_seen(wanted):
        raise Refused("Give a name.", "name")
    words = suggestion.statement(seen) if statement is None else statement
    _put_on_the_ballot(election, suggestion.contest, {suggestion: (wanted, words)})
    return suggestion


@transaction.atomic
def accept_all(election: Election, contest_id: int, ids: Collection[int], seen: int) -> int:
    """Accept all of these that are still waiting, or none if they do not fit. Gives how many."""
    election = locks.draft(election)
    contest = suggestions.contest_of(election, contest_id)
    waiting = contest.suggestions.waiting().filter(pk__in=ids).in_full()
    wanted = {each: (each.name, each.statement(seen)) for each in waiting}
    _put_on_the_ballot(election, contest, wanted)
    return len(wanted)


@transaction.atomic
def merge(election: Election, suggestion_id: int, name: str) -> Suggestion:
    """Count a suggestion as one for a candidate who stands already. The ballot does not change."""
    suggestion = find(locks.draft(election), suggestion_id)
    candidate = suggestions.namesake(suggestion.contest, one_line(name))
    if candidate is None:
        raise Refused(f"“{name}” is not standing in “{suggestion.contest}”.", "candidate")
    if suggestion.candidate != candidate:
        _require_waiting(suggestion)
        suggestion.candidate, suggestion.merged = candidate, True
        suggestion.save()
    return suggestion


@transaction.atomic
def decline(election: Election, suggestion_id: int) -> Suggestion:
    """Keep a name off the ballot. It stays declined if it is suggested again."""
    suggestion = find(locks.draft(election), suggestion_id)
    if not suggestion.declined:
        _require_waiting(suggestion)
        suggestion.declined = True
        suggestion.save()
    return suggestion


@transaction.atomic
def decline_all(election: Election, contest_id: int, ids: Collection[int]) -> int:
    """Decline all of these that are still waiting. Gives how many."""
    contest = suggestions.contest_of(locks.draft(election), contest_id)
    return contest.suggestions.waiting().filter(pk__in=ids).update(declined=True)


@transaction.atomic
def undo(election: Election, suggestion_id: int) -> Suggestion:
    """Have a declined or merged suggestion wait again."""
    suggestion = find(locks.draft(election), suggestion_id)
    if suggestion.state == State.ACCEPTED:
        raise Conflict(
            f"“{suggestion.candidate}” is on the ballot. To take the name off, edit the "
            f"{election.contest_noun}."
        )
    suggestion.candidate, suggestion.declined = None, False
    suggestion.save()
    return suggestion


@transaction.atomic
def delete_declined(election: Election, contest_id: int) -> None:
    """Forget what was declined, which makes room for more."""
    contest = suggestions.contest_of(locks.exclusive(election), contest_id)
    if contest.suggestions.declined().delete()[0]:
        wipe.erase_after_commit()


def _changes_nothing(suggestion: Suggestion, name: str | None, statement: str | None) -> bool:
    candidate = suggestion.candidate
    assert candidate
    same_name = as_seen(one_line(name or suggestion.name)) == as_seen(candidate.name)
    if suggestion.merged:
        return same_name
    return (same_name or name is None) and statement in (None, candidate.description)


def _require_waiting(suggestion: Suggestion) -> None:
    if suggestion.candidate:
        raise Conflict(f"“{suggestion}” is on the ballot already, as “{suggestion.candidate}”.")
    if suggestion.declined:
        raise Conflict(f"“{suggestion}” has been declined. Undo that first.")


def _put_on_the_ballot(
    election: Election, contest: Contest, wanted: Mapping[Suggestion, tuple[str, str]]
) -> None:
    """Give each suggestion the candidate of its name, who is made with its words if need be."""
    there = {as_seen(candidate.name) for candidate in contest.nominees}
    new = {name: words for name, words in wanted.values() if as_seen(name) not in there}
    most = most_candidates(contest.settings.is_judged)
    room = most - len(contest.names)
    if len(new) > room:
        left = f"has room for only {counted(room, 'more name')}" if room else "is full"
        raise Conflict(f"The ballot {left}: it holds at most {most:,}.")

    def with_them(plan: Plan) -> Plan:
        number = plan.number_of(contest.pk)
        old = plan.contests[number - 1]
        names = plans.candidate_names([*old.candidates, *new], election.noun, old.is_judged)
        said = {**old.descriptions, **{name: words for name, words in new.items() if words}}
        # Even if collecting has stopped, more may be accepted, so too few is no fault yet.
        grown = replace(old, candidates=names, descriptions=said, takes_suggestions=True)
        return plan.with_contest(number, grown)

    if new:
        try:
            drafts.revise(election, with_them)
        except Refused as error:
            raise Refused(str(error), "name" if error.field == "candidates" else None) from None
        contest.save(update_fields=["takes_suggestions"])  # As it was.
    now = {as_seen(candidate.name): candidate for candidate in contest.candidates.all()}
    for suggestion, (name, _) in wanted.items():
        suggestion.candidate, suggestion.merged = now[as_seen(name)], name not in new
    Suggestion.objects.bulk_update(wanted, ["candidate", "merged"])
    made = set(map(as_seen, new))
    for other in contest.suggestions.waiting():  # A corrected name may have been suggested too.
        if as_seen(other.name) in made:
            other.candidate, other.merged = now[as_seen(other.name)], True
            other.save()
