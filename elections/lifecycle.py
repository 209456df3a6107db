"""Opening, closing and deleting. Asking again for what is already so succeeds."""

from django.db import transaction
from django.utils import timezone

from elections import counts, queue
from elections.errors import Conflict
from elections.models import Count, Election

State = Election.State


def locked(election: Election) -> Election:
    """The election as it now is, which stays so until this transaction ends."""
    return Election.objects.select_for_update().get(pk=election.pk)


@transaction.atomic
def open_voting(election: Election) -> Election:
    """Freeze the ballot and start taking votes."""
    election = locked(election)
    if election.state == State.DRAFT:
        election.state, election.opened_at = State.OPEN, timezone.now()
        election.save()
        if election.live_results:
            for contest in election.contests.all():
                counts.start(contest, Count.Purpose.LIVE, contest.phi)
    elif election.state != State.OPEN:
        raise Conflict("Voting has closed, and cannot be opened again.")
    return election


@transaction.atomic
def close_voting(election: Election) -> Election:
    """Stop taking votes. A job then seals the ballots and queues the count."""
    election = locked(election)
    if election.state == State.DRAFT:
        raise Conflict("Voting has not opened yet.")
    if election.state == State.OPEN:
        election.state = State.CLOSING
        election.closed_at = election.sealing_heartbeat = timezone.now()
        election.save()
        queue.publish("seal", election.pk)
    return election


@transaction.atomic
def delete(election: Election) -> None:
    """Remove a draft or a closed election, with its ballots and results."""
    election = locked(election)
    if election.state not in (State.DRAFT, State.CLOSED):
        raise Conflict("An election can be deleted only before it opens or after it has closed.")
    election.delete()
