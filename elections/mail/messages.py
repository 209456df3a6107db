"""What each message says. It is plain text, and never holds a receipt or a result."""

from datetime import datetime
from email.utils import formataddr, make_msgid, parseaddr
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string

from elections import codes, links, log
from elections.models import Election, Mail
from rules.election.log import Fingerprints
from rules.prose.times import stated

Kind = Mail.Kind

_SUBJECTS = {
    Kind.TEST: "Test of the invitation",
    Kind.INVITATION: "Your vote",
    Kind.NEW_CODE: "Your new voting code",
    Kind.REVOKED: "Your voting code was replaced",
    Kind.REMINDER: "Reminder to vote",
    Kind.RESULTS: "Results",
}


def write(mail: Mail) -> EmailMessage:
    """The message, with a code minted for it if it needs one."""
    election, code = mail.election, _code(mail)
    page = "results" if mail.kind == Kind.RESULTS else "ballot"
    address = links.public(page, election)
    context = {
        "election": election,
        "kind": mail.kind,
        "name": mail.voter.name if mail.voter else "",
        "code": code,
        "address": address.url,
        "link": address.with_key(code).url,
        "deadline": election.closes_at and stated(election.closes_at, election.time_zone),
        "fingerprint": _fingerprint(election, mail.kind == Kind.RESULTS, election.opened_at),
    }
    recipient = mail.voter or mail.tester
    return EmailMessage(
        f"{_SUBJECTS[Kind(mail.kind)]}: {election.title}",
        render_to_string("mail/message.txt", context).strip() + "\n",
        to=[recipient.email if recipient else ""],
        reply_to=[election.owner.email],
        **from_credence(),
    )


def from_credence() -> dict[str, Any]:
    """The sender and the headers of every message."""
    name, address = parseaddr(settings.DEFAULT_FROM_EMAIL)
    headers = {
        "Auto-Submitted": "auto-generated",  # An automatic reply would quote the code.
        "Message-ID": make_msgid(domain=address.rpartition("@")[2]),
    }
    return {"from_email": formataddr((name or "Credence", address)), "headers": headers}


@lru_cache(maxsize=16)
def _fingerprint(election: Election, of_results: bool, opened_at: datetime | None) -> str | None:
    """It is the same for every voter, and a long log takes a while. A draft has none yet."""
    if opened_at is None:
        return None
    found = Fingerprints.of(election.frozen, log.entries(election))
    return found.at_publication if of_results else found.at_opening


def _code(mail: Mail) -> str:
    if mail.voter is None:
        return codes.specimen()
    for_voters = mail.election.results_for == Election.Audience.VOTERS
    if mail.kind == Kind.REVOKED or (mail.kind == Kind.RESULTS and not for_voters):
        return ""
    return codes.mint(mail.election, [mail.voter], mail.kind)[0]
