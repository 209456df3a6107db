"""Queuing mail. With no mail server, nothing is queued, so nothing can seem to have been sent."""

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from elections import links, log, queue
from elections.db import bulk, locks
from elections.errors import Conflict
from elections.models import Election, Mail, Organiser, Voter
from rules.election import events

State = Mail.State


def post(election: Election, kind: Mail.Kind, voters: QuerySet[Voter]) -> int:
    """Queue a message for each of these voters who has an address. Gives their number."""
    if not settings.SENDS_MAIL:
        return 0
    chosen = voters.exclude(email="")
    election.mail.filter(kind=kind, voter__in=chosen).delete()
    fresh = {"state": State.QUEUED.value, "attempts": 0, "due": timezone.now(), "error": ""}
    number = bulk.insert_for_each(
        Mail, chosen, "voter_id", election_id=election.pk, kind=kind.value, **fresh
    )
    if number:
        queue.publish("send_mail")
    return number


@transaction.atomic
def test(election: Election, by: Organiser) -> None:
    """Queue an invitation with no working code, to the organiser's own address."""
    require_mail()
    locks.exclusive(election).mail.filter(tester=by).delete()
    Mail.objects.create(election=election, kind=Mail.Kind.TEST, tester=by, due=timezone.now())
    queue.publish("send_mail")


def stuck(election: Election) -> QuerySet[Mail]:
    """The messages that went wrong and are still worth sending."""
    wrong = election.mail.filter(tester=None).exclude(error="")
    if election.is_under_way:
        return wrong.filter(voter__has_voted=False)
    return wrong.filter(kind=Mail.Kind.RESULTS)


@transaction.atomic
def retry(election: Election, by: Organiser) -> int:
    """Try again, now, each message that failed or is waiting to. What was sent is left alone."""
    require_mail()
    election = locks.exclusive(election)
    again = {"state": State.QUEUED, "attempts": 0, "due": timezone.now(), "error": ""}
    if number := stuck(election).update(**again):
        log.write(election, by, events.RetriedMail(messages=number))
        queue.publish("send_mail")
    return number


def require_mail() -> None:
    """Refuse where no message could go out with a link that works."""
    if not settings.SENDS_MAIL:
        raise Conflict("This server cannot send mail. Whoever runs it can set EMAIL_URL.")
    if not settings.PUBLIC_URL:
        raise Conflict(links.no_public_address())
