"""Queuing mail. With no mail server, nothing is queued, so nothing can seem to have been sent."""

from collections.abc import Iterable

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from elections import links, locks, log, queue
from elections.errors import Conflict
from elections.models import Election, Mail, Organiser, Voter
from rules.prose import counted

State = Mail.State


def post(election: Election, kind: Mail.Kind, voters: QuerySet[Voter]) -> int:
    """Queue a message for each of these voters who has an address. Gives their number."""
    if not settings.SENDS_MAIL:
        return 0
    chosen = voters.exclude(email="")
    ids = list(chosen.values_list("pk", flat=True))
    election.mail.filter(kind=kind, voter__in=chosen).delete()
    _enqueue(Mail(election=election, kind=kind, voter_id=pk) for pk in ids)
    return len(ids)


@transaction.atomic
def test(election: Election, by: Organiser) -> None:
    """Queue an invitation with no working code, to the organiser's own address."""
    require_mail()
    locks.exclusive(election).mail.filter(tester=by).delete()
    _enqueue([Mail(election=election, kind=Mail.Kind.TEST, tester=by)])


def stuck(election: Election) -> QuerySet[Mail]:
    """The messages that went wrong and are still worth sending."""
    wrong = election.mail.filter(tester=None).exclude(error="")
    if election.takes_votes:
        return wrong.filter(voter__has_voted=False)
    return wrong.filter(kind=Mail.Kind.RESULTS)


@transaction.atomic
def retry(election: Election, by: Organiser) -> int:
    """Try again, now, each message that failed or is waiting to. What was sent is left alone."""
    require_mail()
    election = locks.exclusive(election)
    again = {"state": State.QUEUED, "attempts": 0, "due": timezone.now(), "error": ""}
    if number := stuck(election).update(**again):
        log.write(election, by, "retried-mail", f"Tried {counted(number, 'message')} again.")
        queue.publish("send_mail")
    return number


def require_mail() -> None:
    """Refuse where no message could go out with a link that works."""
    if not settings.SENDS_MAIL:
        raise Conflict("This server cannot send mail. Whoever runs it can set EMAIL_URL.")
    if not settings.PUBLIC_URL:
        raise Conflict(links.no_public_address())


def _enqueue(mail: Iterable[Mail]) -> None:
    if Mail.objects.bulk_create(mail, batch_size=2_000):
        queue.publish("send_mail")
