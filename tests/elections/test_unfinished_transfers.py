"""STV that runs out of time, with and without a lot."""

import threading
from dataclasses import replace

import pytest

from elections.counts import attempts, queueing
from rules import RULES
from rules.budget import Budget, OutOfTime
from rules.stv import stv
from rules.transfers.branches import Branches
from tests.elections.steps import audit_of, audited, close, count_of, record_of, words

pytestmark = [pytest.mark.any_database, pytest.mark.usefixtures("no_analysis")]

NO_TIE = ("9: A", "4: B C", "3: C B", "1: D B")
A_TIE = ("6: A", "2: B C", "2: C B", "2: D")


@pytest.fixture
def counted(make, monkeypatch):
    """Closes an election while STV's row, or `Branches`, is changed."""

    def counted(ballots, endings=Branches.endings, **row):
        with monkeypatch.context() as slow:
            slow.setitem(RULES, "stv", replace(RULES["stv"], **row))
            slow.setattr(Branches, "endings", endings)
            return close(make("ABCD", rule="stv", seats=2), *ballots)

    return counted


def at_once_out_of_time(tally, settings, budget, lot=None):
    return stv(tally, settings, Budget(0), lot)


def too_many_to_follow(branches):
    raise OutOfTime


def test_running_out_of_time_draws_no_lot_and_can_be_continued(counted, client, owner):
    election = counted(NO_TIE, decide=at_once_out_of_time)
    page = words(client.get(f"/v/{election.pk}/results/"))
    assert "The count has not settled who wins." in page
    assert ("lot decided" in page, count_of(election).elected) == (False, None)
    audit = audit_of(election)
    assert (audit.differences, audit.elected) == ((), (("Chair", None),))
    assert "Continuing its count would elect A and B." in audit.notes[0]
    queueing.resume(count_of(election), 60, owner)
    audit = audit_of(election)
    assert (audit.differences, audit.notes, audit.elected) == ((), (), (("Chair", ("A", "B")),))


def test_only_the_log_can_excuse_an_unsettled_count(counted):
    record = record_of(counted(NO_TIE, decide=at_once_out_of_time))
    record["log"] = [entry for entry in record["log"] if entry["action"] != "stopped-short"]
    assert "nothing shows that the count could not" in audited(record).differences[0]


def test_a_lot_that_was_met_is_drawn_and_claims_only_the_seats_after_it(counted, owner):
    election = counted(A_TIE, endings=too_many_to_follow)
    seating = count_of(election).counted.seating
    assert (seating.elected[0], seating.drawn) == ("A", seating.elected[1:])
    assert audit_of(election).differences == ()
    queueing.resume(count_of(election), 60, owner)
    assert count_of(election).counted.seating == seating
    assert audit_of(election).differences == ()


def test_a_draw_that_runs_out_of_time_elects_nobody_until_it_is_continued(counted, owner):
    election = counted(A_TIE, with_lot=at_once_out_of_time)
    assert (count_of(election).elected, count_of(election).can_continue) == (None, True)
    assert audit_of(election).differences == ()
    queueing.resume(count_of(election), 60, owner)
    assert len(count_of(election).elected) == 2


def test_the_heartbeat_goes_on_during_a_long_draw_which_has_a_limit(counted, monkeypatch):
    drawing, beaten, limits = threading.Event(), threading.Event(), []

    def long_draw(tally, settings, budget, lot):
        limits.append(budget.remaining)
        drawing.set()
        assert beaten.wait(30)
        return stv(tally, settings, budget, lot)

    def beat(attempt, real=attempts._Attempt._beat):
        real(attempt)
        if drawing.is_set():
            beaten.set()

    monkeypatch.setattr(attempts._Attempt, "_beat", beat)
    count = count_of(counted(A_TIE, with_lot=long_draw))
    assert (count.state, count.crashes, len(limits), limits[0] <= 60) == ("done", 0, 1, True)
