"""Turning a closing election's ballots into sorted counts, which hide the order of casting.

Random keys alone would not: SQLite keeps rows in the order in which they came. Every step here can
be repeated or run twice at once. Only the last, which rewrites whole tables, holds the write lock
for more than a batch.
"""

from django.db import transaction
from django.utils import timezone

from elections import log
from elections.counts import seats
from elections.db import bulk, locks, wipe
from elections.models import Ballot, BallotBox, Code, Count, Election, Mail, Tracker, Voter
from rules.election import events
from rules.election.lot import ballots_digest
from rules.formats import orders

_BATCH = 500


def seal(election_id: str) -> None:
    """Finish closing an election and queue its official counts."""
    election = Election.objects.filter(pk=election_id, state=Election.State.CLOSING).first()
    if election is None:
        return
    if election.sealed_ballots is None:
        _fill_boxes(election)
    for batch in locks.giving_way(bulk.batches(election.ballots.all(), _BATCH)):
        batch.delete()
        _beat(election)
    Count.objects.filter(contest__election=election, purpose=Count.Purpose.LIVE).delete()
    _rewrite_roll(election)
    personal = wipe.PERSONAL if election.has_roll else ()
    # If this fails, the election stays closing and the sweep comes back to it.
    if wipe.erase(Ballot, *personal):
        with transaction.atomic():
            election = locks.exclusive(election)
            if election.state == Election.State.CLOSING:
                finish(election)


def finish(election: Election) -> None:
    """Mark an election whose boxes are full as closed, and queue its official counts."""
    election.state = Election.State.CLOSED
    election.save()
    seats.advance(election)


def _fill_boxes(election: Election) -> None:
    trackers = sorted(election.ballots.values_list("pk", flat=True))
    for start in locks.giving_way(range(0, len(trackers), _BATCH)):
        listed = [(key, election.pk) for key in trackers[start : start + _BATCH]]
        bulk.insert(Tracker, ("tracker", "election_id"), listed, skipping_repeats=True)
        _beat(election)
    boxes = []
    for contest in election.contests.all():
        boxes.append(BallotBox(contest=contest, counts=orders.write_counts(contest.loose_counts())))
        _beat(election)
    digest = ballots_digest(election.seed, trackers, [box.counts for box in boxes])
    with transaction.atomic():
        # No ballot is deleted before this commits, so whoever gets here first has read them all.
        unsealed = Election.objects.filter(pk=election.pk, sealed_ballots=None)
        if unsealed.update(sealed_ballots=len(trackers)):
            BallotBox.objects.bulk_create(boxes)
            log.write(election, None, events.Sealed(digest=digest))


def _rewrite_roll(election: Election) -> None:
    """Delete and reinsert the roll, so that its storage does not show who voted when.

    Reminders and their codes are deleted too: who got one tells late voters from early ones.
    """
    columns = [field.attname for field in Voter._meta.fields]
    for voters in locks.giving_way(bulk.batches(election.voters.all(), _BATCH)):
        with transaction.atomic():
            locks.exclusive(election)
            batch = list(voters.values_list(*columns))
            Mail.objects.filter(voter__in=voters, kind=Mail.Kind.REMINDER).delete()
            Code.objects.filter(voter__in=voters, given_by=Mail.Kind.REMINDER).delete()
            bulk.delete(voters)
            bulk.insert(Voter, columns, batch)
            _beat(election)


def _beat(election: Election) -> None:
    """Record that sealing is still running, so that the sweep does not restart it."""
    Election.objects.filter(pk=election.pk).update(sealing_heartbeat=timezone.now())
