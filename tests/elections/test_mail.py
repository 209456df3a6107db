import re
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from elections.ballots import casting
from elections.counts import seats
from elections.errors import Conflict, Refused
from elections.lifecycle import amendments, restoration, transitions
from elections.mail import lost_links, outbox, reminders, sending
from elections.models import Election, Mail
from elections.roll import voters
from elections.roll.entries import Entry
from rules.prose.times import stated
from tests.elections.steps import close, everything, logged, words


@pytest.fixture
def invite(smtp, make_roll):
    return lambda *size, **details: make_roll(*size, shown=False, **details)


def cast(election, code):
    return casting.cast(election, [[["Ash"]]], casting.new_secret(), code)


def states(election):
    return list(election.mail.values_list("state", flat=True))


def test_opening_mails_each_voter_a_code_that_nothing_stores(smtp, invite):
    election = invite()
    assert smtp.recipients("Your vote: AGM") == ["voter1", "voter2", "voter3"]
    assert smtp.link_to("voter2").startswith(f"http://testserver/v/{election.pk}/#")
    assert smtp.code_of("voter2") not in str(everything())
    cast(election, smtp.code_of("voter2"))
    assert [voter.has_voted for voter in election.voters.all()] == [False, True, False]
    assert not [text for text in logged(election) if "shown" in text]


def test_a_test_goes_to_the_organiser_alone_with_no_working_code(smtp, invite, organiser):
    election = invite(opened=False)
    page = organiser.post(f"/elections/{election.pk}/test-mail/", follow=True)
    assert "The test to owner@example.org was taken by the mail server" in words(page)
    assert smtp.recipients() == ["owner"]
    with pytest.raises(Refused, match="not valid"):
        cast(transitions.open_voting(election), smtp.code_of("owner"))


def test_a_failure_shows_why_and_a_retry_mails_only_those_it_missed(smtp, invite, organiser, later):
    smtp.refusals = {"voter1@example.org": "550 No such user", "voter2@example.org": "451 Busy"}
    election = invite()
    roll = words(organiser.get(f"/elections/{election.pk}/voters/"))
    assert "Invitation: failed The mail server refused the address: 550 No such user" in roll
    assert "Invitation: queued, to be tried again The mail server refused the address: 451" in roll
    smtp.refusals = {}
    later(seconds=30)
    assert states(election) == ["failed", "queued", "sent"]
    later(seconds=31)
    assert states(election) == ["failed", "sent", "sent"]
    organiser.post(f"/elections/{election.pk}/retry-mail/")
    later(seconds=2)
    assert smtp.recipients() == ["voter3", "voter2", "voter1"]


def test_mail_to_a_busy_mailbox_is_tried_a_bounded_number_of_times(smtp, invite, later):
    smtp.refusals = {"voter1@example.org": "451 Busy"}
    election = invite(1, reminders=False)
    for _ in range(sending.MAX_ATTEMPTS + 2):
        later(hours=3)
    assert (states(election), smtp.offers) == (["failed"], sending.MAX_ATTEMPTS)


def test_mail_leaves_no_faster_than_the_rate(smtp, invite, settings, later):
    settings.EMAIL_PER_MINUTE = 6
    invite(12)
    for _ in range(19):
        later(seconds=2.5)
    assert 4 <= len(smtp.messages) <= 6


def test_a_message_whose_worker_died_is_sent_later(smtp, invite, monkeypatch, later):
    with monkeypatch.context() as patch:
        patch.setattr("elections.mail.smtp.Backend.send_messages", lambda *_: 1 / 0)
        election = invite(1)
    assert states(election) == ["queued"]
    later(minutes=2)
    assert smtp.recipients() == ["voter1"]


@pytest.mark.any_database
def test_loopback_links_are_never_mailed(smtp, invite, settings, owner, later):
    waiting, election = invite(opened=False), invite(1)
    settings.PUBLIC_URL = ""
    with pytest.raises(Conflict, match="put that address in CREDENCE_URL"):
        transitions.open_voting(waiting)
    voters.add(election, [Entry("", "late@example.org")], owner)
    later(seconds=2)
    assert "work only on its own computer" in election.mail.last().error
    assert smtp.recipients() == ["voter1"]


def test_a_late_voter_is_invited_alone(smtp, invite, owner, later):
    voters.add(invite(1), [Entry("Late", "late@example.org"), Entry("No address")], owner)
    later(seconds=2)
    assert smtp.recipients() == ["voter1", "late"]


def test_a_reminder_goes_a_day_before_the_deadline_to_those_yet_to_vote(smtp, invite, later):
    election = invite(closes_at=timezone.now() + timedelta(days=7))
    invitation = smtp.code_of("voter1")
    cast(election, smtp.code_of("voter2"))
    later(days=5, hours=23)
    assert smtp.recipients("Reminder") == []
    for _ in range(3):
        later(hours=2)
    assert smtp.recipients("Reminder") == ["voter1", "voter3"]
    cast(election, invitation)
    with pytest.raises(Conflict, match="already been used"):
        cast(election, smtp.code_of("voter1"))


def test_a_ballot_cast_with_a_reminders_code_can_be_sent_again_after_the_close(
    smtp, invite, owner, later
):
    election = invite(1)
    reminders.send_now(election, owner)
    later(seconds=2)
    code = smtp.code_of("voter1")
    first = cast(election, code)
    election = close(election)
    again = casting.cast(election, [[["Ash"]]], first.secret, code)
    assert (again.tracker, again.new) == (first.tracker, False)
    with pytest.raises(Refused):
        cast(election, code)


def test_reminders_can_be_turned_off_and_sent_by_hand_but_not_in_floods(smtp, invite, owner, later):
    election = invite(1, reminders=False)
    later(days=30)
    assert reminders.send_now(election, owner) == 1
    with pytest.raises(Conflict, match="less than an hour ago"):
        reminders.send_now(election, owner)
    later(seconds=2)
    assert smtp.recipients("Reminder") == ["voter1"]


@pytest.mark.parametrize("show", [False, True])
def test_replacing_a_code_revokes_the_old_and_tells_the_voter(smtp, invite, owner, later, show):
    election = invite(1)
    old = smtp.code_of("voter1")
    shown = voters.replace_code(election, election.voters.get().pk, owner, show)
    later(seconds=2)
    assert "has replaced your voting code" in smtp.latest_to("voter1")
    assert bool(shown) == show != ("#" in smtp.latest_to("voter1"))
    with pytest.raises(Refused, match="not valid"):
        cast(election, old)
    assert cast(election, shown or smtp.code_of("voter1")).new


def test_the_notice_of_results_goes_once_and_only_when_they_are_published(
    smtp, invite, owner, later
):
    election = close(invite(2, results_for="held"))
    later(seconds=2)
    assert smtp.recipients("Results") == []
    for _ in range(2):
        seats.release(election, owner)
        later(seconds=2)
    assert smtp.recipients("Results") == ["voter1", "voter2"]


def test_the_notice_lets_a_voter_into_results_for_voters_only(smtp, invite, client, later):
    close(invite(1, results_for="voters"))
    later(seconds=2)
    path, code = smtp.link_to("voter1").split("#")
    assert "No ballots were cast" in words(client.post(path, {"key": code}, follow=True))


def test_an_invitation_still_queued_at_the_close_is_not_sent(smtp, invite, settings, later):
    settings.EMAIL_PER_MINUTE = 1
    election = close(invite(2))
    for _ in range(4):
        later(minutes=2)
    assert smtp.recipients("Your vote") == ["voter1"]
    assert election.mail.get(state="failed").error == "Voting closed before it was sent."


def test_fetching_every_link_in_every_message_changes_nothing(
    smtp, invite, organiser, owner, later
):
    def fetch_all():
        later(seconds=2)
        before = everything()
        links = {link for m in smtp.messages for link in re.findall(r"http\S+", m.get_content())}
        for link in links:
            scanner = Client()
            assert scanner.head(link).status_code in (200, 403)
            assert scanner.get(link).status_code in (200, 403)
            scanner.post(link, {"key": link.partition("#")[2]}, follow=True)  # If it runs scripts.
        assert everything() == before

    election = invite(results_for="voters")
    organiser.post(f"/elections/{election.pk}/test-mail/")
    for voter, show in zip(election.voters.all(), (False, True), strict=False):
        voters.replace_code(election, voter.pk, owner, show)
    reminders.send_now(election, owner)
    amendments.extend(election, timezone.now() + timedelta(days=1), owner, "UTC")
    outbox.post(election, Mail.Kind.AFRESH, election.voters.all())
    lost_links.post(election.pk, "voter3@example.org")
    fetch_all()
    assert cast(election, smtp.code_of("voter3")).new
    close(election)
    fetch_all()
    assert len({m["Subject"] for m in smtp.messages}) == len(set(Mail.Kind) - {Mail.Kind.SIGN_IN})


@pytest.mark.any_database
def test_an_organisers_text_stays_text_in_mail(smtp, invite):
    election = invite(1, opened=False, description="<b>Trés</b> & more")
    Election.objects.update(title="Ünï “AGM” Bcc: spy@example.org")
    transitions.open_voting(election)
    (message,) = smtp.messages
    assert (message["Subject"].strip(), message["Bcc"]) == (
        "Your vote: Ünï “AGM” Bcc: spy@example.org",
        None,
    )
    assert (message.get_content_type(), message["Reply-To"]) == ("text/plain", "owner@example.org")
    assert "<b>Trés</b> & more" in message.get_content()


def test_a_new_code_that_arrives_makes_up_for_a_failed_invitation(smtp, invite, owner, later):
    smtp.refusals = {"voter1@example.org": "550 Mailbox full"}
    election = invite(1)
    assert voters.without_codes(election).count() == 1
    smtp.refusals = {}
    voters.replace_code(election, election.voters.get().pk, owner, show=False)
    later(seconds=2)
    assert (voters.without_codes(election).count(), reminders.send_now(election, owner)) == (0, 1)


def extend(election, owner, days):
    deadline = timezone.now().replace(microsecond=0) + timedelta(days=days)
    return amendments.extend(election, deadline, owner, "Europe/Paris")


def test_a_new_deadline_is_told_once_and_alike_to_all_who_were_invited(smtp, invite, owner, later):
    smtp.refusals = {"voter3@example.org": "550 No such user"}
    election = invite(closes_at=timezone.now() + timedelta(hours=1))
    smtp.refusals, code = {}, smtp.code_of("voter2")
    cast(election, smtp.code_of("voter1"))
    election = extend(election, owner, days=9)
    amendments.extend(election, election.closes_at, owner, "Europe/Paris")
    later(seconds=2)
    assert smtp.recipients("New deadline: AGM") == ["voter1", "voter2"]
    assert f"closes on {stated(election.closes_at, 'Europe/Paris')}." in smtp.latest_to("voter2")
    assert smtp.latest_to("voter1").replace("Voter 1", "Voter 2") == smtp.latest_to("voter2")
    cast(election, code)
    close(election)
    early, late, _ = ((v.codes.count(), v.mail.count()) for v in election.voters.all())
    assert early == late == (1, 3)


def test_an_invitation_that_was_still_queued_states_the_new_deadline(smtp, invite, owner, later):
    with smtp.away():
        election = extend(invite(1), owner, days=9)
    later(minutes=2)
    assert smtp.recipients() == smtp.recipients("Your vote") == ["voter1"]
    assert stated(election.closes_at, "Europe/Paris") in smtp.latest_to("voter1")


def test_of_two_deadlines_that_wait_only_the_last_is_told(smtp, invite, owner, later):
    election = invite(1)
    with smtp.away():
        election = extend(extend(election, owner, days=8), owner, days=9)
    later(minutes=2)
    assert smtp.recipients("New deadline") == ["voter1"]
    assert stated(election.closes_at, "Europe/Paris") in smtp.latest_to("voter1")


def test_the_page_for_a_new_deadline_says_who_is_told(invite, make, organiser, settings):
    def page(election):
        return words(organiser.get(reverse("extend", args=[election.pk])))

    assert "Everyone who was invited by mail is mailed the new deadline" in page(invite())
    assert "no roll, so nobody is mailed" in page(make())
    settings.SENDS_MAIL = False
    assert "Nobody was invited by mail" in page(invite())


def test_a_vote_started_afresh_mails_everyone_a_new_code(smtp, invite, owner, later):
    election = invite(2)
    earlier = smtp.code_of("voter1")
    cast(election, earlier)
    restoration.hold(timezone.now())
    restoration.resume(election, owner, results_seen=True)
    later(seconds=2)
    assert smtp.recipients("Please vote again: AGM") == ["voter1", "voter2"]
    for news in ("restored from a backup", "ballots are discarded", "everyone must vote again"):
        assert news in smtp.latest_to("voter1")
    assert smtp.code_of("voter1") != earlier
    assert not voters.without_codes(election).exists()
    assert cast(election, smtp.code_of("voter1")).new
