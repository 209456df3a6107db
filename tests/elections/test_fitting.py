"""The job that keeps a jury's or a pairwise poll's standings up to date."""

import pytest
from django.db import connection

from elections.ballots import sealing
from elections.jobs import health
from elections.judging import fitting
from elections.lifecycle.plans import ContestPlan
from elections.models import Fit
from elections.roll import voters
from elections.roll.entries import Entry
from tests.elections.judging_steps import Chair, Person, people
from tests.elections.steps import ENTRIES


@pytest.fixture(autouse=True)
def _as_with_workers(settings, messages):
    """Tasks are held back, and reading the standings starts none."""
    settings.CELERY_TASK_ALWAYS_EAGER = False


def fits(messages):
    """Take the fits that have been sent."""
    sent = [each for each in messages if each[0] == "fit"]
    messages.clear()
    return len(sent)


def test_with_no_worker_the_standings_have_looks_and_entries_but_no_figures(jury, chair, messages):
    for person in people(jury):
        person.ranks("Birch Ash")
    chair.do("withdraw", candidate="Cedar")
    found = chair.do("add-entry", name="Oak")
    rows = [(r["name"], r["looks"], r["needs_look"], r["chance"]) for r in found["standings"]]
    assert rows[:2] == [("Ash", 3, False, None), ("Birch", 3, False, None)]
    assert rows[2:] == [(name, 0, True, None) for name in ("Damson", "Elm", "Oak")]
    assert (found["fresh"], found["advice"], found["judges"][0]["looks"]) == (False, None, 2)
    assert fits(messages) == 1


def test_a_fit_rests_and_then_takes_in_all_that_came(jury, chair, messages, later, monkeypatch):
    monkeypatch.setattr(fitting, "_SHORTEST_REST", 60)
    fitting.run(jury.pk)
    assert (fits(messages), chair.get()["fresh"]) == (1, True)
    people(jury)[0].ranks("Elm Ash")
    stale = chair.do("add-entry", name="Oak")
    later(seconds=5)
    assert (fits(messages), stale["fresh"], stale["standings"][-1]["name"]) == (0, False, "Oak")
    assert people(jury)[1].next().status_code == 200
    later(seconds=60)
    for _ in range(2):
        fitting.run(jury.pk)
    found = chair.get()
    assert (fits(messages), found["fresh"], found["standings"][0]["name"]) == (1, True, "Elm")
    later(minutes=10)
    assert (fits(messages), Fit.objects.get().attempt) == (0, 2)


def test_a_judgement_during_a_fit_leaves_the_standings_behind(jury, chair, monkeypatch):
    beating = fitting._beating

    def meanwhile(mine, task):
        assert not connection.in_atomic_block
        assert health.workers()["spare"]
        people(jury)[0].ranks("Elm Ash")
        return beating(mine, task)

    monkeypatch.setattr(fitting, "_beating", meanwhile)
    fitting.run(jury.pk)
    assert not chair.get()["fresh"]


def test_a_lost_or_crashed_fit_is_sent_again_less_and_less_often(
    jury, chair, messages, later, monkeypatch
):
    messages.clear()
    later(seconds=16)
    assert fits(messages) == 1
    with monkeypatch.context() as broken:
        broken.setattr(fitting, "assess", lambda *_, **__: 1 / 0)
        fitting.run(jury.pk)
    later(seconds=16)
    assert fits(messages) == 0
    later(seconds=16)
    assert fits(messages) == 1
    fitting.run(jury.pk)
    assert (chair.get()["fresh"], Fit.objects.get().setbacks) == (True, 0)


def test_a_poll_that_was_sealed_first_is_fitted_from_its_box(make, script):
    poll = make(ENTRIES, kind="pairs")
    chair = Chair(script, poll)
    Person(poll).prefers("Elm Ash")
    chair.do("close")
    sealing.seal(poll.pk)
    fitting.run(poll.pk)
    found = chair.get()
    assert (found["fresh"], found["standings"][0]["name"]) == (True, "Elm")


def advice(election, chair, later):
    later(minutes=5)
    fitting.run(election.pk)
    found = chair.get()
    assert found["fresh"]
    return found["advice"]["verdict"], found["advice"]["more"]


def test_the_advice_asks_only_for_looks_that_a_judge_could_still_take(make_jury, script, later):
    jury = make_jury(names=["Ash", "Birch", "Cedar"])
    chair, (first, second, _) = Chair(script, jury), people(jury)
    third = jury.voters.last().pk
    first.ranks("Ash Birch Cedar")
    second.ranks("Birch", conflicts=["Cedar"])
    chair.do("bar", judge=third, entry="Ash")
    assert advice(jury, chair, later) == ("starting", 3)
    chair.do("set-aside", judge=third)
    assert advice(jury, chair, later) == ("starting", 1)
    second.put(skip="Ash")
    assert advice(jury, chair, later) == ("exhausted", 0)


def test_a_poll_on_a_roll_runs_out_of_answers_until_a_voter_is_added(make_roll, script, later):
    poll = make_roll(2, [ContestPlan("Tree", ["Ash", "Birch"], kind="pairs")])
    chair, (first, second) = Chair(script, poll), people(poll)
    first.prefers("Ash Birch")
    second.prefers("Birch Ash")
    assert advice(poll, chair, later) == ("exhausted", 0)
    voters.add(poll, [Entry("Voter 3", "")], poll.owner)
    assert advice(poll, chair, later)[1] == 1
