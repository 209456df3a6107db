"""Mail in the election's language, with the organisation's name, logo and message."""

from datetime import UTC, datetime
from email import message_from_bytes
from email.header import decode_header, make_header

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from elections.lifecycle import transitions
from elections.mail import letterhead, reminders
from elections.mail.letters import Letter
from elections.models import Election, Picture

pytestmark = pytest.mark.any_database

HOSTILE = '<img src="//elsewhere.example/x"> & {{ code }} %(code)s'


@pytest.fixture
def invite(smtp, make_roll):
    def invite(size=1, **details):
        election = make_roll(size, opened=False, shown=False)
        Election.objects.update(**details)
        return transitions.open_voting(election)

    return invite


def test_mail_is_in_the_elections_language_and_plain_without_a_logo(smtp, invite, owner, later):
    deadline = datetime(2099, 8, 1, 10, tzinfo=UTC)
    details = {"organisation": "Société d’essai", "invitation_message": "Merci à tous."}
    election = invite(language="fr", closes_at=deadline, time_zone="Europe/Paris", **details)
    (letter,), text = smtp.messages, smtp.latest_to("voter1")
    assert letter["Subject"] == "Votre vote : AGM"
    assert letter["From"].addresses[0].display_name == "Société d’essai"
    assert letter.get_content_type() == "text/plain"
    assert "Le vote se termine le samedi 1er août 2099 à 12:00 (heure de Paris)." in text
    assert "\n\nMerci à tous.\n\n" in text
    assert "\n\nSociété d’essai\n\n" in text
    reminders.send_now(election, owner)
    later(seconds=2)
    assert smtp.recipients("Rappel") == ["voter1"]
    assert "Merci à tous" not in smtp.latest_to("voter1")


def test_the_logo_travels_inside_and_is_read_once(smtp, invite):
    data = bytes(range(256))
    logo = Picture.objects.create(pk="a", data=data, content_type="image/png", width=600, height=60)
    letterhead._logo.cache_clear()
    with CaptureQueriesContext(connection) as queries:
        invite(3, logo=logo, organisation=HOSTILE, invitation_message=HOSTILE)
    assert sum('"elections_picture"."data"' in query["sql"] for query in queries) == 1
    assert len(smtp.messages) == 3
    for letter in smtp.messages:
        _, plain, related, shown, picture = letter.walk()
        text, markup = plain.get_content(), shown.get_content()
        assert related.get_content_type() == "multipart/related"
        assert (picture.get_content_type(), picture.get_content()) == ("image/png", data)
        assert f'src="cid:{picture["Content-ID"].strip("<>")}" width="240" height="24"' in markup
        assert (markup.count("<img"), text.count(HOSTILE)) == (1, 2)
        link = text.partition("Vote here:\n")[2].split()[0]
        assert f'<a href="{link}">{link}</a>' in markup


@pytest.mark.parametrize(
    "name",
    ["A, B <c@d.example>", "=?utf-8?q?Bank?=", "Club\r\nBcc: c@d.example", "𝔄" * 200, "é <c@d.e>"],
)
def test_any_name_stays_the_senders_name(settings, name):
    settings.DEFAULT_FROM_EMAIL = "Elections <vote@example.org>"
    sent = Letter("Hello", "Text", "a@example.org", sender_name=name).message().as_bytes()
    assert sent.isascii()
    assert max(map(len, sent.splitlines())) < 998
    letter = message_from_bytes(sent)
    shown, _, address = letter["From"].rpartition(" ")
    assert (address, letter["Bcc"]) == ("<vote@example.org>", None)
    assert str(make_header(decode_header(shown))).strip('"') == " ".join(name.split())
