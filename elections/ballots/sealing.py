"""Turning a closing election's ballots into sorted counts, which hide the order of casting.

Every step here can be repeated or run twice at once. Each touches only this election's rows, and
holds the write lock for one batch at a time.
"""

from django.db import transaction
from django.utils import timezone

from elections import log
from elections.counts import seats
from elections.db import bulk, locks, loose, wipe
from elections.db.right_of_way import giving_way
from elections.judging import entries, raters
from elections.models import (
    Acknowledgement,
    BallotBox,
    BallotKey,
    Code,
    Count,
    DetachedCode,
    Election,
    Mail,
    Tracker,
    Voter,
)
from rules.ballots.profile import Profile
from rules.election import events
from rules.election.boxes import digested
from rules.election.lot import ballots_digest

_BATCH = 250


def seal(election_id: str) -> None:
    """Finish closing an election and queue its official counts."""
    election = Election.objects.filter(pk=election_id, state=Election.State.CLOSING).first()
    if election is None:
        return
    if election.sealed_ballots is None:
        _fill_boxes(election)
    Count.objects.filter(contest__election=election, purpose=Count.Purpose.LIVE).delete()
    for rows in (election.ballots.all(), election.newcomers.all()):
        for batch in giving_way(bulk.batches(rows, _BATCH)):
            with transaction.atomic():
                bulk.delete(batch)
                _beat(election)
    if not election.is_jury:  # Judging is not secret, and any of a judge's codes opens their notes.
        _detach_reminders_codes(election)
        _rewrite_roll(election)
    BallotKey.objects.filter(election=election).delete()
    # If this fails, the election stays closing and the sweep comes back to it.
    if wipe.erase(BallotKey):
        with transaction.atomic():
            election = locks.exclusive(election)
            if election.state == Election.State.CLOSING:
                if election.has_roll:
                    wipe.erase_after_commit()  # Stray copies would show who was reminded.
                finish(election)


def finish(election: Election) -> None:
    """Mark an election whose boxes are full as closed, and queue its official counts."""
    election.state = Election.State.CLOSED
    election.save()
    seats.advance(election)


def _fill_boxes(election: Election) -> None:
    trackers, boxes = (_judged if election.is_judged else _cast)(election)
    _list(Tracker, election, trackers)
    texts = [digested(box.contest.settings, box.counts, box.raters) for box in boxes]
    digest = ballots_digest(election.seed, trackers, texts)
    with transaction.atomic():
        # No ballot is deleted before this commits, so whoever gets here first has read them all.
        unsealed = Election.objects.filter(pk=election.pk, sealed_ballots=None)
        if unsealed.update(sealed_ballots=len(trackers)):
            BallotBox.objects.bulk_create(boxes)
            log.write(election, None, events.Sealed(digest=digest))


def _cast(election: Election) -> tuple[list[str], list[BallotBox]]:
    ballots = dict(loose.opened(election))
    boxes, contests = [], election.contests_in_brief()
    for contest in contests:
        boxes.append(
            BallotBox.of(contest, loose.counts(ballots.values(), contests, contest.number))
        )
        _beat(election)
    return sorted(ballots), boxes


def _judged(election: Election) -> tuple[list[str], list[BallotBox]]:
    (contest,) = election.contests_in_brief()
    counting = [each for each in raters.of(election, entries.of(election)) if not each.aside]
    _list(Acknowledgement, election, sorted(d for each in counting for d in each.acknowledged))
    profile = Profile.of_raters(contest.names, (each.ballots for each in counting))
    # Judges have no trackers once the key is gone, which is after another run has sealed them.
    trackers = sorted(each.tracker for each in counting if each.tracker)
    return trackers, [BallotBox.of(contest, profile.counts, profile.raters)]


def _detach_reminders_codes(election: Election) -> None:
    """Who got a reminder or a lost link tells late voters from early. Its code keeps no name."""
    given = Code.objects.filter(voter__election=election, given_by__in=Mail.TELLING)
    _list(DetachedCode, election, sorted(given.values_list("pk", flat=True)))


def _list(
    table: type[Tracker | DetachedCode | Acknowledgement], election: Election, keys: list[str]
) -> None:
    columns = (str(table._meta.pk.column), "election_id")
    for start in giving_way(range(0, len(keys), _BATCH)):
        with transaction.atomic():
            rows = [(key, election.pk) for key in keys[start : start + _BATCH]]
            bulk.insert(table, columns, rows, skipping_repeats=True)
            _beat(election)


def _rewrite_roll(election: Election) -> None:
    """Delete and reinsert the roll without its reminders, so that no query shows who voted when."""
    columns = [field.attname for field in Voter._meta.fields]
    for voters in giving_way(bulk.batches(election.voters.all(), _BATCH)):
        reminders = Mail.objects.filter(voter__in=voters, kind__in=Mail.TELLING)
        codes = Code.objects.filter(voter__in=voters, given_by__in=Mail.TELLING)
        with transaction.atomic():
            locks.exclusive(election)
            batch = list(voters.values_list(*columns))
            for rows in (reminders, codes, voters):
                bulk.delete(rows)
            bulk.insert(Voter, columns, batch)
            _beat(election)


def _beat(election: Election) -> None:
    """Record that sealing is still running, so that the sweep does not restart it."""
    Election.objects.filter(pk=election.pk).update(sealing_heartbeat=timezone.now())
