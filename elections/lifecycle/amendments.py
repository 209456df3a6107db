"""The two changes that an open election allows: a later deadline, and a withdrawal."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone

from elections import log
from elections.counts import queueing
from elections.db import contests, locks
from elections.errors import Conflict, Refused
from elections.judging import boards
from elections.mail import outbox, reminders
from elections.models import Election, Organiser
from rules.election import events
from rules.prose.times import stated
from rules.prose.words import one_line


@transaction.atomic
def extend(election: Election, deadline: datetime, by: Organiser, zone: str) -> Election:
    """Move the deadline later, or set one where there was none, and tell the invited voters."""
    election = locks.under_way(election)
    _require_unseen(election, "The deadline cannot be changed")
    earlier = election.closes_at
    if deadline == earlier:
        return election
    if deadline <= max(earlier or timezone.now(), timezone.now()):
        after = stated(earlier, zone) if earlier and election.takes_votes else "now"
        raise Refused(f"The new deadline must be later than {after}.", "closes_at")
    election.closes_at, election.time_zone = deadline, zone
    election.remind_at = reminders.next_time(election)
    election.save()
    log.write(election, by, events.Extended(before=earlier, closes_at=deadline, time_zone=zone))
    outbox.post_deadline(election)
    return election


@transaction.atomic
def withdraw(election: Election, number: int, name: str, by: Organiser) -> None:
    """Take a candidate off the ballot. Ballots that rank them keep the rest of their order."""
    election = locks.under_way(election)
    contest = contests.numbered(election, number)
    candidate = contest.candidates.filter(name=one_line(name)).first()
    if candidate is None:
        one = "an entry" if election.is_jury else "a candidate"
        raise Refused(f"“{name}” is not {one} in “{contest.title}”.", "candidate")
    if not candidate.added:  # What a stranger adds may be abuse, so it can always be taken off.
        _require_unseen(election, "Nobody can be withdrawn")
    if candidate.withdrawn:
        return
    if candidate not in contest.nominees:
        raise Refused(f"“{candidate}” is part of the question, and cannot withdraw.", "candidate")
    if len(contest.nominees) == 1:
        noun = "entry" if election.is_jury else "candidate"
        raise Conflict(f"{candidate} is the last {noun} in “{contest.title}”.")
    candidate.withdrawn = True
    candidate.save()
    withdrew = events.Withdrew(contest=number, title=contest.title, candidate=candidate.name)
    log.write(election, by, withdrew)
    if election.is_judged:
        boards.lay_out(election)
    else:
        queueing.ballots_changed(election)


def _require_unseen(election: Election, refusal: str) -> None:
    """Someone who has seen a result could use either change to steer it.

    Those who run a jury or a pairwise poll always see the standings, and are meant to act on them.
    """
    if election.is_judged:
        return
    if election.live_results and not election.paused:  # A restore may have undone either.
        raise Conflict(f"{refusal}, because the live results have been visible.")
