"""Mailing a voter a link again, when someone gives their address.

Anyone may ask, so asking revokes nothing, and its answer depends on nothing in the roll.
"""

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext

from elections import addresses, queue, throttles
from elections.db import locks
from elections.errors import Conflict, Refused
from elections.mail import outbox
from elections.models import Election, Mail
from rules.prose.words import one_line

MOST_TIMES = 10
"""The most messages that one voter is sent before the close, and again after it."""


def is_of_use(election: Election) -> bool:
    """Whether a code opens anything: the ballot, or results that are for voters only."""
    closed = election.state == Election.State.CLOSED and not election.erased_at
    return election.is_under_way or (closed and election.results_for == Election.Audience.VOTERS)


def why_not(election: Election) -> str:
    """Why nobody can be mailed a link now, or nothing. It is no secret from anyone."""
    if not election.has_roll:
        return gettext("This vote needs no code: anyone with its link may take part.")
    if election.state == Election.State.DRAFT:
        return gettext("Voting has not opened yet. Invitations are sent when it does.")
    if not is_of_use(election):
        return gettext("Voting has closed, so links are no longer sent.")
    if not (settings.SENDS_MAIL and settings.PUBLIC_URL and election.has_addresses):
        return gettext("Links cannot be mailed in this election. Ask an organiser for a new code.")
    return ""


def ask(election: Election, typed: str, network: str) -> None:
    """Take a request from a `network`. Only a task looks at the roll, so timing tells nothing."""
    if why := why_not(election):
        raise Conflict(why)
    address = one_line(typed)
    try:
        addresses.for_sending(address)
    except addresses.BadAddress:
        why = gettext("Enter an email address, such as name@example.org.")
        raise Refused(why, "email") from None
    throttles.LOST_LINKS_FROM_ADDRESS.spend(network)
    queue.publish("send_lost_link", election.pk, address)


def answer() -> str:
    """What everyone who asks is told."""
    return gettext("If that address is on the roll, a message is on its way to it.")


@transaction.atomic
def post(election_id: str, address: str) -> None:
    """Queue the message, if the address is a voter's who has not had too many."""
    try:
        election = locks.shared(Election(pk=election_id), addresses.identity(address))
    except Election.DoesNotExist:
        return
    voter = election.voters.exclude(email="").filter(key=addresses.identity(address)).first()
    if voter is None or not is_of_use(election):
        return
    earlier = Mail.objects.filter(voter=voter, kind=Mail.Kind.LOST_LINK)
    last = earlier.first()
    if last and (last.state == Mail.State.QUEUED or last.times >= MOST_TIMES):
        return
    try:
        throttles.LOST_LINK_REPEATS.spend(voter.pk, voter.has_voted, election.state)
        throttles.LOST_LINKS_OF_VOTER.spend(voter.pk)
    except throttles.Throttled:
        return
    if not earlier.update(times=F("times") + 1, **outbox.untried()):
        earlier.create(election=election, voter=voter, kind=Mail.Kind.LOST_LINK, **outbox.untried())
    queue.publish("send_mail")
