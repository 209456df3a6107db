"""Co-organisers. They can do all that the owner can, except delete or change the team."""

from django.db import transaction

from elections import log
from elections.db import locks
from elections.errors import Forbidden, Refused
from elections.models import Election, Organiser
from rules.election import events
from rules.prose.words import one_line


def require_owner(election: Election, by: Organiser) -> None:
    """Refuse a co-organiser."""
    if by.pk != election.owner_id:
        raise Forbidden(f"Only the election's owner, {election.owner}, can do that.")


@transaction.atomic
def add(election: Election, email: str, by: Organiser) -> None:
    """Let another account run this election."""
    require_owner(locks.exclusive(election), by)
    other = Organiser.objects.find(one_line(email))
    if not (other and other.is_active):
        raise Refused(f"{email} has no account. Whoever runs this server can make one.", "email")
    if other != by and not election.co_organisers.contains(other):
        election.co_organisers.add(other)
        log.write(election, by, events.AddedOrganiser())


@transaction.atomic
def remove(election: Election, email: str, by: Organiser) -> None:
    """Shut a co-organiser out."""
    require_owner(locks.exclusive(election), by)
    other = Organiser.objects.find(one_line(email))
    if other and election.co_organisers.contains(other):
        election.co_organisers.remove(other)
        log.write(election, by, events.RemovedOrganiser())
