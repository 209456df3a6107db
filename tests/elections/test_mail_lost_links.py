"""Asking for a link again by address."""

import re

import pytest
from django.test import Client
from rest_framework.test import APIClient

from elections import codes, throttles
from elections.lifecycle import transitions
from elections.mail import lost_links, outbox
from elections.models import Code, Election, Mail
from elections.roll import voters
from tests.elections.steps import close, everything, vote, words

pytestmark = pytest.mark.usefixtures("no_analysis")

SUBJECT = "Your link"


def by_page(election, email):
    return Client().post(f"/v/{election.pk}/lost-link/", {"email": email}, follow=True)


def by_api(election, email):
    return APIClient().post(f"/api/v1/elections/{election.pk}/lost-link/", {"email": email})


@pytest.fixture
def ask(smtp, later):
    def ask(election, user, **wait):
        later(**wait or {"minutes": 2})
        assert by_api(election, f"{user}@example.org").status_code == 202

    return ask


def test_a_voter_gets_a_new_link_and_keeps_the_old(smtp, make_roll, client, later):
    election = make_roll(1)
    old = smtp.code_of("voter1")
    assert f'href="/v/{election.pk}/lost-link/"' in client.get(f"/v/{election.pk}/").text
    later(seconds=2)
    assert "Check your email" in words(by_page(election, " Voter1@EXAMPLE.org "))
    assert smtp.recipients(SUBJECT) == ["voter1"]
    new = smtp.code_of("voter1")
    assert new != old
    assert codes.find(election, new) == codes.find(election, old) == election.voters.get()


def test_the_answer_tells_nothing_and_one_who_voted_gets_no_code(smtp, make_roll, later):
    election = make_roll(2)
    vote(election, "1: Ash")
    answers = set()
    for user in ("voter1", "voter2", "voter2", "stranger"):
        later(seconds=2)
        for answer in (way(election, f"{user}@example.org") for way in (by_page, by_api)):
            answers.add((answer.status_code, re.sub(r'token" value="\w+', "", answer.text)))
    assert sorted(status for status, _ in answers) == [200, 202]
    assert smtp.recipients(SUBJECT) == ["voter1", "voter2"]
    assert "You have already voted" in smtp.latest_to("voter1")
    assert "http" not in smtp.latest_to("voter1")
    assert Code.objects.filter(given_by=Mail.Kind.LOST_LINK).get().voter.email[:6] == "voter2"


def test_the_request_itself_does_the_same_work_for_every_address(smtp, make_roll, messages):
    election = make_roll(1)
    before = everything()
    messages.clear()
    for address in ("voter1@example.org", "stranger@example.org"):
        by_api(election, address)
        assert messages.pop() == ("send_lost_link", election.pk, address)
    assert everything() == before


def test_a_mailbox_cannot_be_flooded_nor_codes_piled_up(smtp, make_roll, ask, owner, monkeypatch):
    monkeypatch.setattr(lost_links, "MOST_TIMES", 4)
    election = make_roll(1, reminders=False)
    for _ in range(4):
        ask(election, "voter1")
    assert len(smtp.recipients(SUBJECT)) == throttles.LOST_LINKS_OF_VOTER.most
    for _ in range(2):
        ask(election, "voter1", hours=2)
    assert len(smtp.recipients(SUBJECT)) == Code.objects.filter(given_by="lost-link").count() == 4
    voters.replace_code(election, election.voters.get().pk, owner, show=False)
    ask(election, "voter1")
    assert len(smtp.recipients(SUBJECT)) == 5


def test_a_network_is_throttled(smtp, make_roll, monkeypatch):
    monkeypatch.setattr(throttles, "LOST_LINKS_FROM_ADDRESS", throttles.Rate("requests", 1, 10))
    election = make_roll(1)
    answers = [way(election, "a@example.org") for way in (by_api, by_api, by_page)]
    assert [answer.status_code for answer in answers] == [202, 429, 429]


def test_organisers_see_no_sign_of_it(smtp, make_roll, ask, organiser, script, owner):
    election = make_roll(2)
    page, api = election.get_absolute_url(), f"/api/v1/elections/{election.pk}/"

    def seen():
        ends = ("", "voters/", "voters/?show=trouble", f"voters/{election.voters.last().pk}/")
        pages = [words(organiser.get(path)) for path in ("/", *(page + end for end in ends))]
        return pages, [script.get(api + end).json() for end in ("voters/", "mail/", "log/")]

    smtp.refusals = {"voter2@example.org": "550 No such user"}
    ask(election, "stranger")
    before = seen()
    for user in ("voter1", "voter2"):
        ask(election, user, seconds=2)
    asked = Mail.objects.filter(kind=Mail.Kind.LOST_LINK)
    assert [mail.state for mail in asked] == ["sent", "failed"]
    assert seen() == before
    assert outbox.retry(election, owner) == 0


def test_the_close_forgets_who_asked_and_their_code_still_opens_results(smtp, make_roll, ask):
    election = make_roll(2, results_for="voters")
    ask(election, "voter2")
    code = smtp.code_of("voter2")
    close(election, "1: Ash")
    assert "lost-link" not in str(everything())
    assert (codes.find(election, code), codes.is_known(election, code)) == (None, True)


@pytest.mark.parametrize("ending", [voters.erase, transitions.delete])
def test_after_the_close_it_opens_results_for_voters(smtp, make_roll, ask, client, owner, ending):
    election = close(make_roll(1, results_for="voters"), "1: Ash")
    results = f"/v/{election.pk}/results/"
    assert "lost-link/" in client.get(results).text
    ask(election, "voter1")
    assert "Here is your link to the results" in smtp.latest_to("voter1")
    assert client.post(results, {"key": smtp.link_to("voter1")}, follow=True).status_code == 200
    ending(election, owner)
    assert not Mail.objects.exists()
    assert by_api(election, "voter1@example.org").status_code in (404, 409)


def test_it_is_refused_where_it_could_do_nothing(smtp, make_roll, make, settings, client):
    def refusal(election):
        answer, page = (way(election, "voter1@example.org") for way in (by_api, by_page))
        assert answer.status_code == page.status_code == 409
        assert answer.json()["detail"] in words(page)
        assert "lost-link/" not in client.get(f"/v/{election.pk}/").text
        return answer.json()["detail"]

    assert "needs no code" in refusal(make())
    assert "not opened" in refusal(make_roll(1, opened=False))
    assert "has closed" in refusal(close(make_roll(1)))
    election = make_roll(1)
    assert by_api(election, "voter1").json() == {
        "email": ["Enter an email address, such as name@example.org."]
    }
    assert 'value="voter1"' in by_page(election, "voter1").text
    settings.SENDS_MAIL = False
    assert "cannot be mailed" in refusal(election)
    assert smtp.recipients(SUBJECT) == []


def test_a_request_that_the_close_overtakes_is_dropped(smtp, make_roll, later):
    election = make_roll(1)
    with smtp.away():
        later(seconds=2)
        by_api(election, "voter1@example.org")
    Election.objects.update(state=Election.State.CLOSING, sealing_heartbeat=None)
    later(minutes=2)
    assert smtp.recipients(SUBJECT) == []
    assert not Mail.objects.filter(kind=Mail.Kind.LOST_LINK).exists()
