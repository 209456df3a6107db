"""A pairwise poll, through the API and the functions that it shares with the pages."""

import random
from functools import partial
from itertools import combinations

import pytest
from django.utils import timezone

from elections.ballots import casting
from elections.db import comparisons
from elections.judging import pairs
from elections.lifecycle import restoration
from elections.lifecycle.plans import ContestPlan
from elections.mail import lost_links
from elections.models import Acknowledgement, Ballot, Election, Newcomer
from tests.elections.judging_steps import Chair, Person, people
from tests.elections.steps import ENTRIES, NAMES, at_once, everything

pytestmark = pytest.mark.usefixtures("no_analysis")


@pytest.fixture
def poll(make):
    return make(kind="pairs")


@pytest.fixture
def chair(script, poll):
    return Chair(script, poll)


@pytest.fixture
def make_closed_circle(make_roll):
    return partial(make_roll, contests=[ContestPlan("Logo", NAMES, kind="pairs")])


def turnout():
    return Election.objects.get().turnout


def sealed(record):
    return sorted((line["ranking"], line["count"]) for line in record["contests"][0]["ballots"])


@pytest.mark.parametrize("goal", ["best", "order"])
def test_a_whole_poll_ends_in_a_verified_record_with_the_last_standings_winner(make, script, goal):
    poll, draw = make(ENTRIES, kind="pairs", goal=goal), random.Random(2)
    chair, voters = Chair(script, poll), [Person(poll) for _ in range(6)]
    for turn in range(5):
        if turn == 2:
            chair.do("add-entry", name="Fir")
            chair.do("withdraw", candidate="Damson")
        for voter in voters:
            pair = voter.next().json()["pair"]
            assert "Damson" not in pair or turn < 2
            voter.put(pair=sorted(pair), tie=draw.random() < 0.1)
    last = chair.get()
    assert (last["fresh"], last["judges"], last["standings"][0]["name"]) == (True, [], "Ash")
    record = chair.close()
    assert chair.get("results")["contests"][0]["elected"] == ["Ash"]
    assert 2 * sum(count for _, count in sealed(record)) == last["looks"]
    assert record["trackers"] == sorted(casting.tracker_for(poll, v.key["secret"]) for v in voters)
    assert Ballot.objects.count() == Newcomer.objects.count() == 0


def test_a_voter_keeps_a_pair_until_they_answer_and_is_done_after_the_last(poll, messages):
    voter, seen = Person(poll), []
    voter.key = {}
    voter.key = {"secret": voter.next().json()["secret"]}
    for said in ({"skip": True}, {"tie": True}, {}):
        seen.append(voter.next().json()["pair"])
        assert voter.next().json()["pair"] == seen[-1]
        assert turnout() == (said == {})
        voter.put(pair=seen[-1], **said)
    assert sorted(map(tuple, map(sorted, seen))) == list(combinations(NAMES, 2))
    assert voter.next().status_code == 204


def test_a_voter_has_one_answer_on_each_pair(poll, chair):
    voter = Person(poll)
    at_once(*(partial(voter.prefers, text) for text in 2 * ["Ash Birch", "Ash Cedar"]))
    voter.put(ranking=["Birch", "Ash"], pair=["Ash", "Birch"])
    voter.prefers("Ash Cedar", skip=True)
    assert voter.put(ranking=[["Cedar", "Birch"]]).json()["answered"] == 3
    assert chair.looks() == dict.fromkeys(NAMES, 2)
    assert sealed(chair.close()) == [([[0], [2]], 1), ([[1], [0]], 1), ([[1, 2]], 1)]


def test_an_answer_can_be_taken_back(make_closed_circle, script, messages):
    poll = make_closed_circle()
    code = poll.codes[0]
    pairs.answer(poll, code, "Ash", "Birch")
    for _ in range(2):
        turn = pairs.undo(poll, code, "Birch", "Ash")
        assert [each.name for each in turn.pair] == ["Birch", "Ash"]
    assert (turnout(), Chair(script, poll).looks()) == (0, {})
    assert not poll.voters.filter(has_voted=True).exists()


def test_ever_new_secrets_take_bounded_room_and_count_for_nothing(
    poll, chair, monkeypatch, messages
):
    monkeypatch.setattr(comparisons, "NEWCOMERS", 4)
    keen = Person(poll)
    keen.prefers("Ash Birch")
    held, board = keen.next().json()["pair"], everything()["elections_board"]
    for stranger in (Person(poll) for _ in range(12)):
        assert stranger.put(pair=stranger.next().json()["pair"], skip=True).status_code == 200
    assert Newcomer.objects.count() <= 4
    assert (turnout(), everything()["elections_board"]) == (1, board)
    assert keen.next().json()["pair"] == held


@pytest.mark.parametrize("on_a_roll", [False, True])
def test_after_the_close_only_a_repeat_succeeds(make, make_closed_circle, script, later, on_a_roll):
    poll = make_closed_circle() if on_a_roll else make(kind="pairs")
    voter, other = people(poll)[:2] if on_a_roll else (Person(poll), Person(poll))
    for text in ("Birch Ash", "Ash Birch", "Ash Cedar"):
        voter.prefers(text)
    Chair(script, poll).close()
    assert {voter.prefers(text).status_code for text in ("Ash Birch", "Ash Cedar")} == {200}
    late = voter.prefers("Birch Ash"), voter.prefers("Birch Cedar"), other.prefers("Ash Birch")
    assert {each.status_code for each in (*late, voter.next())} == {409}
    later(days=2)
    assert not Acknowledgement.objects.exists()


@pytest.mark.any_database
def test_a_wrong_request_names_its_fault_and_changes_nothing(poll, messages):
    voter, before, two = Person(poll), everything(), ["Ash", "Birch"]
    for body, field in (
        ({}, "pair"),
        ({"pair": ["Ash"]}, "pair"),
        ({"pair": ["Ash", "Ash"]}, "pair"),
        ({"pair": ["Ash", "Oak"]}, "pair"),
        ({"pair": two, "winner": "Ash"}, "winner"),
        ({"pair": two, "notes": {}}, "notes"),
        ({"pair": two, "tie": True, "skip": True}, "skip"),
        ({"pair": two, "ranking": ["Ash", "Cedar"]}, "ranking"),
        ({"ranking": two, "tie": True}, "tie"),
        ({"ranking": NAMES}, "ranking"),
        ({"pair": two, "secret": "short"}, "secret"),
    ):
        answer = voter.put(**body)
        assert (answer.status_code, list(answer.json())) == (400, [field]), body
    voter.key = {}
    assert list(voter.put(pair=two).json()) == ["secret"]
    assert everything() == before


@pytest.mark.any_database
def test_voters_see_the_standings_only_with_live_results(make, client, script):
    hidden, live = make(kind="pairs"), make(kind="pairs", live=True)
    assert client.get(f"/api/v1/elections/{hidden.pk}/standings/").status_code == 401
    Person(live).prefers("Cedar Ash")
    base = f"/api/v1/elections/{live.pk}/"
    assert client.get(base + "standings/").json()["standings"][0]["name"] == "Cedar"
    assert "standings/" in client.get(base + "results/").json()["detail"]
    chair = Chair(script, live)
    chair.do("withdraw", candidate="Birch")
    chair.do("extend", closes_at="2099-01-01T12:00")
    assert chair.post("set-aside", judge=1).status_code == 409
    chair.close()


def test_on_a_roll_any_code_finds_the_voter_and_no_row_does(smtp, make_closed_circle, script):
    poll = make_closed_circle(2)
    chair, first = Chair(script, poll), poll.voters.first()
    people(poll)[0].prefers("Ash Birch")
    lost_links.ask(poll, first.email, "")
    text = smtp.messages[-1].get_content()
    assert "only once" not in text
    again = Person(poll, text.split("the code ")[1][:14])
    assert again.prefers("Birch Ash").json()["answered"] == 1
    assert list(poll.voters.filter(has_voted=True)) == [first]
    assert chair.post(f"voters/{first.pk}/replace-code", show=True).status_code == 409
    assert everything()["elections_judgement"] == []
    assert sealed(chair.close()) == [([[1], [0]], 1)]
    assert again.prefers("Birch Ash").status_code == 200


@pytest.mark.parametrize("afresh", [False, True])
def test_a_restored_poll_is_paused_and_then_kept_or_begun_afresh(poll, chair, afresh):
    voter = Person(poll)
    voter.next()
    voter.prefers("Ash Birch")
    restoration.hold(timezone.now())
    assert voter.prefers("Ash Cedar").status_code == voter.next().status_code == 409
    chair.do("resume", results_seen=afresh)
    assert chair.looks() == ({} if afresh else {"Ash": 1, "Birch": 1})
    assert voter.next().status_code == 200
    assert voter.prefers("Ash Cedar").json()["answered"] == 2 - afresh
    chair.close()
