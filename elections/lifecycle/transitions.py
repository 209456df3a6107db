"""Opening, closing and deleting. Asking again for what is already so succeeds."""

from django.db import transaction
from django.utils import timezone

from elections import log, queue
from elections.counts import queueing
from elections.db import bulk, judgements, locks, loose, wipe
from elections.db.right_of_way import giving_way
from elections.errors import Conflict
from elections.judging import boards
from elections.lifecycle import candidates, pictures, readiness, restoration
from elections.mail import outbox, reminders
from elections.models import Code, Election, Mail, Organiser, Suggestion
from elections.organisers import team
from rules.election import events, lot

State = Election.State

_BATCH = 500


@transaction.atomic
def open_voting(election: Election, by: Organiser | None = None) -> Election:
    """Freeze the ballot, commit to the lot, invite the voters and start taking votes."""
    election = locks.exclusive(election)
    if election.state == State.OPEN:
        return election
    if election.state != State.DRAFT:
        raise Conflict("Voting has closed, and cannot be opened again.")
    if blockers := readiness.blockers(election):
        raise Conflict(f"Voting cannot open yet. {' '.join(each.text for each in blockers)}")
    election.state, election.opened_at, election.seed = State.OPEN, timezone.now(), lot.new_seed()
    election.remind_at = reminders.next_time(election)
    election.save()
    candidates.forget_spare(election)
    loose.make_key(election)
    if election.is_judged:
        boards.lay_out(election)
    log.write(election, by, _opening(election))
    outbox.post(election, Mail.Kind.INVITATION, election.voters.all())
    if election.live_results:
        queueing.start_live(election)
    return election


def _opening(election: Election) -> events.Opened:
    return events.Opened(
        **vars(election.frozen),
        commitment=lot.commitment(election.seed),
        voters=election.roll_size,
        results_for=election.results_for,
        time_zone=election.time_zone,
        opened_at=election.opened_at,
        closes_at=election.closes_at,
    )


@transaction.atomic
def close_voting(
    election: Election, by: Organiser | None = None, results_seen: bool | None = None
) -> Election:
    """Stop taking votes. A job then seals the ballots and queues the count.

    `results_seen` is needed only of an election that is paused after a restore.
    """
    election = locks.exclusive(election)
    if election.state == State.DRAFT:
        raise Conflict("Voting has not opened yet.")
    if election.paused:
        restoration.settle(election, by, results_seen)
    if election.state == State.OPEN:
        now, deadline = timezone.now(), election.closes_at
        election.state, election.remind_at, election.paused = State.CLOSING, None, False
        election.closed_at, election.sealing_heartbeat = min(now, deadline or now), now
        election.save()
        log.write(election, by, events.Closed(closed_at=election.closed_at, closes_at=deadline))
        queue.publish("seal", election.pk)
    return election


def delete(election: Election, by: Organiser) -> None:
    """Remove a draft or a closed election, with its roll, ballots and results.

    A binding one leaves its log, or an organiser could hide a vote whose result they dislike.
    """
    team.require_owner(election, by)
    with transaction.atomic():
        election = locks.exclusive(election)
        if election.state not in (State.DRAFT, State.CLOSED):
            raise Conflict(
                "An election can be deleted only before it opens or after it has closed."
            )
        if election.leaves_its_log:
            log.write(election, by, events.Deleted(held=election.is_held))
            log.leave_behind(election)
        election.deleted, election.sealing_heartbeat = True, timezone.now()
        election.save()
    clear_away(election.pk)


def clear_away(election_id: str) -> None:
    """Remove a deleted election's rows, in batches. If this stops, the sweep has it run again."""
    deleted = Election.with_deleted.filter(pk=election_id, deleted=True)
    if election := deleted.first():
        codes = Code.objects.filter(voter__election=election)
        for rows in (
            Mail.objects.filter(election=election),
            codes,
            *judgements.rows(election),
            election.acknowledgements.all(),
            election.voters.all(),
            election.trackers.all(),
            election.detached_codes.all(),
        ):
            for batch in giving_way(bulk.batches(rows, _BATCH)):
                with transaction.atomic():
                    bulk.delete(batch)
                    deleted.update(sealing_heartbeat=timezone.now())
        with transaction.atomic():
            _, gone = deleted.delete()
            pictures.discard_unused_after_commit()
            if election.has_roll or Suggestion._meta.label in gone:
                wipe.erase_after_commit()
