"""One election's large jobs, and outages, hold the others up as little as they can."""

import os
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import OperationalError, connection

from elections import codes
from elections.ballots import sealing
from elections.db import right_of_way, wipe
from elections.errors import Conflict, Refused
from elections.jobs import health, sweep
from elections.lifecycle import amendments, transitions
from elections.models import Ballot, Code, Election, Voter
from elections.roll import entries, voters
from elections.roll.entries import Entry
from tests.elections.steps import close, count_of, stored, vote

on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="This is about SQLite's lock.")


@on_sqlite
def test_a_close_that_waits_for_a_backup_lets_others_write_between_tries(election, monkeypatch):
    monkeypatch.setattr(wipe, "_TRIES", 2)
    monkeypatch.setattr(wipe, "_TRY_MILLISECONDS", 1)
    waits = []

    def note_the_wait(execute, sql, *rest):
        if "TRUNCATE" in sql:
            waits.extend(connection.connection.execute("PRAGMA busy_timeout").fetchone())
        return execute(sql, *rest)

    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as backup:
        backup.executescript("BEGIN; SELECT * FROM elections_election")
        vote(election, "1: Ash")
        with connection.execute_wrapper(note_the_wait):
            assert not wipe.erase(Ballot)
    assert waits == [1, 1]
    assert connection.connection.execute("PRAGMA busy_timeout").fetchone() == (20_000,)
    assert wipe.erase(Ballot)


@on_sqlite
@pytest.mark.parametrize("voter_waits", [True, False])
def test_sealing_pauses_between_batches_only_for_a_voter_and_holds_no_lock_meanwhile(
    make_roll, messages, monkeypatch, voter_waits
):
    election, pauses, waiting = make_roll(6), [], []
    vote(election, "6: Ash")
    transitions.close_voting(election)

    def voter_goes_first(_):
        pauses.append(connection.in_atomic_block)
        right_of_way._signal().lower()
        waiting.clear()

    def next_voter_comes(_):
        if voter_waits and not waiting:
            waiting.append(right_of_way._signal().raise_())

    monkeypatch.setattr(sealing, "_BATCH", 2)
    monkeypatch.setattr(sealing, "_beat", next_voter_comes)
    monkeypatch.setattr(right_of_way, "_LONGEST_PAUSE", 60)
    monkeypatch.setattr(time, "sleep", voter_goes_first)
    sealing.seal(election.pk)
    assert pauses == [False] * (7 if voter_waits else 0)


@on_sqlite
def test_closing_and_deleting_write_no_row_of_another_election(
    make_roll, owner, no_analysis, monkeypatch, later
):
    def rows_written(action):
        before = connection.connection.total_changes
        action()
        return connection.connection.total_changes - before

    def costs():
        small = make_roll(3)
        vote(small, "3: Ash")
        return rows_written(lambda: close(small)), rows_written(
            lambda: transitions.delete(small, owner)
        )

    monkeypatch.setattr(wipe, "_FEW_ROWS", 50)
    vote(make_roll(60), "60: Birch")
    costs()
    beside_few = costs()
    vote(make_roll(300), "300: Birch")
    assert costs() == pytest.approx(beside_few, abs=5)

    # The stray copies that deleting may leave are wiped once voters have stopped coming.
    later(minutes=1, sweeping=False)
    os.utime(right_of_way._file())
    assert rows_written(wipe.erase_owed) == 0
    os.utime(right_of_way._file(), (0, 0))
    assert rows_written(wipe.erase_owed) > 360
    assert rows_written(wipe.erase_owed) == 0


def test_the_turnout_does_not_drop_while_ballots_are_sealed(election):
    vote(election, "3: Ash")
    read_before = Election.objects.get(pk=election.pk)
    close(election)
    assert read_before.turnout == 3


@on_sqlite
def test_a_voter_in_the_queue_gives_up_when_the_database_would(election, monkeypatch):
    monkeypatch.setitem(connection.settings_dict["OPTIONS"], "timeout", 0.01)
    with right_of_way._next_to_cast, ThreadPoolExecutor(1) as pool, pytest.raises(OperationalError):
        pool.submit(vote, election, "1: Ash").result()
    assert stored() == []


def test_a_count_does_not_sit_out_a_long_wait_once_its_worker_is_back(election, messages, later):
    vote(election, "1: Ash")
    transitions.close_voting(election)
    sealing.seal(election.pk)
    for resends in range(6):
        later(seconds=sweep.STALE.total_seconds() * 2**resends + 1)
    assert count_of(election).resends == 6
    messages.clear()
    health.pulse("quick")
    later(seconds=16)
    assert messages == [("count", count_of(election).pk)]


def test_codes_made_for_a_roll_that_changed_meanwhile_are_not_stored(make_roll, owner, monkeypatch):
    election, new = make_roll(1, shown=False), codes._new
    voter = election.voters.get()
    monkeypatch.setattr(codes, "_new", lambda: voters.remove(election, voter.pk, owner) or new())
    with pytest.raises(Conflict, match="taken off the roll"):
        voters.show_codes(election, [voter], owner)


def test_a_list_that_takes_the_roll_past_its_limit_adds_nobody(make_roll, owner, monkeypatch):
    election = make_roll(2, opened=False)
    monkeypatch.setattr(entries, "MAX_VOTERS", 3)
    again = Entry("Voter 1", "voter1@example.org")
    with pytest.raises(Refused, match="at most 3"):
        voters.add(election, [again, Entry("C"), Entry("D")], owner)
    assert [voter.name for voter in voters.add(election, [again, Entry("C")], owner)] == ["C"]
    assert Voter.objects.count() == 3


def test_remembered_candidates_outlast_a_withdrawal_but_not_a_second_opening(election, owner):
    vote(election, "1: Birch")
    amendments.withdraw(election, 1, "Ash", owner)
    vote(election, "1: Birch")
    # As if a backup of the draft were restored under a running server, and changed.
    Election.objects.update(state="draft")
    Ballot.objects.all().delete()
    election.contests.get().candidates.filter(name="Birch").update(name="Beech")
    vote(transitions.open_voting(election), "1: Beech")
    assert stored() == [[[[1]]]]


def test_a_deletion_that_stops_halfway_is_whole_to_all_and_is_finished_by_the_sweep(
    make_roll, owner, organiser, client, monkeypatch, later
):
    running, election = make_roll(), close(make_roll(5), "3: Ash")
    with pytest.raises(Conflict):
        transitions.delete(running, owner)
    with monkeypatch.context() as crash:
        crash.setattr(wipe, "erase_after_commit", lambda: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            transitions.delete(election, owner)
    assert election.pk not in organiser.get("/").text
    assert client.get(f"/v/{election.pk}/results/").status_code == 410
    assert Election.with_deleted.count() == 2
    later(seconds=16)
    assert Election.with_deleted.get() == running
    assert list(Code.objects.values_list("voter__election", flat=True)) == [running.pk] * 3
