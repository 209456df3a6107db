"""Mailing an organiser a link at which to choose a new password."""

from django.db import transaction
from django.utils import timezone

from elections import queue
from elections.models import Mail, Organiser


@transaction.atomic
def post_link(email: str) -> None:
    """Queue the link, if the address has an account.

    This runs as a task, so that the page's response time does not reveal who has an account.
    """
    organiser = Organiser.objects.find(email)
    if organiser and organiser.is_active:
        links = Mail.objects.filter(kind=Mail.Kind.SIGN_IN, organiser=organiser)
        links.delete()
        Mail.objects.create(kind=Mail.Kind.SIGN_IN, organiser=organiser, due=timezone.now())
        queue.publish("send_mail")
