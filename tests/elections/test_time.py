from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from elections.errors import Conflict, Refused
from elections.lifecycle import amendments, transitions
from elections.models import Election
from tests.elections.steps import count_of, logged, typed_into, vote, words

FORM = {"title": "Chair", "candidates": "Ash\nBirch", "time_zone": "Europe/London"}


def hence(**time):
    return timezone.now() + timedelta(**time)


def state():
    return Election.objects.get().state


def test_times_are_read_on_the_organisers_clocks_across_a_change(organiser):
    times = {"opens_at": "2099-03-28T18:00", "closes_at": "2099-03-29T18:00"}
    organiser.post("/elections/new/", FORM | times)
    election = Election.objects.get()
    assert election.opens_at == datetime(2099, 3, 28, 18, tzinfo=UTC)
    assert election.closes_at == datetime(2099, 3, 29, 17, tzinfo=UTC)
    page = organiser.get(f"/elections/{election.pk}/edit/")
    assert {name: typed_into(page, name) for name in times} == times


@pytest.mark.parametrize(
    ("times", "message"),
    [
        ({"closes_at": "2099-03-29T01:30"}, "01:30 on 29 March comes never"),
        ({"closes_at": "2099-10-25T01:30"}, "01:30 on 25 October comes twice"),
        ({"closes_at": "2020-01-01T12:00"}, "That time has passed"),
        ({"closes_at": "0001-01-01T00:00"}, "Check the year"),
        ({"closes_at": "Friday"}, "Give a date and a time"),
        ({"closes_at": "2099-01-01T12:00", "opens_at": "2099-01-02T12:00"}, "after the opening"),
    ],
)
def test_an_unclear_time_is_refused_and_kept(organiser, times, message):
    page = organiser.post("/elections/new/", FORM | times)
    assert message in words(page)
    assert (typed_into(page, "closes_at"), Election.objects.count()) == (times["closes_at"], 0)


def test_an_election_opens_closes_and_is_counted_by_itself(make_roll, later):
    election = make_roll(opened=False, opens_at=hence(hours=1), closes_at=hence(hours=3))
    later(minutes=59)
    assert state() == "draft"
    later(minutes=2)
    election.refresh_from_db()
    vote(election, "1: Birch")
    later(hours=5)
    assert count_of(election).elected == ["Birch"]
    assert Election.objects.get().closed_at == election.closes_at
    assert logged(election)[-3:] == [
        "Closed voting on time.",
        "Sealed the ballots.",
        "Published the results.",
    ]


def test_a_draft_that_is_not_ready_misses_its_opening_and_says_so(organiser, make_roll, later):
    election = make_roll(0, opened=False, opens_at=hence(hours=1))
    later(hours=2)
    assert (state(), Election.objects.get().opens_at) == ("draft", None)
    assert "It did not open at the time" in words(organiser.get(election.get_absolute_url()))


def test_the_deadline_holds_while_no_worker_runs(client, make_roll, owner, later):
    election = make_roll(closes_at=hence(hours=1))
    later(hours=1, sweeping=False)
    with pytest.raises(Conflict, match="Voting has closed"):
        vote(election, "1: Ash")
    with pytest.raises(Conflict, match="Voting has closed"):
        amendments.extend(election, hence(days=1), owner, "UTC")
    assert "Voting has closed" in words(client.get(f"/v/{election.pk}/"))
    assert state() == "open"


def test_a_deadline_moves_only_later_and_in_public(organiser, make_roll, owner, later):
    election = make_roll(closes_at=hence(hours=1))
    with pytest.raises(Refused, match="must be later than"):
        amendments.extend(election, hence(minutes=30), owner, "UTC")
    fields = {"closes_at": "2099-07-01T18:00", "time_zone": "America/New_York"}
    organiser.post(f"/elections/{election.pk}/extend/", fields)
    later(hours=2)
    assert state() == "open"
    assert logged(election)[-1].endswith("to Wednesday 1 July 2099, 18:00 (New York time).")
    transitions.close_voting(election, owner)
    assert "Closed voting before the deadline." in logged(election)


def test_nothing_is_extended_or_withdrawn_once_a_result_has_been_visible(make, owner):
    closed = make()
    transitions.close_voting(closed)
    for election, why in ((make(live=True), "live results have been visible"), (closed, "closed")):
        with pytest.raises(Conflict, match=why):
            amendments.extend(election, hence(days=1), owner, "UTC")
        with pytest.raises(Conflict, match=why):
            amendments.withdraw(election, 1, "Ash", owner)
