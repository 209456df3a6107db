"""Holding an election still for the length of a transaction."""

from elections.errors import Conflict
from elections.models import Election


def exclusive(election: Election) -> Election:
    """The election as it now is. Nobody else changes it, or casts in it, until the commit."""
    return Election.objects.select_for_update().get(pk=election.pk)


def shared(election: Election) -> Election:
    """The election as it now is. It stays so until the commit."""
    return exclusive(election)


def draft(election: Election) -> Election:
    """Lock an election whose ballot may still change."""
    election = exclusive(election)
    if election.state != Election.State.DRAFT:
        raise Conflict("Voting has opened, so the ballot can no longer be changed.")
    return election


def voting(election: Election) -> Election:
    """Lock an election that is taking votes."""
    election = exclusive(election)
    if not election.takes_votes:
        raise Conflict(f"{why_not_voting(election)}.")
    return election


def closed(election: Election) -> Election:
    """Lock an election whose ballots are sealed."""
    election = exclusive(election)
    if election.state != Election.State.CLOSED:
        raise Conflict("This can be done only once voting has closed.")
    return election


def why_not_voting(election: Election) -> str:
    """The reason, as the start of a sentence."""
    early = election.state == Election.State.DRAFT
    return "Voting has not opened yet" if early else "Voting has closed"
