"""What each message says, in the election's language. It never holds a receipt or a result."""

from datetime import datetime
from functools import lru_cache

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext, gettext_noop

from elections import codes, links, log
from elections.mail import letterhead
from elections.mail.letters import Letter
from elections.models import Election, Mail, Organiser
from elections.organisers import accounts
from rules.election.log import Fingerprints
from rules.prose.times import stated

Kind = Mail.Kind

_SUBJECTS = {
    Kind.TEST: gettext_noop("Test of the invitation: %(title)s"),
    Kind.INVITATION: gettext_noop("Your vote: %(title)s"),
    Kind.NEW_CODE: gettext_noop("Your new voting code: %(title)s"),
    Kind.REVOKED: gettext_noop("Your voting code was replaced: %(title)s"),
    Kind.REMINDER: gettext_noop("Reminder to vote: %(title)s"),
    Kind.RESULTS: gettext_noop("Results: %(title)s"),
    Kind.DEADLINE: gettext_noop("New deadline: %(title)s"),
    Kind.AFRESH: gettext_noop("Please vote again: %(title)s"),
    Kind.LOST_LINK: gettext_noop("Your link: %(title)s"),
}
_SUBJECTS_FOR_JUDGES = _SUBJECTS | {
    Kind.INVITATION: gettext_noop("You are invited to judge: %(title)s"),
    Kind.NEW_CODE: gettext_noop("Your new judging code: %(title)s"),
    Kind.REVOKED: gettext_noop("Your judging code was replaced: %(title)s"),
    Kind.REMINDER: gettext_noop("Reminder to judge: %(title)s"),
    Kind.AFRESH: gettext_noop("Please judge again: %(title)s"),
}


def write(mail: Mail) -> Letter:
    """The message, with a code or a sign-in link made for it if it needs one."""
    if mail.election:
        with translation.override(mail.election.language):
            return _about(mail.election, mail)
    assert mail.organiser
    return _sign_in(mail.organiser)


def _sign_in(organiser: Organiser) -> Letter:
    link = settings.PUBLIC_URL + accounts.sign_in_path(organiser)
    text = render_to_string("mail/sign_in.txt", {"link": link})
    return Letter("Choose a new password for Credence", text, organiser.email)


def _about(election: Election, mail: Mail) -> Letter:
    asked_after_close = mail.kind == Kind.LOST_LINK and election.state == Election.State.CLOSED
    code, of_results = _code(election, mail), mail.kind == Kind.RESULTS or asked_after_close
    page = "results" if of_results else "ballot"
    address = links.public(page, election)
    context = {
        "election": election,
        "title": election.title,
        "kind": mail.kind,
        "of_results": of_results,
        "name": mail.voter.name if mail.voter else "",
        "code": code,
        "address": address.url,
        "link": address.with_key(code).url,
        "deadline": election.closes_at and stated(election.closes_at, election.time_zone),
        "fingerprint": _fingerprint(election, of_results, election.opened_at, election.seed),
    }
    recipient = mail.voter or mail.organiser
    template = "mail/judge.txt" if election.is_jury else "mail/message.txt"
    text = render_to_string(template, context).strip() + "\n"
    subjects = _SUBJECTS_FOR_JUDGES if election.is_jury else _SUBJECTS
    return Letter(
        gettext(subjects[Kind(mail.kind)]) % {"title": election.title},
        text,
        to=recipient.email if recipient else "",
        reply_to=election.owner.email,
        sender_name=election.organisation,
        html=letterhead.html(election, text, address.url),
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
    is_spent = mail.voter.has_voted and not election.is_judged
    if mail.kind == Kind.LOST_LINK and is_spent and election.is_under_way:
        return ""
    return codes.mint(election, [mail.voter], mail.kind)[0]
