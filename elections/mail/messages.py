"""What each message says. It is plain text, and never holds a receipt or a result."""

from datetime import datetime
from functools import lru_cache

from django.conf import settings
from django.template.loader import render_to_string

from elections import codes, links, log
from elections.mail.letters import Letter
from elections.models import Election, Mail, Organiser
from elections.organisers import accounts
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
    Kind.DEADLINE: "New deadline",
    Kind.AFRESH: "Please vote again",
}


def write(mail: Mail) -> Letter:
    """The message, with a code or a sign-in link made for it if it needs one."""
    if mail.election:
        return _about(mail.election, mail)
    assert mail.organiser
    return _sign_in(mail.organiser)


def _sign_in(organiser: Organiser) -> Letter:
    link = settings.PUBLIC_URL + accounts.sign_in_path(organiser)
    text = render_to_string("mail/sign_in.txt", {"link": link})
    return Letter("Choose a new password for Credence", text, organiser.email)


def _about(election: Election, mail: Mail) -> Letter:
    code, of_results = _code(election, mail), mail.kind == Kind.RESULTS
    page = "results" if of_results else "ballot"
    address = links.public(page, election)
    context = {
        "election": election,
        "kind": mail.kind,
        "name": mail.voter.name if mail.voter else "",
        "code": code,
        "address": address.url,
        "link": address.with_key(code).url,
        "deadline": election.closes_at and stated(election.closes_at, election.time_zone),
        "fingerprint": _fingerprint(election, of_results, election.opened_at, election.seed),
    }
    recipient = mail.voter or mail.organiser
    return Letter(
        f"{_SUBJECTS[Kind(mail.kind)]}: {election.title}",
        render_to_string("mail/message.txt", context).strip() + "\n",
        to=recipient.email if recipient else "",
        reply_to=election.owner.email,
    )


@lru_cache(maxsize=16)
def _fingerprint(
    election: Election, of_results: bool, opened_at: datetime | None, seed: str
) -> str | None:
    """It is the same for every voter, and a long log takes a while. A draft has none yet.

    The seed is part of the cache's key, since a vote that starts afresh has a new one.
    """
    if opened_at is None:
        return None
    found = Fingerprints.of(election.frozen, log.entries(election))
    return found.at_publication if of_results else found.at_opening


def _code(election: Election, mail: Mail) -> str:
    if mail.voter is None:
        return codes.specimen()
    for_voters = election.results_for == Election.Audience.VOTERS
    if mail.kind in (Kind.REVOKED, Kind.DEADLINE) or (mail.kind == Kind.RESULTS and not for_voters):
        return ""
    return codes.mint(election, [mail.voter], mail.kind)[0]
