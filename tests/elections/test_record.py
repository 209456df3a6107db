import json

import pytest
from click.testing import CliRunner

from credence.cli.verify import verify
from elections.counts import seats
from elections.files.example import example_for
from elections.lifecycle.plans import ContestPlan
from tests.elections.steps import NAMES, close, record_of, vote, words


@pytest.fixture
def election(make_roll, owner):
    contests = [
        ContestPlan("Chair", NAMES, rule="kemeny"),
        ContestPlan("Committee", [*NAMES, "Damson", "Elm"], rule="fb1", seats=2, excludes=(1,)),
    ]
    election = make_roll(6, contests, quorum=4)
    election.receipts = vote(
        election, "3: Ash Birch | Ash Elm Birch", "2: Birch | Cedar Elm Damson"
    )
    seats.decline(close(election), 2, "Elm", owner)
    return election


def run(record, *options):
    text = record if isinstance(record, str) else json.dumps(record)
    answer = CliRunner().invoke(verify, ["-", *options], input=text, catch_exceptions=False)
    return answer.exit_code, answer.output


def test_the_downloaded_record_verifies(client, script, election):
    text = client.get(f"/v/{election.pk}/record/").getvalue().decode()
    assert script.get(f"/api/v1/elections/{election.pk}/record/").getvalue().decode() == text
    status, output = run(text, "--tracker", election.receipts[0].tracker.upper())
    assert (status, output.splitlines()[1:3]) == (
        0,
        ["  Chair: Ash", "  Committee: Birch and Cedar"],
    )
    assert "tracker that you gave is not listed" in run(text, "--tracker", "0" * 64)[1]


@pytest.mark.any_database
def test_every_alteration_is_named(election):
    first, second = ("contests", 0), ("contests", 1)
    for path, value, named in [
        ((*first, "ballots", 0, "count"), 4, "“Chair” holds 6 ballots, and the election 5"),
        ((*first, "ballots", 0, "ranking"), [[1], [0]], "Ash above Birch: the record says 3"),
        ((*first, "ballots", 0, "ranking"), [[7]], "entry 1 is no count of a ranking"),
        ((*first, "ballots", 0, "count"), -3, "has a count below 1"),
        ((*first, "rule"), "fb2", "“rule”: the record says kemeny"),
        ((*first, "withdrawn"), ["Cedar"], "“struck”"),
        ((*first, "elected"), ["Birch"], "who is elected: the record says Birch"),
        ((*first, "result", "margins", 0, 1), 9, "margin of Ash over Birch"),
        ((*first, "result", "results", "kemeny", "winners"), ["Birch"], "under kemeny, “winners”"),
        ((*first, "result", "results", "kemeny", "distance"), 0, "the distance"),
        ((*first, "result", "results", "kemeny", "settled"), False, "not settled"),
        ((*first, "result", "results", "fb1", "probability", "Ash"), 0.99, "probability of Ash"),
        ((*first, "result", "results", "g", "score", "Cedar"), 0, "under g, “score”"),
        ((*first, "result", "seating", "elected"), ["Birch"], "who is elected"),
        ((*second, "excludes"), [], "“Committee”: “candidates”"),
        ((*second, "seats"), 1, "the setting “seats”"),
        (("recounts", 0, "declined"), "Damson", "a seat that they did not hold"),
        (("recounts",), [], "not those of the declines in the log"),
        (("trackers",), ["0" * 64] * 5, "A tracker is listed twice"),
        (("lot", "seed"), "0" * 64, "does not match its commitment"),
        (("log",), [], "The log does not show one opening"),
        (("election", "access"), "upload", "calls itself an upload"),
        (("election", "voters"), 5, "adds up to a roll of 6"),
        (("election", "quorum"), 3, "“quorum” is not what was logged"),
        (
            (*first, "result", "results", "kemeny", "ranking"),
            NAMES[::-1],
            "distance of the ranking",
        ),
        ((*first, "result", "results", "fb1", "phi"), 0.1, "under fb1, φ"),
        ((*first, "result", "seating"), None, "who is elected"),
        (("election", "quorum"), 6, "“quorate”"),
        (("election", "voters"), 4, "5 ballots from 4 voters"),
        (("contests",), [], "not numbered from 1"),
        (("contests", 0), {}, "incomplete"),
        (("trackers",), 5, "malformed"),
        (("format",), 99, "Upgrade Credence"),
    ]:
        part = record = record_of(election)
        for step in path[:-1]:
            part = part[step]
        part[path[-1]] = value
        status, output = run(record)
        assert (status, named in output) == (1, True), (path, output)


@pytest.mark.parametrize(
    ("text", "cause"), [("{\n,", "Line 2: This is not JSON"), ("[]", "not an election's record")]
)
@pytest.mark.any_database
def test_another_file_is_refused_with_the_cause(text, cause):
    assert cause in run(text)[1]


def test_an_uploads_record_says_that_its_lot_had_no_commitment(client, owner):
    election = example_for(owner)
    status, output = run(record_of(election))
    assert (status, "the lot had no commitment" in output) == (0, True)
    assert "was not committed to in advance" in words(client.get(f"/v/{election.pk}/results/"))


def test_a_tracker_can_be_looked_up_after_the_close(client, make_roll):
    election = make_roll(results_for="held")
    (receipt,) = vote(election, "1: Ash")

    def look_up(tracker):
        return words(client.post(f"/v/{election.pk}/check/", {"tracker": tracker}))

    assert "once voting has closed" in look_up(receipt.tracker)
    close(election)
    assert "That ballot was counted" in look_up(f" {receipt.tracker.upper()}\n")
    assert "That tracker is not listed" in look_up("0" * 64)
    assert "A tracker has 64 characters" in look_up(receipt.tracker[:20])
