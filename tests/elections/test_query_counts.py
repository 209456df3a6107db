"""What a request costs in queries does not grow with the election."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from rest_framework.test import APIClient

from elections.ballots import casting, sealing
from elections.lifecycle import transitions
from elections.lifecycle.plans import ContestPlan
from elections.roll import voters
from elections.roll.entries import Entry
from tests.elections.steps import NAMES, close, vote


def queries(action):
    with CaptureQueriesContext(connection) as made:
        action()
    return len(made)


@pytest.mark.parametrize("contests", [1, 12])
def test_a_cast_makes_four_queries_however_many_contests_there_are(make_roll, contests):
    election = make_roll(
        2, [ContestPlan(f"Post {n}", NAMES, rule="kemeny") for n in range(contests)]
    )

    def cast():
        ballot = {"rankings": [[["Ash"]]] * contests, "code": election.codes.pop()}
        answer = APIClient().post(f"/api/v1/elections/{election.pk}/ballots/", ballot)
        assert answer.status_code == 201

    cast()
    begin_and_commit = 2
    assert queries(cast) == 4 + begin_and_commit


def test_pages_make_as_many_queries_for_a_large_election_as_for_a_small(make_roll, organiser):
    def costs(size):
        election = make_roll(size)
        own, public = f"/elections/{election.pk}/", f"/v/{election.pk}/"

        def cost(path):
            return queries(lambda: organiser.get(path).getvalue() or pytest.fail(path))

        vote(election, f"{size // 2}: Ash Birch", "1: Cedar")
        while_open = [cost(path) for path in ("/", own, f"{own}voters/")]
        close(election)
        return while_open, [cost(path) for path in (own, f"{public}results/", f"{public}record/")]

    assert costs(4) == costs(120)


def test_a_roll_is_added_invited_and_sealed_in_batches(smtp, make_roll, owner, messages):
    def costs(size):
        election = make_roll(0, opened=False)
        entries = [Entry(email=f"voter{n}@example.org") for n in range(size)]
        adding = queries(lambda: voters.add(election, entries, owner))
        opening = queries(lambda: transitions.open_voting(election))
        assert election.mail.count() == size
        election.refresh_from_db()
        for _, code in voters.show_codes(election, election.voters.all()[:150], owner):
            casting.cast(election, [[["Ash"]]], casting.new_secret(), code)
        transitions.close_voting(election)
        return adding, opening, queries(lambda: sealing.seal(election.pk))

    small, large = costs(2), costs(1_000)
    adding, opening, closing = (more - fewer for fewer, more in zip(small, large, strict=True))
    assert (adding, opening) == (5, 0)
    assert closing < 40


def test_listing_elections_makes_no_query_for_each(smtp, settings, make_roll, make, script):
    def listed():
        make_roll(2, opened=False), make_roll(3), close(make(), "1: Ash"), make(opened=False)
        settings.PUBLIC_URL = ""
        cost = queries(lambda: answers.append(script.get("/api/v1/elections/").json()))
        settings.PUBLIC_URL = "http://testserver"
        return cost

    answers = []
    assert listed() == listed()
    figures = [(each["voters"], each["turnout"], len(each["blockers"])) for each in answers[0]]
    assert figures == [(None, 0, 0), (None, 1, 0), (3, 0, 0), (2, 0, 1)]
