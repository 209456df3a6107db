"""A clock that is wrong for a moment stops nothing for long, and closes nothing early."""

import time
from datetime import timedelta

import pytest
from django.utils import timezone

from elections import throttles
from elections.ballots import sealing
from elections.jobs import clock, health, sweep
from elections.lifecycle import transitions
from elections.models import Count, Election, Lease
from tests.elections.steps import count_of, vote


def test_the_sweep_goes_on_once_the_clock_is_right_again(make_roll, later):
    election = make_roll(closes_at=timezone.now() + timedelta(hours=2))
    later(hours=1)
    later(hours=-1)
    Election.objects.update(closes_at=timezone.now())
    later(seconds=2)
    assert Election.objects.get(pk=election.pk).state == "closed"


def test_signs_of_life_from_the_future_count_for_nothing(client, election, later):
    later(hours=1)
    assert client.get("/health/").status_code == 200
    later(hours=-1, sweeping=False)
    assert client.get("/health/").status_code == 503
    later(seconds=2)
    assert client.get("/health/").status_code == 200


def test_work_that_stalled_under_a_fast_clock_is_restarted_in_the_usual_time(make, messages, later):
    later(hours=1)
    closing, counting = make(), make()
    for election in (closing, counting):
        vote(election, "1: Ash")
        transitions.close_voting(election)
    sealing.seal(counting.pk)
    Count.objects.update(state="running")
    later(hours=-1)
    messages.clear()
    later(seconds=16)
    assert sorted(messages) == [("count", count_of(counting).pk), ("seal", closing.pk)]


def test_mail_that_was_queued_under_a_fast_clock_goes_out(smtp, make_roll, later):
    later(hours=1)
    Lease.take("mail", timedelta(seconds=45))
    make_roll(2, shown=False)
    later(hours=-1)
    assert smtp.recipients() == []
    later(seconds=61)
    assert smtp.recipients() == ["voter1", "voter2"]


def test_a_rate_limit_from_a_fast_clock_ends_within_an_hour(later):
    rate = throttles.Rate("tries", 1, 1)
    later(days=365)
    rate.spend()
    later(days=-365)
    later(minutes=61)
    rate.spend()
    with pytest.raises(throttles.Throttled):
        rate.spend()


def test_nothing_closes_until_a_clock_that_jumped_has_settled(make_roll, later, monkeypatch):
    election, times = make_roll(closes_at=timezone.now() + timedelta(minutes=5)), [0.0, 0.0]
    monkeypatch.setattr(clock, "_offset", lambda: times[0])
    monkeypatch.setattr(time, "monotonic", lambda: times[1])
    watch = clock.Watch()
    assert watch.is_steady()
    times[0] += 3_600
    later(hours=1, sweeping=False)
    sweep.sweep(on_schedule=watch.is_steady())
    assert Election.objects.get(pk=election.pk).state == "open"
    times[1] += 31
    assert watch.is_steady()


def test_a_worker_that_is_starting_is_not_reported_as_missing(organiser, messages, later):
    assert "No worker" in organiser.get("/").text
    for name in health.workers():
        health.vouch_for(name)
    assert "No worker" not in organiser.get("/").text
    later(seconds=31)
    assert "No worker" in organiser.get("/").text
