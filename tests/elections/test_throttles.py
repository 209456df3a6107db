import re
from dataclasses import replace

import pytest
from django.test import Client, RequestFactory
from rest_framework.test import APIClient

from elections import throttles
from elections.models import Allowance
from elections.throttles import Rate, Throttled
from tests.elections.steps import at_once, close, everything, send, words

HOME, AWAY = {"REMOTE_ADDR": "192.0.2.1"}, {"REMOTE_ADDR": "192.0.2.2"}


def sign_in(password, **where):
    return Client(**where).post(
        "/sign-in/", {"username": "Owner@example.org", "password": password}
    )


def test_many_processes_together_get_no_more_than_the_limit(later):
    rate = Rate("tries", 5, 1)

    def attempt():
        try:
            return rate.spend("someone") is None
        except Throttled:
            return False

    assert sum(at_once(*[attempt] * 16)) == 5
    later(seconds=61, sweeping=False)
    assert sum(at_once(*[attempt] * 16)) == 5
    later(seconds=61)
    assert not Allowance.objects.exists()


def test_guessing_a_password_is_stopped_without_locking_its_owner_out(owner, later):
    assert [sign_in("a long phrase", **HOME).status_code for _ in range(12)] == [302] * 12
    assert [sign_in("wrong", **AWAY).status_code for _ in range(11)] == [200] * 10 + [429]
    assert "Try again in 15 minutes" in words(sign_in("a long phrase", **AWAY))
    assert sign_in("a long phrase", **HOME).status_code == 302
    assert "192.0.2" not in str(list(Allowance.objects.values()))
    later(minutes=16)
    assert sign_in("a long phrase", **AWAY).status_code == 302


@pytest.mark.any_database
def test_the_admin_has_no_sign_in_page_of_its_own(client, owner):
    answer = client.post("/admin/login/", {"username": owner.email, "password": "a long phrase"})
    assert (answer.url, "_auth_user_id" in client.session) == ("/sign-in/?next=/admin/", False)


@pytest.mark.any_database
def test_a_hall_of_500_can_share_an_address_and_each_slip_once(make_roll):
    election, hall = make_roll(500), APIClient(**HOME)
    path = f"/api/v1/elections/{election.pk}/ballots/"
    answers = [
        hall.post(path, {"rankings": [[]], "code": typed}).status_code
        for code in election.codes
        for typed in (code[1:], code)
    ]
    assert answers == [400, 201] * 500


def test_guessing_codes_is_stopped_on_every_way_in(make_roll, monkeypatch):
    monkeypatch.setattr(throttles, "GUESSES", replace(throttles.GUESSES, most=5))
    election, closed = make_roll(), close(make_roll(results_for="voters"))
    path, api, guess = f"/v/{election.pk}/", "/api/v1/elections", "0" * 22
    voter, guesser, script = Client(**HOME), Client(**HOME), APIClient(**HOME)
    voter.post(path, {"key": election.codes[0]})

    def guesses():
        answers = [
            guesser.post(path, {"key": guess}),
            guesser.post(path + "replace/", {"key": guess}),
            guesser.post(f"/v/{closed.pk}/results/", {"key": guess}),
            script.post(f"{api}/{election.pk}/ballots/", {"rankings": [[]], "code": guess}),
            script.get(f"{api}/{closed.pk}/results/", HTTP_VOTER_KEY=guess),
        ]
        return [answer.status_code == 429 for answer in answers]

    assert (guesses(), guesses()) == ([False] * 5, [True] * 5)
    guesser.cookies.load({"ballot": guess, "code": election.codes[1].replace("-", "")})
    assert "Enter your voting code" in words(guesser.get(path))
    assert "Your ballot is in" in words(send(voter, path, 1))
    assert Client(**AWAY).post(path, {"key": election.codes[1]}).status_code == 302


@pytest.mark.any_database
def test_strangers_cannot_queue_unbounded_work(client, make, request):
    elections = [close(make(), "1: Ash") for _ in range(7)]
    held = request.getfixturevalue("messages")
    answers = [
        client.post(f"/v/{election.pk}/results/1/what-if/", {"phi": f"0.{n}"}).status_code
        for election in elections
        for n in range(1, 10)
    ]
    assert (len(held), answers[-3:]) == (10, [429] * 3)


def test_an_organisers_uploads_share_one_limit(organiser, script, make_roll, monkeypatch):
    monkeypatch.setattr(throttles, "UPLOADS", replace(throttles.UPLOADS, most=3))
    text, roll = {"text": "Ash > Birch"}, f"/elections/{make_roll().pk}/voters/add/"
    ways = [(organiser, "/elections/upload/"), (organiser, roll), (script, "/api/v1/import/")]
    answers = [sender.post(path, text).status_code for sender, path in ways * 2]
    assert answers == [302, 302, 201, 429, 429, 429]


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "203.0.113.9", "192.0.2.1"),
        (1, "203.0.113.9, 198.51.100.7", "198.51.100.7"),
        (2, "10.0.0.1, 203.0.113.9, 198.51.100.7", "203.0.113.9"),
        (1, "2001:db8::1:2", "2001:db8::/64"),
        (1, "::ffff:198.51.100.7", "198.51.100.7"),
    ],
)
@pytest.mark.any_database
def test_only_our_own_proxies_are_believed(settings, proxies, forwarded, address):
    settings.PROXIES = proxies
    request = RequestFactory().get("/", HTTP_X_FORWARDED_FOR=forwarded, **HOME)
    assert throttles.address(request) == address


def test_a_lost_password_is_reset_by_a_link_that_works_once(client, owner, smtp):
    pages = [
        words(client.post("/lost-password/", {"email": email}, follow=True))
        for email in ("OWNER@example.org", "nobody@example.org")
    ]
    assert (pages[0], smtp.recipients()) == (pages[1], ["owner"])
    link = smtp.link_to("owner")
    assert re.search(r"[\w-]+/$", link)[0] not in str(everything())
    client.post(client.get(link).url, {"password": "a fresh phrase"})
    assert sign_in("a fresh phrase").status_code == 302
    assert "no longer works" in words(Client().get(link, follow=True))
    more = [client.post("/lost-password/", {"email": owner.email}).status_code for _ in range(3)]
    assert more == [302, 302, 429]


def test_with_no_mail_a_lost_password_is_sent_to_the_operator(client, owner):
    assert "organiser EMAIL" in words(client.post("/lost-password/", {"email": owner.email}))
