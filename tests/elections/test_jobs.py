import pytest

from elections.ballots import sealing
from elections.counts import attempts
from elections.db import wipe
from elections.jobs import sweep
from elections.models import Ballot, Count, Election
from rules.election import seating
from tests.elections.steps import close, count_of, vote, words


@pytest.fixture
def queued(election, messages):
    close(election, "2: Ash")
    sealing.seal(election.pk)
    messages.clear()
    return count_of(election)


def state_of(count):
    count.refresh_from_db()
    return count.state


def test_the_page_and_the_api_show_progress_until_a_worker_is_done(client, organiser, queued):
    election = queued.contest.election
    page, api = f"/v/{election.pk}/results/", f"/api/v1/elections/{election.pk}/results/"
    assert "Counting… Waiting for its turn" in words(client.get(page))
    assert "No worker seems to be running" in words(organiser.get(page))
    assert (client.get(api).status_code, client.get(api).json()["progress"]) == (202, 0)
    attempts.run(queued.pk)
    attempts.run(count_of(queued.contest.election, "analysis").pk)
    assert "data-refresh" not in client.get(page).text
    assert client.get(api).json()["contests"][0]["results"]["fb1"]["winners"] == ["Ash"]


def test_a_repeated_message_counts_once(queued):
    attempts.run(queued.pk)
    attempts.run(queued.pk)
    assert (state_of(queued), queued.attempt) == ("done", 1)


def test_a_lost_close_is_resumed(election, messages, later):
    close(election, "2: Ash")
    later(seconds=5)
    assert messages == [("seal", election.pk)]
    later(seconds=15)
    assert messages == [("seal", election.pk)] * 2


def test_sealing_that_stops_half_way_loses_and_doubles_nothing(election, messages, monkeypatch):
    close(election, "3: Ash", "2: Birch")
    monkeypatch.setattr(sealing, "_BATCH", 2)
    beat = sealing._beat
    for allowed in range(12):
        beats = iter(range(allowed))
        monkeypatch.setattr(sealing, "_beat", lambda e, beats=beats: (next(beats), beat(e)))
        try:
            sealing.seal(election.pk)
        except StopIteration:
            assert Election.objects.get().state == "closing"
    assert election.contests.get().box.counts == "3: 1\n2: 2"
    assert (Ballot.objects.count(), election.trackers.count(), Count.objects.count()) == (0, 5, 1)


def test_an_election_stays_closing_until_its_traces_are_erased(election, monkeypatch, later):
    with monkeypatch.context() as reader_in_the_way:
        reader_in_the_way.setattr(wipe, "erase", lambda *_: False)
        assert close(election, "1: Ash").state == "closing"
    later(seconds=20)
    assert count_of(election).state == "done"


def test_a_lost_message_is_resent_ever_more_slowly_and_then_shows_as_failed(
    queued, messages, later
):
    later(seconds=20)
    later(seconds=20)
    assert messages == [("count", queued.pk)]
    for _ in range(20):
        later(days=1)
    assert (len(messages), state_of(queued)) == (sweep.MAX_RESENDS, "failed")


def test_a_count_that_keeps_crashing_fails_and_can_be_run_again(
    organiser, queued, later, monkeypatch
):
    with monkeypatch.context() as broken:
        broken.setattr(seating, "count", lambda *_, **__: 1 / 0)
        for _ in range(10):
            attempts.run(queued.pk)
            later(seconds=20)
    assert (state_of(queued), queued.attempt) == ("failed", sweep.MAX_CRASHES + 1)
    election = queued.contest.election
    assert "The count did not finish" in words(organiser.get(f"/v/{election.pk}/results/"))
    organiser.post(f"/elections/{election.pk}/counts/{queued.pk}/continue/")
    attempts.run(queued.pk)
    assert state_of(queued) == "done"


def test_a_worker_that_was_given_up_on_cannot_write(queued, monkeypatch):
    read = attempts._ballots

    def overtaken(count):
        Count.objects.update(attempt=2)
        return read(count)

    monkeypatch.setattr(attempts, "_ballots", overtaken)
    attempts.run(queued.pk)
    assert (state_of(queued), queued.document) == ("running", {})


def test_live_results_take_one_count_at_a_time_and_miss_no_ballot(make, messages, monkeypatch):
    election = make(live=True)
    live = count_of(election, "live")
    vote(election, "20: Ash")
    assert messages == [("count", live.pk)]
    read = attempts._ballots

    def votes_arrive_meanwhile(count):
        ballots = read(count)
        vote(election, "20: Birch")
        assert len(messages) == 1
        return ballots

    with monkeypatch.context() as busy:
        busy.setattr(attempts, "_ballots", votes_arrive_meanwhile)
        attempts.run(live.pk)
    assert (len(messages), count_of(election, "live").document["ballots"]) == (2, 20)
    attempts.run(live.pk)
    assert (len(messages), count_of(election, "live").document["ballots"]) == (2, 40)


def test_a_large_contest_goes_to_the_long_queue(make, messages):
    small, large = make(live=True), make(map(str, range(40)), live=True)
    assert (count_of(small, "live").queue, count_of(large, "live").queue) == ("quick", "long")
