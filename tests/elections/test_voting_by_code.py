import re

import pytest
from django.test import Client

from elections.ballots import casting
from elections.errors import Conflict
from elections.lifecycle import amendments, transitions
from elections.lifecycle.plans import ContestPlan
from elections.models import Tracker
from elections.roll import voters
from tests.elections.steps import (
    NAMES,
    at_once,
    close,
    count_of,
    filled,
    form_of,
    send,
    stored,
    words,
)


@pytest.fixture
def election(make_roll):
    election = make_roll()
    election.path = f"/v/{election.pk}/"
    return election


def enter(browser, election, voter=0):
    return browser.post(election.path, {"key": election.codes[voter]}, follow=True)


def private_link(receipt):
    return re.search(r'value="http://testserver(\S+)#(\w+)"', receipt.text).groups()


def test_a_code_leads_to_the_ballot_and_then_to_a_receipt(client, election):
    assert "Enter your voting code" in words(client.get(election.path))
    assert "Voting as Voter 1" in words(enter(client, election))
    receipt = send(client, election.path, 2, 1)
    assert casting.tracker_for(election, private_link(receipt)[1]) in words(receipt)
    assert stored() == [[[[1], [0]]]]
    assert "You have already voted" in words(enter(Client(), election))


def test_a_wrong_code_is_explained_and_kept(client, election):
    page = client.post(election.path, {"key": "ABCD-EFGH"})
    assert "A code has 12 letters and digits" in words(page)
    assert 'value="ABCD-EFGH"' in page.text


def test_a_voter_sees_one_order_on_any_device_and_with_any_code(make_roll, owner):
    election = make_roll(
        contests=[ContestPlan("Chair", [f"Tree {n}" for n in range(20)], rule="g")]
    )
    ((_, second),) = voters.show_codes(election, election.voters.all()[:1], owner)
    pages = [
        Client().post(f"/v/{election.pk}/", {"key": code}, follow=True)
        for code in (election.codes[0], second, election.codes[1])
    ]
    first, again, other = (re.findall(r"Tree \d+", page.text) for page in pages)
    assert first == again != other


def test_contests_can_be_described_and_left_blank(client, make_roll):
    chair = ContestPlan("Chair", NAMES, rule="g", descriptions={"Ash": "<b>Tall</b>"})
    election = make_roll(
        contests=[chair, ContestPlan("Committee", NAMES, rule="g", seats=2, excludes=(1,))]
    )
    path = f"/v/{election.pk}/"
    page = client.post(path, {"key": election.codes[0]}, follow=True)
    assert "&lt;b&gt;Tall" in page.text
    assert "2 will be elected. Whoever wins “Chair” is passed over here." in words(page)
    review = client.post(path, form_of(page) | filled(1, contest=2), follow=True)
    assert "Chair Left blank" in words(review)
    client.post(path, form_of(review) | {"step": "send"})
    assert stored() == [[[], [[0]]]]


def test_the_private_link_replaces_the_ballot_until_the_close(client, election):
    enter(client, election)
    path, secret = private_link(send(client, election.path, 1, 2))
    phone = Client()
    blank = phone.post(path, {"key": f"http://testserver{path}#{secret}"}, follow=True)
    assert not re.search(r'name="rank-[^>]* value=', blank.text)
    assert private_link(send(phone, path, "", "", 1))[1] == secret
    assert stored() == [[[[2]]]]
    review = phone.post(
        path, form_of(phone.post(path, {"key": secret}, follow=True)) | filled(1), follow=True
    )
    close(election)
    late = words(phone.post(path, form_of(review) | {"step": "send"}))
    assert "was not replaced. The earlier one stands. AGM Your earlier ballot stands" in late
    assert count_of(election).document["firsts"] == [0, 0, 1]


def test_a_code_never_shows_or_changes_a_ballot(client, election):
    enter(client, election)
    path, _ = private_link(send(client, election.path, 1))
    assert "No ballot was cast with that link" in words(
        Client().post(path, {"key": election.codes[0]})
    )
    with pytest.raises(Conflict, match="already been used"):
        casting.cast(election, [[["Birch"]]], casting.new_secret(), election.codes[0])
    assert stored() == [[[[0]]]]


def test_the_next_voter_on_a_tablet_can_neither_see_nor_overwrite_the_last(client, election):
    ballot = enter(client, election)
    first = form_of(ballot) | filled("", 1)
    _, secret = private_link(send(client, election.path, "", 1))
    assert "Enter your voting code" in words(client.get(election.path))
    enter(client, election, voter=1)
    assert secret not in str(client.cookies)
    for step in ("review", "change", "send"):  # The back button, and then “resend”.
        again = client.post(election.path, first | {"step": step}, follow=True)
        assert "This page was out of date" in words(again)
        assert "Birch" not in again.text
    with pytest.raises(Conflict, match="belongs to another ballot"):
        casting.cast(election, [[["Birch"]]], secret, election.codes[1])
    send(client, election.path, 1)
    assert sorted(stored()) == [[[[0]]], [[[1]]]]


def test_finishing_clears_the_device(client, election):
    enter(client, election)
    send(client, election.path, 1)
    client.post(election.path + "leave/")
    assert "Enter your voting code" in words(client.get(election.path + "receipt/", follow=True))


@pytest.mark.parametrize("way_back", ["resend", "reload", "link"])
def test_a_voter_who_lost_the_answer_still_gets_the_receipt(client, election, way_back):
    fields = form_of(enter(client, election)) | filled(1) | {"step": "send"}
    twin = Client()
    twin.cookies.load({name: cookie.value for name, cookie in client.cookies.items()})
    twin.post(election.path, fields)
    close(election)
    page = {
        "resend": lambda: client.post(election.path, fields, follow=True),
        "reload": lambda: client.get(election.path, follow=True),
        "link": lambda: enter(client, election),
    }[way_back]()
    assert Tracker.objects.get().pk in words(page)


def test_a_ballot_that_was_filled_in_before_a_withdrawal_is_taken(client, election, owner):
    fields = form_of(enter(client, election)) | filled(1, 2, 3) | {"step": "send"}
    amendments.withdraw(election, 1, "Ash", owner)
    assert "Withdrawn: Ash." in words(client.get(election.path))
    client.post(election.path, fields)
    assert stored() == [[[[1], [2]]]]


def test_twenty_simultaneous_casts_with_one_code_store_one_ballot(election):
    def cast():
        return casting.cast(election, [[["Ash"]]], casting.new_secret(), election.codes[0])

    assert len(list(filter(None, at_once(*[cast] * 20)))) == len(stored()) == 1


def test_a_cast_racing_the_close_is_counted_and_marked_or_neither(make_roll):
    election = make_roll(20)
    casts = [
        lambda code=code: casting.cast(election, [[["Ash"]]], casting.new_secret(), code)
        for code in election.codes
    ]
    answers = at_once(*casts[:10], lambda: transitions.close_voting(election) and None, *casts[10:])
    del answers[10]
    assert [voter.has_voted for voter in election.voters.all()] == list(map(bool, answers))
    assert set(Tracker.objects.values_list("pk", flat=True)) == {a.tracker for a in answers if a}
    assert count_of(election).document["ballots"] == Tracker.objects.count()
