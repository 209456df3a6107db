"""A binding election cannot be made to vanish."""

import pytest
from rest_framework.test import APIClient

from elections.counts import seats
from elections.lifecycle import drafts, transitions
from elections.lifecycle.plans import ContestPlan, Plan
from tests.elections.steps import NAMES, close, everything, words

pytestmark = pytest.mark.usefixtures("no_analysis")


def test_a_roll_election_leaves_its_public_log_and_nothing_else(
    client, organiser, make_roll, owner
):
    election = close(make_roll(results_for="held"), "2: Birch Ash")
    seats.decline(election, 1, "Birch", owner)
    own, api = election.get_absolute_url(), f"/api/v1/elections/{election.pk}/"
    public, before = f"/v/{election.pk}/", APIClient().get(api + "log/").json()
    assert "its results never released" in words(organiser.get(own + "delete/"))
    organiser.post(own + "delete/")
    after = APIClient().get(api + "log/").json()
    assert after["fingerprints"] == before["fingerprints"]
    assert [e["facts"] for e in after["log"][:-1]] == [e["facts"] for e in before["log"]]
    assert "Its results were never released" in after["log"][-1]["text"]
    for page, status in (("log/", 200), ("", 410), ("results/", 410), ("record/", 410)):
        answer = client.get(public + page)
        assert (answer.status_code, "Deleted the election" in answer.text) == (status, True)
    assert APIClient().get(api + "results/").status_code == 404
    left = str(everything())
    assert not [text for text in ("voter1", "Voter 1", "declined", election.seed) if text in left]
    assert "AGM" not in words(organiser.get("/")).replace("“AGM” is deleted", "")


@pytest.mark.parametrize(
    ("details", "opened", "status"),
    [({"access": "roll"}, False, 404), ({}, True, 404), ({"results_for": "held"}, True, 200)],
)
def test_a_draft_or_a_poll_leaves_a_log_only_if_it_hid_a_result(
    client, owner, details, opened, status
):
    election = drafts.create(owner, Plan("T", [ContestPlan("T", NAMES)], **details))
    if opened:
        close(transitions.open_voting(election), "1: Ash")
    transitions.delete(election, owner)
    assert client.get(f"/v/{election.pk}/log/").status_code == status
