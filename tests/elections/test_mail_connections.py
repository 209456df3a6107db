"""TLS, signing in, slow servers and lost connections."""

import smtplib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import timedelta

import pytest
from django.db import connections
from django.utils import timezone

from elections.mail import outbox, pauses, sending, turns
from elections.mail.smtp import SECONDS
from elections.models import Lease, Mail
from tests.elections.steps import words
from tests.mail_server import HANG_UP, certified
from tests.server import eventually

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data:DeprecationWarning")


@pytest.fixture
def invite(smtp, make_roll):
    return lambda size: make_roll(size, shown=False, reminders=False)


@pytest.fixture
def secure(smtp, settings, tmp_path, monkeypatch):
    """Makes the server insist on TLS and a password, and the settings match."""

    def secure(implicit=False, without=(), **certificate):
        context = certified(tmp_path / "server.pem", **certificate)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "server.pem"))
        if implicit:
            smtp.restart(ssl_context=context, auth_require_tls=False)
        else:
            strict = {"require_starttls": True, "auth_required": True}
            smtp.restart(tls_context=context, auth_exclude_mechanism=without, **strict)
        settings.EMAIL_USE_SSL, settings.EMAIL_USE_TLS = implicit, not implicit
        settings.EMAIL_HOST_USER = "vote@example.org"
        settings.EMAIL_HOST_PASSWORD = smtp.password = "pass wörd"

    return secure


@pytest.mark.parametrize("way", [{}, {"without": ["PLAIN"]}, {"implicit": True}], ids=str)
@pytest.mark.any_database
def test_mail_goes_over_tls_after_one_sign_in(smtp, secure, invite, way):
    secure(**way)
    invite(3)
    assert (len(smtp.messages), smtp.sign_ins) == (3, 1)


@pytest.mark.any_database
def test_a_wrong_password_is_tried_eight_times_in_two_hours(smtp, secure, invite, settings, later):
    secure()
    settings.EMAIL_HOST_PASSWORD = "wrong"
    invite(30)
    for _ in range(119):
        later(minutes=1)
    assert smtp.sign_ins == 8
    assert "did not accept the user name and password in EMAIL_URL: 535" in pauses.current().reason
    settings.EMAIL_HOST_PASSWORD = smtp.password
    later(seconds=2)
    assert len(set(smtp.recipients())) == len(smtp.messages) == 30


@pytest.mark.parametrize("implicit", [False, True])
@pytest.mark.parametrize("flaw", [{"address": "127.0.0.2"}, {"days": -1}, {}], ids=str)
@pytest.mark.any_database
def test_a_server_with_a_bad_certificate_is_given_no_password(
    smtp, secure, invite, tmp_path, flaw, implicit
):
    secure(implicit, **flaw)
    if not flaw:
        certified(tmp_path / "server.pem")  # Another is trusted in its place.
    invite(2)
    assert "certificate cannot be trusted" in pauses.current().reason
    assert (smtp.sign_ins, smtp.offers) == (0, 0)


@pytest.mark.parametrize(
    ("setting", "value", "why"),
    [
        ("EMAIL_USE_TLS", True, "does not offer STARTTLS"),
        ("EMAIL_USE_SSL", True, "TLS with the mail server failed"),
        ("EMAIL_HOST_PASSWORD", "secret", "offers no way to sign in"),
        ("DEFAULT_FROM_EMAIL", "nobody", "The sender in EMAIL_FROM cannot be used"),
    ],
)
@pytest.mark.any_database
def test_settings_that_cannot_work_pause_the_mail(smtp, invite, settings, setting, value, why):
    settings.EMAIL_HOST_USER = "vote"
    setattr(settings, setting, value)
    election = invite(2)
    assert why in pauses.current().reason
    assert (smtp.offers, election.mail.filter(state="queued", attempts=0).count()) == (0, 2)


@pytest.mark.any_database
def test_a_server_that_wants_a_password_pauses_the_mail(secure, invite, settings):
    secure()
    settings.EMAIL_HOST_PASSWORD = ""
    invite(1)
    assert "530 5.7.0 Authentication required" in pauses.current().reason


@pytest.mark.any_database
def test_a_limit_on_one_connection_is_met_with_another(smtp, invite):
    smtp.per_connection = 2
    invite(5)
    assert (len(smtp.messages), pauses.current()) == (5, None)


@pytest.mark.any_database
def test_each_step_may_take_as_long_as_rfc_5321_asks(smtp, invite, monkeypatch):
    waits = []

    def hearing(client, getreply=smtplib.SMTP.getreply):
        waits.append(client.sock.gettimeout() / 60)
        return getreply(client)

    monkeypatch.setattr(smtplib.SMTP, "getreply", hearing)
    invite(1)
    steps = dict(zip(["greeting", "EHLO", "MAIL", "RCPT", "DATA", "end"], waits, strict=False))
    assert steps == {"greeting": 5, "EHLO": 5, "MAIL": 5, "RCPT": 5, "DATA": 2, "end": 10}
    assert SECONDS["text"] == 3 * 60


@pytest.mark.parametrize("silent", [False, True])
def test_a_message_that_was_never_confirmed_is_sent_again_only_on_request(
    smtp, invite, organiser, later, monkeypatch, silent
):
    with monkeypatch.context() as patch:
        if silent:
            patch.setitem(SECONDS, "end of text", 0.05)
            smtp.confirming.clear()
        else:
            smtp.answers = {"DATA": HANG_UP}
        election = invite(1)
    eventually(lambda: smtp.messages)
    smtp.answers = {}
    smtp.confirming.set()
    later(hours=3)
    roll = words(organiser.get(f"/elections/{election.pk}/voters/"))
    assert "Invitation: probably sent It was handed over whole, but never confirmed." in roll
    assert ("did not answer in time" if silent else "hung up") in roll
    assert (len(smtp.messages), pauses.current()) == (1, None)
    organiser.post(f"/elections/{election.pk}/retry-mail/")
    assert (len(smtp.messages), election.mail.get().error) == (2, "")


@contextmanager
def slow_send(smtp):
    """Another worker has handed a message over, and waits for the answer until the block ends."""

    def work():
        with closing(connections["default"]):
            sending.send_batch()

    smtp.confirming.clear()
    with ThreadPoolExecutor(1) as other:
        batch = other.submit(work)
        try:
            eventually(lambda: smtp.messages)
            yield
        finally:
            smtp.confirming.set()
        batch.result()


def test_a_slow_send_keeps_its_turn_and_its_message(smtp, invite, messages, later, monkeypatch):
    monkeypatch.setattr(turns, "_BEATS_IN_A_HOLD", 2_000)
    election = invite(1)
    with slow_send(smtp):
        for _ in range(20):
            later(sweeping=False, seconds=30)
            renewed = timezone.now() + turns.HOLD - timedelta(seconds=1)
            eventually(Lease.objects.filter(name="mail", expires__gt=renewed).exists)
            eventually(election.mail.filter(due__gt=renewed).exists)
            assert turns.Turn.take() is None
    assert (election.mail.get().state, len(smtp.messages)) == ("sent", 1)


def test_a_retry_leaves_alone_what_is_being_sent(smtp, invite, messages, owner):
    election = invite(1)
    election.mail.update(attempts=1, error="451 Busy")
    with slow_send(smtp):
        assert outbox.retry(election, owner) == 0
    assert election.mail.get().state == "sent"


def test_a_worker_that_stalled_does_not_take_back_its_turn(later):
    stalled = turns.Turn.take()
    later(sweeping=False, seconds=turns.HOLD.total_seconds())
    next_one = turns.Turn.take()
    assert (stalled.renew(), next_one.renew()) == (False, True)


def test_a_message_that_stops_every_worker_fails_in_the_end(invite, monkeypatch, later):
    monkeypatch.setattr("elections.mail.smtp.Backend.send_messages", lambda *_: 1 / 0)
    invite(1)
    for _ in range(sending.MAX_ATTEMPTS):
        later(minutes=1)
    assert Mail.objects.get().error == "Its worker stopped while sending it."
