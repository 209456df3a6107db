"""Looking a ballot up after the close."""

import re

from django.utils.translation import gettext as _

from elections.errors import Conflict, Refused
from elections.models import Election
from rules.election.record import tidy_hash


def is_listed(election: Election, typed: str) -> bool:
    """Whether a tracker, in any letter case and spacing, is among those that were counted."""
    if election.state != Election.State.CLOSED:
        raise Conflict(_("Trackers can be looked up once voting has closed."))
    tracker = tidy_hash(typed)
    if not re.fullmatch("[0-9a-f]{64}", tracker):
        raise Refused(
            _("A tracker has 64 characters, each a digit or a to f. Copy all of it."), "tracker"
        )
    return election.trackers.filter(pk=tracker).exists()
