"""Making organisers' accounts. There is no open sign-up."""

from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.http import urlsafe_base64_encode
from rest_framework.authtoken.models import Token

from elections import addresses
from elections.errors import Conflict, Refused
from elections.models import Organiser


def set_up_path() -> str | None:
    """The link that sets up the first organiser, who is also the operator. It works once."""
    return None if _has_operator() else reverse("set-up", args=[_set_up_token()])


def may_set_up(token: str) -> bool:
    """Whether this is the token of an unused set-up link."""
    return constant_time_compare(token, _set_up_token()) and not _has_operator()


@transaction.atomic
def set_up(token: str, email: str, password: str) -> Organiser:
    """Make the operator's account, or complete one that the command line made."""
    if not may_set_up(token):
        raise Conflict("This link has already been used.")
    organiser = invite(email)
    organiser.is_superuser = True
    organiser.set_password(password)
    organiser.save()
    return organiser


def invite(email: str) -> Organiser:
    """The account for an address, created without a password if there is none."""
    email = email.strip()
    if known := Organiser.objects.find(email):
        return known
    try:
        sent_as = addresses.for_sending(email)
    except addresses.BadAddress:
        raise Refused(f"“{email}” is not an email address.", "email") from None
    if not sent_as.isascii():
        # Voters' replies go to it, and not every voter's mail server could carry it.
        raise Refused("An organiser's address can have only ASCII before its @.", "email")
    # Accounts are kept in lower case, where a last “Σ” becomes “ς” and so names another domain.
    survives = addresses.identity(email.lower()) == addresses.identity(email)
    return Organiser.objects.create_user(email if survives else sent_as)


def sign_in_path(organiser: Organiser) -> str:
    """A link at which an organiser chooses a password and is signed in. It works once."""
    who = urlsafe_base64_encode(str(organiser.pk).encode())
    return reverse("welcome", args=[who, default_token_generator.make_token(organiser)])


def api_token(organiser: Organiser) -> str:
    """The organiser's key for the API."""
    return Token.objects.get_or_create(user=organiser)[0].key


def _has_operator() -> bool:
    return Organiser.objects.filter(is_superuser=True).exists()


def _set_up_token() -> str:
    return salted_hmac("elections.accounts.set-up", "", algorithm="sha256").hexdigest()[:32]
