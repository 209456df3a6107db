"""Turning a closing election's ballots into sorted counts, which hide the order of casting.

Every step here can be repeated or run twice at once. Each touches only this election's rows, and
holds the write lock for one batch at a time.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from elections import log
from elections.counts import seats
from elections.db import bulk, locks, loose, plain, wipe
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
)
from rules.ballots.profile import Profile
from rules.election import events
from rules.election.boxes import digested
from rules.election.lot import ballots_digest

_BATCH = 900
"""Of rows that lie together. Scattered ones cost a page each, so fewer of them go at a time."""
_SCATTERED_BATCH = 250
_REWRITE = (
    "WITH gone AS (DELETE FROM elections_voter WHERE id = ANY(%s) RETURNING *) "
    "INSERT INTO elections_voter SELECT * FROM gone ORDER BY id"
)


def seal(election_id: str) -> None:
    """Finish closing an election and queue its official counts."""
    election = Election.objects.filter(pk=election_id, state=Election.State.CLOSING).first()
    if election is None:
        return
    if election.sealed_ballots is None:
        _fill_boxes(election)
    Count.objects.filter(contest__election=election, purpose=Count.Purpose.LIVE).delete()
    for rows in (election.ballots.all(), election.newcomers.all()):
        _in_batches(election, bulk.keys_of(rows), partial(bulk.delete_keys, rows.model))
    if not election.is_jury:  # Judging is not secret, and any of a judge's codes opens their notes.
        _forget_reminders(election)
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


def _forget_reminders(election: Election) -> None:
    """Who got a reminder or a lost link tells late voters from early. Its code keeps no name."""
    given = Code.objects.filter(voter__election=election, given_by__in=Mail.TELLING)
    codes = list(given.order_by("voter_id").values_list("pk", flat=True))
    _list(DetachedCode, election, sorted(codes))
    _in_batches(election, codes, partial(bulk.delete_keys, Code), _SCATTERED_BATCH)
    sent = Mail.objects.filter(voter__election=election, kind__in=Mail.TELLING)
    _in_batches(election, bulk.keys_of(sent), partial(bulk.delete_keys, Mail))


def _rewrite_roll(election: Election) -> None:
    """PostgreSQL moves a row that changes, and a query can show where to. SQLite leaves it be."""

    def rewrite(voters: list[int]) -> None:
        locks.exclusive(election)
        plain.changes(_REWRITE, voters)

    if connection.vendor == "postgresql":
        _in_batches(election, bulk.keys_of(election.voters.all()), rewrite)


def _list(
    table: type[Tracker | DetachedCode | Acknowledgement], election: Election, keys: list[str]
) -> None:
    columns, pk = (str(table._meta.pk.column), "election_id"), election.pk

    def insert(batch: list[str]) -> None:
        bulk.insert(table, columns, [(key, pk) for key in batch], skipping_repeats=True)

    _in_batches(election, keys, insert)


def _in_batches(
    election: Election, keys: list[Any], write: Callable[[list[Any]], None], size: int = 0
) -> None:
    for batch in giving_way(bulk.parted(keys, size or _BATCH)):
        with transaction.atomic():
            write(batch)
            _beat(election)


def _beat(election: Election) -> None:
    """Record that sealing is still running, so that the sweep does not restart it."""
    Election.objects.filter(pk=election.pk).update(sealing_heartbeat=timezone.now())
