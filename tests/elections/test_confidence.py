"""When the confidence comes, and where it is given."""

import csv
from dataclasses import replace
from threading import Event

import pytest

import rules
from elections.ballots import sealing
from elections.counts import attempts, outcomes, queueing, weighing
from elections.models import Count
from elections.visibility import Reader
from rules.analyses.stability import Stabilities
from tests.elections.steps import close, count_of, record_of, vote

pytestmark = [pytest.mark.any_database, pytest.mark.full_analysis]

BALLOTS = "26: Ash Birch", "25: Birch Ash"


def counted(election):
    return outcomes.load(election, Reader(True))[0]


def results(client, election, **headers):
    return client.get(f"/api/v1/elections/{election.pk}/results/", headers=headers)


def queued(election, *lines):
    sealing.seal(close(election, *lines).pk)
    return count_of(election)


@pytest.fixture
def slow(monkeypatch):
    monkeypatch.setattr(weighing, "is_quick", lambda outcome, rule: False)
    monkeypatch.setattr(weighing, "_SECONDS_MEANWHILE", 0)


@pytest.fixture
def meanwhile(monkeypatch):
    """Holds up a job's step, a `name` in a `module`, until a heartbeat's `look` sees something."""

    def meanwhile(module, name, look):
        seen, looked, step, beat = [], Event(), getattr(module, name), attempts._Attempt._beat

        def held_up(*arguments):
            assert looked.wait(60)
            return step(*arguments)

        def beat_and_look(attempt):
            beat(attempt)
            if not seen and (found := look()):
                seen.append(found)
                looked.set()

        monkeypatch.setattr(attempts, "BEAT_SECONDS", 0.02)
        monkeypatch.setattr(module, name, held_up)
        monkeypatch.setattr(attempts._Attempt, "_beat", beat_and_look)
        return seen

    return meanwhile


def test_it_comes_with_the_winner_and_the_analysis_keeps_it(
    client, election, messages, monkeypatch
):
    job = queued(election, *BALLOTS)
    assert counted(election).weighing
    attempts.run(job.pk)
    (first,) = results(client, election).json()["contests"]
    assert (first["elected"], first["analysis"]) == (["Ash"], None)
    assert first["confidence"]["chances"]["Ash"] == pytest.approx(0.55, abs=0.02)
    assert rules.confidence(first, first["rule"]).value == first["confidence"]["chances"]["Ash"]
    assert (counted(election).weighing, counted(election).analysing) == (False, True)

    asked, of = [], Stabilities.of

    def noted(stabilities, named, budget):
        asked.extend(named)
        return of(stabilities, named, budget)

    monkeypatch.setattr(Stabilities, "of", noted)
    attempts.run(count_of(election, "analysis").pk)
    (later,) = results(client, election).json()["contests"]
    assert later["confidence"] == later["analysis"]["confidence"] == first["confidence"]
    assert set(asked) == first["results"].keys() - {first["rule"]}


@pytest.mark.parametrize("is_quick", [True, False])
def test_it_does_not_wait_for_other_rules(make, messages, monkeypatch, is_quick):
    monkeypatch.setattr(weighing, "is_quick", lambda outcome, rule: is_quick)
    election, stored, seen = make(rule="g"), Event(), []
    job, fb1, store = queued(election, *BALLOTS), rules.RULES["fb1"], attempts._Attempt._store

    def late(*arguments):
        assert stored.wait(60)
        return fb1.decide(*arguments)

    def store_and_look(attempt, work, **changes):
        store(attempt, work, **changes)
        if (outcome := counted(election).outcome).elected:
            seen.append(("fb1" in outcome.count.results, bool(outcome.confidence)))
        if outcome.confidence:
            stored.set()

    monkeypatch.setitem(rules.RULES, "fb1", replace(fb1, decide=late))
    monkeypatch.setattr(attempts._Attempt, "_store", store_and_look)
    attempts.run(job.pk)
    assert (seen[0], seen[-1]) == ((False, is_quick), (True, True))
    assert (False, True) in seen


def test_a_slow_one_follows_the_winner_and_leads_the_analysis(
    client, election, messages, slow, meanwhile
):
    attempts.run(queued(election, *BALLOTS).pk)
    before = results(client, election)
    (first,) = before.json()["contests"]
    assert (first["elected"], first["confidence"], counted(election).weighing) == (
        ["Ash"],
        None,
        True,
    )

    def look():
        answer = results(client, election, if_none_match=before["ETag"])
        return answer["ETag"] != before["ETag"] and answer.json()["contests"][0]

    seen = meanwhile(attempts, "analyse", look)
    attempts.run(count_of(election, "analysis").pk)
    assert (seen[0]["analysis"], seen[0]["confidence"]["grade"]) == (None, "open")
    assert results(client, election).json()["contests"][0]["confidence"] == seen[0]["confidence"]


def test_live_counts_and_what_ifs_have_it(make):
    election = make(live=True)
    vote(election, "4: Ash Birch", "2: Birch Ash")
    live = counted(election).outcome.confidence
    assert (live.percent[0], live.few_ballots, counted(election).weighing) == ("7", True, False)
    queueing.what_if(close(election).contests.get(), 0.3)
    assert counted(election).what_if("0.3").outcome.confidence.chances == live.chances
    assert counted(election).outcome.confidence == live


def test_a_slow_live_count_shows_its_leader_first(client, make, messages, slow, meanwhile):
    election = make(live=True)
    vote(election, "4: Ash Birch", "2: Birch Ash")

    def look():
        answer = results(client, election)
        return answer.status_code == 200 and (answer.json()["contests"][0], counted(election))

    seen = meanwhile(weighing, "watched_stability", look)
    attempts.run(count_of(election, "live").pk)
    ((first, then),) = seen
    assert (first["ballots"], first["confidence"], then.weighing) == (6, None, True)
    assert counted(election).outcome.confidence.grade == "close"
    assert count_of(election, "live").state == Count.State.DONE


def test_a_tie_gives_the_chance_of_whoever_was_drawn(election):
    outcome = counted(close(election, "3: Ash Birch", "3: Birch Ash")).outcome
    sure = outcome.confidence
    assert (sure.grade, sure.value) == ("tied", sure.chances[outcome.elected[0]])
    assert sure.chances["Ash"] == sure.chances["Birch"]


def test_none_is_awaited_where_nobody_voted(election):
    found = counted(close(election))
    assert (found.outcome.confidence, found.weighing) == (None, False)


def test_it_is_in_the_files_and_not_in_the_record(client, election):
    chances = counted(close(election, *BALLOTS)).outcome.confidence.chances
    file = client.get(f"/v/{election.pk}/results/1/downloads/results.csv").getvalue()
    rows = [row for row in csv.DictReader(file.decode("utf-8-sig").splitlines()) if row["chance"]]
    assert {(row["rule"], row["candidate"]): float(row["chance"]) for row in rows} == {
        ("fb1", name): chance for name, chance in chances.items()
    }
    assert "stability" in count_of(election).document
    assert not {"stability", "confidence"} & record_of(election)["contests"][0]["result"].keys()
