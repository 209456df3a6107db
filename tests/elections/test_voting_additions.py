"""Ballots in a poll whose voters add options."""

import pytest
from django.test import Client

from elections import throttles
from elections.ballots import casting, marking
from elections.db import loose
from elections.errors import Conflict
from elections.lifecycle import additions, amendments, drafts, transitions
from elections.lifecycle.plans import ContestPlan, Plan
from elections.models import BallotBox, Candidate
from elections.views import booth
from tests.elections.forms import Form
from tests.elections.steps import (
    NAMES,
    audit_of,
    close,
    count_of,
    filled,
    stored,
    typed_into,
    vote,
    words,
)
from tests.elections.test_voting_choices import by_api, path_of, reviewed, sent

pytestmark = pytest.mark.usefixtures("no_analysis")


@pytest.fixture
def poll(owner):
    contests = [
        ContestPlan("Tree", NAMES, rule="kemeny", voters_can_add=True),
        ContestPlan("Day", ["Mon", "Tue"], rule="kemeny", voters_can_add=True),
    ]
    return transitions.open_voting(drafts.create(owner, Plan("Outing", contests)))


def add(election, name, number=1):
    additions.add_option(election, number, name, "192.0.2.1")


def test_earlier_ballots_have_no_opinion_on_later_options_in_any_contest(poll):
    vote(poll, "1: Ash | Tue")
    add(poll, "Wed", 2)
    vote(poll, "1: Birch | Wed Mon")
    add(poll, "Oak")
    add(poll, "Thu", 2)
    vote(poll, "1: Oak Ash | Thu")
    assert sorted((list(marks) for _, marks in loose.opened(poll)), key=len) == [
        [1, 0, 0, 0, 1],
        [0, 1, 0, 2, 0, 1],
        [2, 0, 0, 0, 0, 0, 1, 1],
    ]
    close(poll)
    assert [box.counts for box in BallotBox.objects.order_by("contest__number")] == [
        "1: 1|{2,3}\n1: 2|{1,3}\n1: 4,1",
        "1: 2|1\n1: 3,1|2\n1: 4",
    ]
    assert not audit_of(poll).differences


def test_a_live_count_takes_in_an_added_option(make):
    poll = make(["Ash", "Birch"], live=True, voters_can_add=True, rule="kemeny")
    vote(poll, "2: Ash")
    add(poll, "Oak")
    vote(poll, "1: Oak")
    assert count_of(poll, "live").document["wins"] == [[0, 2, 0], [0, 0, 0], [1, 1, 0]]


def test_the_same_ballot_can_be_resent_after_an_addition_and_no_other(poll):
    (receipt,) = vote(poll, "1: Ash | Tue")
    add(poll, "Oak")
    for no_opinion in (None, [["Oak"], []]):
        assert not casting.cast(poll, [[["Ash"]], [["Tue"]]], receipt.secret, "", no_opinion).new
    for other in ([["Ash"], ["Oak"]], [["Birch"]]):
        with pytest.raises(Conflict, match="A different ballot"):
            casting.cast(poll, [other, [["Tue"]]], receipt.secret)
    casting.replace(poll, [[["Oak"]], []], receipt.secret)
    assert stored() == [[[[3]], []]]


def test_the_api_may_give_no_opinion_on_an_added_option_only(poll):
    before, rankings = marking.longest_text(poll), [[["Ash"]], []]
    add(poll, "Oak")
    assert marking.longest_text(poll) > before
    assert by_api(poll, rankings=rankings, no_opinion=[["Birch"], []]).status_code == 400
    assert by_api(poll, rankings=rankings, no_opinion=[["Oak"], []]).status_code == 201
    assert stored() == [[[[0], [], [1, 2]], []]]


def test_an_option_that_is_taken_off_leaves_no_trace_of_who_voted_before_it(poll, owner):
    vote(poll, "1: Ash |")
    add(poll, "Oak")
    vote(poll, "1: Oak Ash |")
    amendments.withdraw(poll, 1, "Oak", owner)
    assert close(poll).contests.first().box.counts == "2: 1"


@pytest.mark.parametrize("fits_a_cookie", [True, False])
@pytest.mark.any_database
def test_adding_keeps_the_ranking_and_shows_the_option(client, poll, monkeypatch, fits_a_cookie):
    monkeypatch.setattr(booth, "_LONGEST_DRAFT", 3_000 if fits_a_cookie else 0)
    typed = filled(2, 1) | filled(1, contest=2) | {"add": "2", "option-2": "<Wed>"}
    page = reviewed(client, poll, typed)
    assert [url.partition("#")[2] for url, _ in page.redirect_chain] == [
        "contest-2"
    ] * fits_a_cookie
    assert "“<Wed>” is on the ballot" in words(page)
    assert "<Wed> New" in words(page)
    assert "<Wed>" not in page.text
    review = Form(client, page, "Review").send(follow=True)
    assert "added while" not in words(review)
    assert sent(client, review) == [[[[1], [0]], [[0]]]]


@pytest.mark.any_database
def test_enter_adds_what_is_typed_and_never_reviews(client, poll):
    assert "Review my ballot" in words(reviewed(client, poll, {"add": ""}))
    assert "“Wed” is on" in words(reviewed(client, poll, {"add": "", "option-2": "Wed"}))
    assert "“Wed” is on" in words(reviewed(client, poll, {"add": "2", "option-2": "wed"}))
    assert "Review my ballot" in words(reviewed(client, poll, {"add": "9", "option-9": "Thu"}))
    assert [each.name for each in Candidate.objects.filter(added=True)] == ["Wed"]


@pytest.mark.any_database
def test_nothing_typed_is_lost_by_adding(client, poll, monkeypatch):
    page = reviewed(client, poll, filled(1) | {"add": "1", "option-1": "Oak", "option-2": "Wed"})
    assert [typed_into(page, name) for name in ("rank-1-0", "option-2")] == ["1", "Wed"]
    page = reviewed(client, poll, filled(9) | {"add": "1", "option-1": "Elm"})
    assert (typed_into(page, "rank-1-0"), "“Elm” is on" in words(page)) == ("9", True)
    monkeypatch.setattr(additions, "BURST", throttles.Rate("options", 1, 1))
    reviewed(client, poll, {"add": "1", "option-1": "Yew"})
    for name, status in (("x" * 999, 400), ("Fir", 429)):
        page = reviewed(client, poll, filled(2) | {"add": "1", "option-1": name})
        assert (page.status_code, "Your option was not added" in words(page)) == (status, True)
        assert [typed_into(page, each) for each in ("rank-1-0", "option-1")] == ["2", name]
    assert "Try again in" in words(page)


@pytest.mark.parametrize("fits_a_cookie", [True, False])
def test_options_that_a_voter_never_saw_are_not_ranked_last(poll, monkeypatch, fits_a_cookie):
    monkeypatch.setattr(booth, "_LONGEST_DRAFT", 3_000 if fits_a_cookie else 0)
    add(poll, "Elm")
    browser = Client()
    ballot = Form.on(browser, path_of(poll), "Review")
    add(poll, "Oak")
    review = ballot.send(filled(1, 2, 3), follow=True)
    assert "Tied for last: Elm. An option was added while you were voting: Oak." in words(review)
    add(poll, "Yew")
    for _ in ("sent", "sent again"):
        assert sent(browser, review) == [[[[0], [1], [2], [], [3]], []]]
        add(poll, "Fir")


def test_a_voter_who_goes_back_has_seen_the_new_option(client, poll):
    reviewed(client, poll, filled(1))
    add(poll, "Oak")
    review = client.get(path_of(poll) + "?review")
    assert "added while you were voting: Oak" in words(review)
    page = Form(client, review, "Change it").send(follow=True)
    assert "Oak New" in words(page)
    assert sent(client, Form(client, page, "Review").send(follow=True)) == [[[[0]], []]]
