"""Mailing an organiser a link at which to choose a new password."""

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string

from elections.mail import messages
from elections.models import Organiser
from elections.organisers import accounts


def send_link(email: str) -> None:
    """Mail the link, if the address has an account.

    This runs as a task, so that the page's response time does not reveal who has an account.
    """
    if organiser := Organiser.objects.filter(email=email.lower(), is_active=True).first():
        link = settings.PUBLIC_URL + accounts.sign_in_path(organiser)
        text = render_to_string("mail/sign_in.txt", {"link": link})
        subject = "Choose a new password for Credence"
        EmailMessage(subject, text, to=[organiser.email], **messages.from_credence()).send()
