"""Holding elections that were restored from a backup, until their organisers have looked.

The lost server may have gone on to close one and show its results. Its seed is then known. Worse,
counting the restored ballots would give a second result, which differs from the first by exactly
the ballots of those who voted after the backup.
"""

from datetime import datetime

from django.db import transaction
from django.utils import timezone

from elections import log
from elections.counts import queueing
from elections.db import bulk, locks, loose
from elections.errors import Conflict, Refused
from elections.judging import boards
from elections.mail import outbox
from elections.models import Election, Mail, Organiser
from rules.election import events, lot


def hold(made_at: datetime, stopped_at: datetime | None = None) -> list[Election]:
    """Pause each open election, and give those. Call it in the transaction that restores them.

    `stopped_at` is when the lost server stopped, if that is known.
    """
    now = timezone.now()
    running = list(Election.objects.filter(state=Election.State.OPEN))
    for election in running:
        # One that was paused could not have closed by itself, and live ballots or a jury's are not
        # secret.
        if not (election.paused or election.live_results or election.is_jury):
            deadline = election.closes_at
            election.may_have_closed = bool(deadline and deadline <= (stopped_at or now))
        election.paused, election.restored_at, election.seed = True, now, lot.new_seed()
        election.save()
        restored = events.Restored(
            made_at=made_at,
            time_zone=election.time_zone,
            ballots=election.turnout,
            commitment=lot.commitment(election.seed),
        )
        log.write(election, None, restored)
    # One of these may have opened since the backup, and must not quietly start afresh.
    for election in Election.objects.filter(state=Election.State.DRAFT, opens_at__lte=now):
        election.opens_at = None
        election.save()
        log.write(election, None, events.MissedOpening(restored=True))
    return running


@transaction.atomic
def resume(election: Election, by: Organiser, results_seen: bool | None = None) -> Election:
    """Take votes again, and tell those on the roll whose ballots are not in."""
    election = locks.under_way(election)
    if not election.paused:
        return election
    election.paused = False
    if not election.takes_votes:
        raise Conflict("The deadline has passed. Extend it first.")
    if results_seen is None and election.may_have_closed:
        results_seen = True
    afresh = settle(election, by, results_seen)
    log.write(election, by, events.Resumed())
    kind = Mail.Kind.AFRESH if afresh else Mail.Kind.REMINDER
    # A judge who had begun before the backup may still have lost some of their work.
    told = election.voters.all() if election.is_jury else election.voters.filter(has_voted=False)
    outbox.post(election, kind, told)
    return election


def settle(election: Election, by: Organiser | None, results_seen: bool | None) -> bool:
    """Keep or discard a restored election's ballots, under its lock. True if they are discarded."""
    ballots = election.turnout
    if ballots and results_seen is None:
        raise Refused(
            "This election was restored from a backup. Say whether anyone may have seen its "
            "results since that was made. If so, the restored ballots are discarded.",
            "results_seen",
        )
    if ballots and election.may_have_closed and not results_seen:
        raise Conflict(
            "The deadline came before the restore, so the results may have been seen, and these "
            "ballots cannot be kept. If the server had stopped by then, whoever runs it can "
            "restore again with --stopped-at.",
            "results_seen",
        )
    election.may_have_closed = False
    if results_seen:
        _discard_ballots(election)
        commitment = lot.commitment(election.seed)
        log.write(election, by, events.StartedAfresh(ballots=ballots, commitment=commitment))
    elif ballots:
        log.write(election, by, events.KeptBallots(ballots=ballots))
    election.save()
    return bool(results_seen)


def _discard_ballots(election: Election) -> None:
    bulk.delete(election.ballots.all())
    loose.make_key(election)
    election.voters.update(has_voted=False)
    election.mail.filter(kind__in=(Mail.Kind.REMINDER, Mail.Kind.DEADLINE)).delete()
    election.seed = lot.new_seed()
    del election.turnout
    if election.is_judged:
        boards.start_afresh(election)
    else:
        queueing.ballots_changed(election)
