import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.sessions.models import Session
from django.db import connection, transaction
from django.test import Client

from elections.ballots import casting
from elections.db import plain
from elections.lifecycle import transitions
from elections.models import Tracker
from tests.elections import steps
from tests.elections.steps import (
    at_once,
    close,
    count_of,
    filled,
    form_of,
    stored,
    typed_into,
    words,
)
from tests.server import eventually


def send(client, election, *ranks):
    return steps.send(client, f"/v/{election.pk}/", *ranks)


def review(client, election, *ranks):
    client.get(f"/v/{election.pk}/")
    return client.post(f"/v/{election.pk}/", filled(*ranks), follow=True)


@pytest.mark.any_database
def test_the_ballot_starts_empty_shuffled_for_each_voter_and_stable_on_reload(client, make):
    election = make([f"Tree {n}" for n in range(20)])

    def order(browser):
        page = browser.get(f"/v/{election.pk}/").text
        assert not re.search(r'name="rank-[^>]* value=', page)
        return re.findall(r"Tree \d+", page)

    mine, theirs = order(client), order(Client())
    assert order(client) == mine != theirs
    assert sorted(mine) == sorted(election.contests.get().names)


@pytest.mark.parametrize(
    ("ranks", "ranking"),
    [((2, 3, 1), [[2], [0], [1]]), ((3, 1, 3), [[1], [0, 2]]), (("", 3, ""), [[1]])],
)
@pytest.mark.any_database
def test_numbers_give_places_with_ties_and_gaps(client, election, ranks, ranking):
    assert "Your ballot is in" in words(send(client, election, *ranks))
    assert stored() == [[ranking]]


def test_sending_twice_stores_one_ballot_even_after_the_close(client, election):
    send(client, election, 1, 2)
    assert send(client, election, 1, 2).status_code == 200
    close(election)
    assert "sending this one has changed nothing" in words(send(client, election, 2, 1))
    assert count_of(election).document["ballots"] == 1


def test_a_second_ballot_from_one_browser_is_refused_openly(client, election):
    send(client, election, 1, 2)
    assert "this one was not counted" in words(send(client, election, 2, 1))
    assert stored() == [[[[0], [1]]]]


def test_the_review_shows_the_ballot_in_words_and_stores_nothing(client, make):
    page = review(client, make(["Ash", "Birch", "Cedar", "Damson"]), 4, 1, "", 4)
    assert re.search("Birch (Ash and Damson|Damson and Ash) Tied Tied for last: Cedar", words(page))
    changing = client.post(
        page.request["PATH_INFO"], form_of(page) | {"step": "change"}, follow=True
    )
    assert (typed_into(changing, "rank-1-1"), stored()) == ("1", [])


@pytest.mark.any_database
def test_a_blank_ballot_must_be_meant(client, election):
    assert "Left blank" in words(page := review(client, election))
    assert "Send a blank ballot" in words(page)
    send(client, election)
    assert stored() == [[[]]]


@pytest.mark.parametrize("rank", ["0", "4", "first", "1.5"])
@pytest.mark.any_database
def test_a_bad_rank_is_explained_and_the_rest_kept(client, election, rank):
    page = review(client, election, 1, rank)
    assert "Birch: Give a whole number from 1 to 3" in words(page)
    assert typed_into(page, "rank-1-0") == "1"
    assert stored() == []


def test_a_browser_that_lost_its_cookie_keeps_its_ranking_and_votes_once(client, election):
    path = f"/v/{election.pk}/"
    page = client.post(path, filled(1) | {"step": "send"})
    assert "Your ballot is not in yet" in words(page)
    for _ in range(2):
        client.post(path, form_of(page) | {"step": "send"})
    assert stored() == [[[[0]]]]


def test_a_vote_outside_the_open_period_is_refused(client, draft):
    early = words(send(client, draft, "bad"))
    assert "has not opened yet" in early
    assert "Birch" not in early
    close(transitions.open_voting(draft))
    assert "Voting has closed, so this ballot was not counted" in words(send(client, draft, 1))
    assert stored() == []


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({}, "counts as tied for last"),
        ({"unranked": "ignored"}, "means you have no opinion"),
        ({"live": True}, "This ballot is not secret"),
    ],
)
@pytest.mark.any_database
def test_the_ballot_says_how_it_will_be_read(client, make, options, said):
    assert said in words(client.get(f"/v/{make(**options).pk}/"))


def test_voting_leaves_no_session_and_nothing_in_caches(client, election):
    assert "no-store" in send(client, election, 1)["Cache-Control"]
    assert not Session.objects.exists()


def test_the_short_address_can_be_typed_in_capitals(client, election):
    assert "Review my ballot" in words(client.get(f"/v/{election.pk.upper()}", follow=True))


def test_simultaneous_sends_of_one_ballot_store_one(election):
    secret = casting.new_secret()
    receipts = at_once(*[lambda: casting.cast(election, [[["Ash"]]], secret)] * 12)
    assert sorted(receipt.new for receipt in receipts) == [False] * 11 + [True]
    assert stored() == [[[[0]]]]


def test_a_cast_racing_the_close_is_counted_or_refused(election):
    casts = [lambda: casting.cast(election, [[["Ash"]]], casting.new_secret())] * 10
    answers = at_once(*casts, lambda: transitions.close_voting(election) and None, *casts)
    acknowledged = {receipt.tracker for receipt in answers if receipt}
    assert set(Tracker.objects.values_list("pk", flat=True)) == acknowledged
    assert count_of(election).document["ballots"] == len(acknowledged)


@pytest.mark.skipif(connection.vendor != "postgresql", reason="This is about PostgreSQL's locks.")
def test_a_cast_that_waited_for_the_close_sees_it(election, messages):
    waiting = "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        transitions.close_voting(election)
        late = pool.submit(at_once, lambda: steps.vote(election, "1: Ash"))
        eventually(lambda: plain.row(waiting))
    assert (late.result(), stored()) == ([None], [])


@pytest.mark.any_database
def test_one_name_is_queried_where_unranked_means_no_opinion(client, make):
    assert "This compares nobody" in words(review(client, make(unranked="ignored"), 1))
