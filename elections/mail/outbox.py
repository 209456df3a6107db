"""Queuing mail. With no mail server, nothing is queued, so nothing can seem to have been sent."""

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from elections import links, log, queue
from elections.db import bulk, locks
from elections.errors import Conflict
from elections.mail import pauses
from elections.models import Election, Mail, Organiser, Voter
from rules.election import events

State = Mail.State


def post(election: Election, kind: Mail.Kind, voters: QuerySet[Voter]) -> int:
    """Queue a message for each of these voters who has an address. Gives their number."""
    if not settings.SENDS_MAIL:
        return 0
    chosen = voters.exclude(email="")
    election.mail.filter(kind=kind, voter__in=chosen).delete()
    number = bulk.insert_for_each(
        Mail, chosen, "voter_id", election_id=election.pk, kind=kind.value, **untried()
    )
    if number:
        queue.publish("send_mail")
    return number


def post_deadline(election: Election) -> int:
    """Tell of a new deadline. An invitation that has yet to be written will state it anyway.

    It goes to those who have voted too. They may still replace their ballots, and a notice to the
    others alone would show for good who voted early and who late.
    """
    being_sent = Q(state=State.QUEUED, attempts__gt=0, error="")
    invited = election.mail.filter(Q(state=State.SENT) | being_sent, kind__in=Mail.INVITING)
    told = election.voters.filter(pk__in=invited.values("voter"))
    return post(election, Mail.Kind.DEADLINE, told)


@transaction.atomic
def test(election: Election, by: Organiser) -> None:
    """Queue an invitation with no working code, to the organiser's own address."""
    require_mail()
    locks.exclusive(election).mail.filter(organiser=by).delete()
    Mail.objects.create(election=election, kind=Mail.Kind.TEST, organiser=by, due=timezone.now())
    pauses.probe_now()
    queue.publish("send_mail")


def stuck(election: Election) -> QuerySet[Mail]:
    """The messages that went wrong and are still worth sending."""
    wrong = election.mail.filter(organiser=None).exclude(error="")
    if election.is_under_way:
        of_use = [Mail.Kind.DEADLINE, *([Mail.Kind.NEW_CODE] if election.is_judged else [])]
        return wrong.filter(Q(voter__has_voted=False) | Q(kind__in=of_use))
    return wrong.filter(kind=Mail.Kind.RESULTS)


@transaction.atomic
def retry(election: Election, by: Organiser) -> int:
    """Try again, now, each message that went wrong or that a pause holds. Gives their number.

    What the mail server confirmed is left alone.
    """
    require_mail()
    election = locks.exclusive(election)
    if number := stuck(election).update(**untried()):
        log.write(election, by, events.RetriedMail(messages=number))
    if pauses.probe_now():
        number = election.mail.filter(state=State.QUEUED).count()
    if number:
        queue.publish("send_mail")
    return number


def untried() -> dict[str, object]:
    """The fields of a message that is to be sent now, as if for the first time."""
    state, now = State.QUEUED.value, timezone.now()
    return {"state": state, "attempts": 0, "due": now, "error": "", "singled_out": False}


def require_mail() -> None:
    """Refuse where no message could go out with a link that works."""
    if not settings.SENDS_MAIL:
        raise Conflict("This server cannot send mail. Whoever runs it can set EMAIL_URL.")
    if not settings.PUBLIC_URL:
        raise Conflict(links.no_public_address())
