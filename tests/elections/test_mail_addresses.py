"""Addresses and text arrive as they were given."""

import pytest

from elections.errors import Refused
from elections.lifecycle import transitions
from elections.mail import pauses
from elections.models import Election, Voter
from elections.organisers import accounts
from elections.roll import entries, voters
from elections.roll.entries import Entry

pytestmark = pytest.mark.any_database


@pytest.fixture
def invite(smtp, make_roll, owner):
    def invite(*addresses, **details):
        election = make_roll(0, opened=False)
        Election.objects.update(**details)
        sifted = entries.sift([Entry("Zoë", address) for address in addresses], [])
        assert sifted.problems == []
        voters.add(election, sifted.sound, owner)
        return transitions.open_voting(election)

    return invite


def problems(*addresses):
    listed = [Entry("", address, row) for row, address in enumerate(addresses, 1)]
    return [why for _, why in entries.sift(listed, []).problems]


@pytest.mark.parametrize(
    ("given", "sent"),
    [
        ("a@straße.example", "a@xn--strae-oqa.example"),
        ("a@βόλος.example", "a@xn--nxasmm1c.example"),
        ("a@نامه\u200cای.example", "a@xn--mgba3gch31f060k.example"),
        ("a@BÜCHER。example", "a@xn--bcher-kva.example"),
        ("Mixed.Case+tag@AB--CD.example", "Mixed.Case+tag@AB--CD.example"),
        ('"a,b"@example.org', '"a,b"@example.org'),
        ("o'neil@example.org", "o'neil@example.org"),
    ],
)
def test_an_address_is_sent_as_idna_2008_spells_it(smtp, invite, given, sent):
    assert invite(given).voters.get().email == given
    (envelope,) = smtp.envelopes
    assert (envelope.rcpt_tos, envelope.mail_options) == ([sent], [])
    assert f"\r\nTo: {sent}\r\n".encode() in envelope.content


def test_so_are_the_sender_and_the_address_for_replies(smtp, invite, owner, settings):
    settings.DEFAULT_FROM_EMAIL = '"Wahl, Büro" <vote@straße.example>'
    owner.email = "owner@faß.example"
    owner.save()
    invite("a@example.org")
    (message,) = smtp.messages
    assert smtp.envelopes[0].mail_from == "vote@xn--strae-oqa.example"
    assert message["From"] == '"Wahl, Büro" <vote@xn--strae-oqa.example>'
    assert message["Reply-To"] == "owner@xn--fa-hia.example"
    assert message["Message-ID"].endswith("@xn--strae-oqa.example>")


@pytest.mark.parametrize("domain", ["[192.0.2.7]", "[IPv6:2001:db8::1]", "clubhouse"])
def test_a_host_with_no_domain_name_sends_as_itself(smtp, invite, settings, domain):
    settings.DEFAULT_FROM_EMAIL = settings.HOSTS_SENDER = f"credence@{domain}"
    invite("a@example.org")
    (envelope,) = smtp.envelopes
    assert envelope.mail_from == f"credence@{domain}"


def test_letters_beyond_ascii_before_the_at_go_by_smtputf8(smtp, invite):
    invite("zoë@straße.example")
    (envelope,) = smtp.envelopes
    assert envelope.rcpt_tos == ["zoë@xn--strae-oqa.example"]
    assert envelope.mail_options == ["SMTPUTF8", "BODY=8BITMIME"]
    assert "\r\nTo: zoë@xn--strae-oqa.example\r\n".encode() in envelope.content


def test_without_smtputf8_only_that_message_fails(smtp, invite, owner):
    smtp.restart(enable_SMTPUTF8=False)
    owner.email = "ılgın@example.org"
    owner.save()
    election = invite("zoë@example.org", "a@example.org")
    assert "it lacks SMTPUTF8" in election.mail.get(state="failed").error
    assert (smtp.recipients(), pauses.current()) == (["a"], None)


def test_a_stored_address_that_cannot_be_sent_to_fails_alone(smtp, make_roll):
    election = make_roll(2, opened=False)
    Voter.objects.filter(email="voter1@example.org").update(email="a@☃.example")
    transitions.open_voting(election)
    assert "not a valid domain name" in election.mail.get(state="failed").error
    assert smtp.recipients() == ["voter2"]


@pytest.mark.parametrize(
    "title", ["Élection “générale” " * 9 + "選", "x" * 200, "=?utf-8?q?a=0D=0ABcc:_b?= c"]
)
def test_a_message_is_7_bit_text_in_short_lines_and_reads_as_written(smtp, invite, title):
    description = "é" * 2_000 + "\n.\n..dots\nFrom here = there \nend"
    election = invite("a@example.org", title=title, description=description)
    content, (message,) = smtp.envelopes[0].content, smtp.messages
    lines = content.split(b"\r\n")
    assert (content.isascii(), lines) == (True, [*content.splitlines(), b""])
    assert max(map(len, lines)) <= 998
    assert " ".join(message["Subject"].split()) == f"Your vote: {title}"
    assert description in message.get_content()
    assert smtp.link_to("a") == f"http://testserver/v/{election.pk}/#{smtp.code_of('a')}"
    assert f"type the code {smtp.code_of('a')}\n" in message.get_content()


def test_the_roll_keeps_different_addresses_apart_and_knows_one_in_any_spelling():
    assert problems("a@straße.example", "a@strasse.example", "ß@x.example", "ss@x.example") == []
    spellings = "a@straße.example", "A@XN--STRAE-OQA.example", "a@Straße.example"
    assert problems(*spellings) == ["This address is also in row 1."] * 2


@pytest.mark.parametrize(
    ("address", "why"),
    [
        ("a@☃.example", "not a valid domain name"),
        ("a\u202e@example.org", "invisible character"),
        ("é" * 130 + "@example.org", "too long"),
        ("a@straße", "not an email address"),
        ("straße.example", "not an email address"),
    ],
)
def test_the_roll_refuses_what_could_never_be_mailed(address, why):
    (problem,) = problems(address)
    assert why in problem


def test_an_account_is_found_by_any_spelling_of_its_address_and_by_no_other(smtp, client):
    account = accounts.invite("A@Straße.example")
    assert (
        accounts.invite("a@xn--strae-oqa.example")
        == account
        != accounts.invite("a@strasse.example")
    )
    client.post("/lost-password/", {"email": "a@xn--strae-oqa.example"})
    assert smtp.envelopes[0].rcpt_tos == ["a@xn--strae-oqa.example"]
    assert accounts.invite("a@ΟΔΟΣ-1.example") == accounts.invite("a@οδοσ-1.example")
    with pytest.raises(Refused, match="only ASCII before its @"):
        accounts.invite("ılgın@example.org")
