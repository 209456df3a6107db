"""One election's large jobs, and outages, hold the others up as little as they can."""

import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import OperationalError, connection

from elections import codes
from elections.ballots import sealing
from elections.db import locks, wipe
from elections.errors import Conflict, Refused
from elections.jobs import health, sweep
from elections.lifecycle import amendments, transitions
from elections.models import Ballot, Code, Election, Voter
from elections.roll import entries, voters
from elections.roll.entries import Entry
from tests.elections.steps import close, count_of, record_of, stored, vote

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
def test_sealing_pauses_between_batches_and_holds_no_lock_meanwhile(
    make_roll, messages, monkeypatch
):
    election, pauses = make_roll(6), []
    vote(election, "6: Ash")
    transitions.close_voting(election)
    monkeypatch.setattr(sealing, "_BATCH", 2)
    monkeypatch.setattr(locks, "_WORK_SECONDS", -1)
    monkeypatch.setattr(time, "sleep", lambda _: pauses.append(connection.in_atomic_block))
    sealing.seal(election.pk)
    assert len(pauses) >= 3 * 3
    assert not any(pauses)


@on_sqlite
def test_a_voter_in_the_queue_gives_up_when_the_database_would(election, monkeypatch):
    monkeypatch.setitem(connection.settings_dict["OPTIONS"], "timeout", 0.01)
    with locks._next_to_cast, ThreadPoolExecutor(1) as pool, pytest.raises(OperationalError):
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
    election.contests.get().candidates.filter(name="Birch").update(name="Beech")
    vote(transitions.open_voting(election), "1: Beech")
    assert stored() == [[[[1]]]] * 3


def test_a_deletion_that_stops_halfway_leaves_the_record_whole(make_roll, owner, monkeypatch):
    running, election = make_roll(), close(make_roll(5), "3: Ash")
    record = record_of(election)
    with pytest.raises(Conflict):
        transitions.delete(running, owner)
    monkeypatch.setattr(voters, "_BATCH", 2)
    monkeypatch.setattr(voters, "drop", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        transitions.delete(election, owner)
    assert list(Code.objects.values_list("voter__election", flat=True)) == [running.pk] * 3
    assert record_of(election) == record
