"""Turning a closing election's ballots into sorted counts, which hide the order of casting.

Random keys alone would not: SQLite keeps rows in the order in which they came. Every step here can
be repeated or run twice at once, and none holds the write lock for long.
"""

from collections import Counter

from django.db import transaction
from django.utils import timezone

from elections import bulk, locks, seats, traces
from elections.models import Ballot, BallotBox, Code, Contest, Count, Election, Mail, Tracker, Voter
from rules.formats import orders
from rules.profile import Ranking

_BATCH = 500


def seal(election_id: str) -> None:
    """Finish closing an election and queue its official counts."""
    election = Election.objects.filter(pk=election_id, state=Election.State.CLOSING).first()
    if election is None:
        return
    if election.sealed_ballots is None:
        _fill_boxes(election)
    while batch := list(election.ballots.values_list("pk", flat=True)[:_BATCH]):
        Ballot.objects.filter(pk__in=batch).delete()
        _beat(election)
    Count.objects.filter(contest__election=election, purpose=Count.Purpose.LIVE).delete()
    _rewrite_roll(election)
    # If this fails, the election stays closing and the sweep comes back to it.
    if traces.erase(Ballot, *traces.PERSONAL * election.has_roll):
        with transaction.atomic():
            election = locks.exclusive(election)
            if election.state == Election.State.CLOSING:
                finish(election)


def finish(election: Election) -> None:
    """Mark an election whose boxes are full as closed, and queue its official counts."""
    election.state = Election.State.CLOSED
    election.save()
    seats.advance(election)


def loose_counts(contest: Contest) -> Counter[Ranking]:
    """How many of the ballots that are not yet sealed give each ranking in a contest.

    The withdrawn are left out. They would mark the ballots that were cast before they withdrew.
    """
    ballots = Ballot.objects.filter(election=contest.election_id)
    rankings = ballots.values_list(f"rankings__{contest.number - 1}", flat=True)
    return Counter(map(contest.among_standing, rankings.iterator()))


def _fill_boxes(election: Election) -> None:
    trackers = sorted(election.ballots.values_list("pk", flat=True))
    for start in range(0, len(trackers), _BATCH):
        listed = [Tracker(pk=key, election=election) for key in trackers[start : start + _BATCH]]
        Tracker.objects.bulk_create(listed, ignore_conflicts=True)
        _beat(election)
    boxes = []
    for contest in election.contests.all():
        boxes.append(BallotBox(contest=contest, counts=orders.write_counts(loose_counts(contest))))
        _beat(election)
    with transaction.atomic():
        # No ballot is deleted before this commits, so whoever gets here first has read them all.
        unsealed = Election.objects.filter(pk=election.pk, sealed_ballots=None)
        if unsealed.update(sealed_ballots=len(trackers)):
            BallotBox.objects.bulk_create(boxes)


def _rewrite_roll(election: Election) -> None:
    """Write the roll afresh. Forget who was reminded, which tells early voters from late."""
    election.mail.filter(kind=Mail.Kind.REMINDER).delete()
    Code.objects.filter(voter__election=election, given_by=Mail.Kind.REMINDER).delete()
    last, columns = 0, [field.attname for field in Voter._meta.fields]
    while True:
        with transaction.atomic():
            locks.exclusive(election)
            batch = list(election.voters.filter(pk__gt=last).values_list(*columns)[:_BATCH])
            if not batch:
                return
            bulk.delete(election.voters.filter(pk__gt=last, pk__lte=(last := batch[-1][0])))
            bulk.insert(Voter, columns, batch)
            _beat(election)


def _beat(election: Election) -> None:
    Election.objects.filter(pk=election.pk).update(sealing_heartbeat=timezone.now())
