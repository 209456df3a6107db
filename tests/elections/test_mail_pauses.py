"""A fault of the server or the account holds all mail. A message's own fault holds only itself."""

from datetime import timedelta

import pytest
from django.utils import timezone

from elections.mail import pauses, sending
from elections.mail.faults import Blame, blame_for
from elections.models import Mail, MailPause
from elections.roll import voters
from elections.roll.entries import Entry
from tests.elections.steps import words
from tests.mail_server import HANG_UP

DAILY_LIMIT = "550 5.4.5 Daily user sending limit exceeded."

THE_SERVERS = [
    DAILY_LIMIT,
    "550 5.4.5 Limit",
    "550 5.7.1 Daily SMTP relay limit exceeded for customer.",
    "450 4.2.1 Peak SMTP relay limit exceeded for customer.",
    "550 5.7.0 Mail relay denied [192.0.2.1]. Invalid credentials for relay",
    "421 4.7.0 Try again later, closing connection.",
    "554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException",
    "554 5.2.2 mailbox full; STOREDRV.Submission.Exception:QuotaExceededException",
    "554 5.2.252 SendAsDenied; a@example.org not allowed to send as b@example.org",
    "550 5.2.251 Sender throttled due to continuous mailbox full errors.",
    "550 5.1.8 Access denied, bad outbound sender",
    "550 5.7.708 Service unavailable. Access denied, traffic not accepted from this IP.",
    "432 4.3.2 Concurrent connections limit exceeded.",
    "454 Throttling failure: Daily message quota exceeded",
    "454 Throttling failure: Maximum sending rate exceeded",
    "554 Message rejected: Email address is not verified.",
    "554 Message rejected: Sending paused for this account.",
    "451 Temporary service failure",
    "550 5.4.6 Unusual sending activity detected.",
    "553 Relaying disallowed as vote@example.org",
    "451 Authentication failed: Maximum credits exceeded",
    "550 The from address does not match a verified Sender Identity.",
    "554 5.7.1 <a@example.org>: Relay access denied",
    "550 relay not permitted",
    "550 5.7.54 SMTP; Unable to relay recipient in non-accepted domain",
    "553 5.7.1 <vote@example.org>: Sender address rejected: not owned by user",
    "550 5.1.0 <vote@example.org>: Sender address rejected: User unknown",
    "554 5.7.1 <a@example.org>: Recipient address rejected: You have exceeded your quota.",
    "554 5.7.1 <unknown[192.0.2.1]>: Client host rejected: Access denied",
    "450 4.7.1 Error: too much mail from 192.0.2.1",
    "550 Domain example.org has exceeded the max emails per hour (200/200) allowed.",
    "450 Requested mail action not taken: mailbox unavailable. Mail send limit exceeded.",
    "452 4.3.1 Insufficient system storage",
    "452 4.5.3 Too many recipients",
    "530 5.7.0 Must issue a STARTTLS command first",
    "530 5.7.0 Authentication required",
    "534 5.7.9 Application-specific password required.",
    "535 5.7.8 No",
]
THE_MESSAGES = [
    "550 No such user",
    "550 5.1.1 The email account that you tried to reach does not exist.",
    "550 5.1.1 <a@example.org>: Recipient address rejected: User unknown in relay recipient table",
    "550 5.1.1 <sender.quota@daily.example>: Recipient address rejected",
    "550 5.4.1 Recipient address rejected: Access denied.",
    "450 4.1.2 <a@example.org>: Recipient address rejected: Domain not found",
    "501 5.1.3 Bad recipient address syntax",
    "452 4.2.2 The email account that you tried to reach is over quota.",
    "552 5.2.2 Quota exceeded (mailbox for user is full)",
    "552 Requested mail action aborted: exceeded storage allocation",
    "550 Mailbox quota exceeded",
    "550 User is over quota",
    "450 4.2.1 The user you are trying to contact is receiving mail too quickly.",
    "550 5.2.121 Recipient's per hour message receive limit from specific sender exceeded",
    "450 4.2.0 <a@example.org>: Sender address rejected: Greylisted",
    "451 4.7.1 Please try again later",
    "552 5.3.4 Message size exceeds fixed limit",
    "554 5.7.1 Message rejected as spam under corporate policy",
    "554 5.6.0 Message content rejected",
]


@pytest.fixture
def invite(smtp, make_roll):
    return lambda size, **details: make_roll(size, shown=False, reminders=False, **details)


def blames(reply):
    """As an answer to the recipient, and to the text."""
    return [blame_for(int(reply[:3]), reply[4:], taken) for taken in (False, True)]


def standing(election):
    return list(election.mail.filter(organiser=None).values_list("state", "attempts"))


@pytest.mark.parametrize("reply", THE_SERVERS)
@pytest.mark.any_database
def test_a_refusal_that_any_message_would_get_is_the_servers_fault(reply):
    assert blames(reply) == [Blame.PROBABLY_SERVER] * 2


@pytest.mark.parametrize("reply", THE_MESSAGES)
@pytest.mark.any_database
def test_a_refusal_of_one_address_or_text_is_that_messages_fault(reply):
    expected = {"4": Blame.MESSAGE_FOR_NOW, "5": Blame.MESSAGE_FOR_GOOD}[reply[0]]
    assert blames(reply) == [expected] * 2


@pytest.mark.any_database
def test_a_refusal_with_no_clue_is_the_servers_fault_once_the_address_is_taken():
    assert blames("554 Abgelehnt") == [Blame.MESSAGE_FOR_GOOD, Blame.PROBABLY_SERVER]


@pytest.mark.parametrize(
    ("step", "answer", "first_tries"),
    [
        ("MAIL", "550 No", 1),
        ("MAIL", HANG_UP, 1),
        ("RCPT", "554 5.7.1 Relay access denied", 3),
        ("RCPT", HANG_UP, 3),
        ("DATA", DAILY_LIMIT, 3),
    ],
)
@pytest.mark.any_database
def test_a_pause_probes_ever_more_rarely_spends_no_attempts_and_ends_by_itself(
    smtp, invite, later, step, answer, first_tries
):
    smtp.answers = {step: answer}
    election = invite(5)
    assert smtp.offers == first_tries
    for probes, minutes in enumerate([1, 2, 4, 8, 16] + [30] * 40):
        later(minutes=minutes, seconds=-30)
        assert smtp.offers == first_tries + probes
        later(seconds=30)
    assert standing(election) == [("queued", 0)] * 5
    smtp.answers = {}
    later(minutes=30)
    assert (standing(election), len(smtp.messages)) == ([("sent", 1)] * 5, 5)
    assert not MailPause.objects.exists()


def test_an_absent_server_pauses_the_mail_and_every_organiser_is_told_why(
    smtp, invite, organiser, script, later
):
    with smtp.away():
        _, election = invite(1), invite(1)
    why = "The mail server could not be reached: Connection refused"
    assert f"Mail is paused. {why}" in words(organiser.get(election.get_absolute_url()))
    path = f"/api/v1/elections/{election.pk}/mail/"
    assert script.get(path).json()["pause"]["reason"] == why
    later(minutes=1)
    assert script.get(path).json()["pause"] is None
    assert "paused" not in words(organiser.get(election.get_absolute_url()))


def test_the_reason_for_a_pause_names_no_voter(smtp, invite, caplog):
    smtp.answers = {"RCPT": "554 5.7.1 <voter1@example.org>: Relay access denied"}
    invite(1)
    assert pauses.current().reason == "The mail server said: 554 5.7.1 <…>: Relay access denied"
    assert "voter1" not in caplog.text


@pytest.mark.parametrize("button", ["retry-mail", "test-mail"])
def test_an_organiser_of_any_election_ends_a_pause_at_once(smtp, invite, organiser, button):
    smtp.answers = {"DATA": DAILY_LIMIT}
    first, second = invite(2), invite(1)
    smtp.answers = {}
    organiser.post(f"/elections/{second.pk}/{button}/")
    assert standing(first) + standing(second) == [("sent", 1)] * 3


def test_a_test_in_a_pause_fails_at_once_and_costs_one_try(smtp, invite, organiser):
    smtp.answers = {"MAIL": DAILY_LIMIT}
    page = organiser.post(f"/elections/{invite(3).pk}/test-mail/", follow=True)
    assert "The test to owner@example.org failed. The mail server refused the sender" in words(page)
    assert smtp.offers == 2


def test_new_settings_end_a_pause_at_once(smtp, invite, settings, later):
    smtp.answers = {"MAIL": "553 Not your address"}
    invite(2)
    smtp.answers, settings.DEFAULT_FROM_EMAIL = {}, "ours@example.org"
    later(seconds=2)
    assert (smtp.recipients(), MailPause.objects.exists()) == (["voter2", "voter1"], False)


def test_a_clock_that_was_fast_does_not_prolong_a_pause(smtp, invite, later):
    with smtp.away():
        invite(1)
    MailPause.objects.update(next_try=timezone.now() + timedelta(hours=1))
    later(seconds=2)
    assert smtp.recipients() == ["voter1"]


def test_any_number_of_bad_addresses_hold_nobody_up(smtp, invite):
    smtp.refusals = {f"voter{n}@example.org": why for n, why in enumerate(THE_MESSAGES, 1)}
    invite(len(THE_MESSAGES) + 1)
    assert (len(smtp.messages), pauses.current()) == (1, None)


@pytest.mark.parametrize("answer", ["421 4.7.0 TLS required for RCPT domain", HANG_UP])
def test_a_message_that_only_seems_to_be_the_servers_fault_holds_nobody_up_and_fails(
    smtp, invite, later, answer
):
    smtp.refusals = {"voter1@example.org": answer}
    election = invite(3)
    assert smtp.recipients() == ["voter2", "voter3"]
    for _ in range(sending.MAX_ATTEMPTS):
        later(hours=3)
        assert pauses.current() is None
    assert standing(election)[0] == ("failed", sending.MAX_ATTEMPTS)


def test_such_a_message_on_its_own_does_not_hold_up_later_mail(smtp, invite, owner, later):
    smtp.refusals = {"voter1@example.org": DAILY_LIMIT}
    election = invite(1)
    for _ in range(9):
        later(hours=1)
    voters.add(election, [Entry("", "late@example.org")], owner)
    assert (smtp.recipients(), pauses.current()) == (["late"], None)


@pytest.mark.parametrize(("refused", "waits"), [(2, 0), (3, 1), (4, 2)])
def test_several_such_messages_hold_the_rest_briefly_and_then_fail(
    smtp, invite, later, refused, waits
):
    relaying = "554 5.7.1 Relay access denied"
    smtp.refusals = {f"voter{n + 1}@example.org": relaying for n in range(refused)}
    election = invite(refused + 1)
    for wait in range(waits):
        assert smtp.recipients() == []
        later(minutes=2**wait)
    assert smtp.recipients() == [f"voter{refused + 1}"]
    for _ in range(sending.MAX_ATTEMPTS):
        later(hours=3)
        assert pauses.current() is None
    assert standing(election)[:refused] == [("failed", sending.MAX_ATTEMPTS)] * refused


def test_a_link_for_a_new_password_waits_out_a_pause_and_then_goes_first(
    smtp, invite, client, owner, later
):
    smtp.answers = {"MAIL": DAILY_LIMIT}
    invite(2)
    for _ in range(2):
        client.post("/lost-password/", {"email": owner.email})
    assert smtp.offers == 1
    smtp.answers = {}
    later(minutes=1)
    assert smtp.recipients() == ["owner", "voter2", "voter1"]
    assert client.get(smtp.link_to("owner"), follow=True).context["validlink"]


def test_a_link_for_a_new_password_can_begin_a_pause(smtp, client, owner, later):
    with smtp.away():
        client.post("/lost-password/", {"email": owner.email})
    assert (Mail.objects.get().attempts, bool(pauses.current())) == (0, True)
    owner.is_active = False
    owner.save()
    later(minutes=1)
    assert (smtp.recipients(), Mail.objects.exists()) == ([], False)
