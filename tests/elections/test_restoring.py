from datetime import timedelta

import pytest
from django.utils import timezone

from elections.errors import Conflict, Refused
from elections.lifecycle import amendments, restoration, transitions
from elections.models import Election
from rules.election.lot import commitment
from tests.elections.steps import audit_of, audited, close, logged, record_of, stored, vote, words


def test_a_restored_election_takes_no_vote_and_does_not_close_until_it_is_resumed(
    client, organiser, owner, make_roll, smtp, later
):
    election = make_roll(2, closes_at=timezone.now() + timedelta(hours=1))
    vote(election, "1: Ash")
    restoration.hold(timezone.now())
    later(hours=2)
    assert "which holds 1 ballot" in logged(election)[-1]
    assert "Voting is paused" in words(client.get(f"/v/{election.pk}/"))
    with pytest.raises(Conflict, match="Voting is paused, so this ballot was not counted"):
        vote(election, "1: Ash")
    with pytest.raises(Conflict, match="Extend it first"):
        restoration.resume(election, owner)
    amendments.extend(election, timezone.now() + timedelta(hours=1), owner, "UTC")
    organiser.post(f"/elections/{election.pk}/resume/", {"results_seen": "no"})
    later(seconds=2)
    assert smtp.recipients("Reminder") == ["voter2"]
    assert "please vote again" in smtp.latest_to("voter2")
    election.codes = [smtp.code_of("voter2")]
    assert vote(election, "1: Birch")[0].new
    later(hours=2)
    audit = audit_of(election)
    assert (audit.differences, audit.notes) == ((), ())


def test_a_draft_whose_opening_passed_since_the_backup_stays_a_draft(make_roll, later):
    make_roll(opened=False, opens_at=timezone.now() + timedelta(hours=1))
    later(hours=2, sweeping=False)
    restoration.hold(timezone.now())
    later(seconds=2)
    assert Election.objects.get().state == "draft"


@pytest.fixture
def restored(make_roll):
    """Two of four had voted at the backup. `codes` are those of all four."""

    def restored(**details):
        election = make_roll(4, **details)
        codes = list(election.codes)
        vote(election, "2: Ash")
        election.codes = codes
        return election

    return restored


def test_a_restore_commits_to_a_new_seed(restored, owner):
    election = restored()
    public = election.seed
    restoration.hold(timezone.now())
    restoration.resume(election, owner, results_seen=False)
    record = record_of(close(election))
    assert election.seed != public
    assert commitment(election.seed) in logged(election)[-6]
    assert audited(record).differences == ()
    record["lot"] = {"seed": public, "commitment": commitment(public)}
    assert any("“restored”, “commitment”" in each for each in audited(record).differences)


@pytest.mark.parametrize("action", ["resume", "close"])
def test_restored_ballots_are_not_counted_until_someone_says_that_no_result_was_seen(
    restored, organiser, script, action
):
    election = restored()
    restoration.hold(timezone.now())
    page = organiser.post(f"/elections/{election.pk}/{action}/")
    answer = script.post(f"/api/v1/elections/{election.pk}/{action}/")
    assert "Choose an answer" in words(page)
    assert (answer.status_code, list(answer.json())) == (400, ["results_seen"])
    assert (Election.objects.get().paused, len(stored())) == (True, 2)
    script.post(f"/api/v1/elections/{election.pk}/{action}/", {"results_seen": False})
    assert "kept its 2 ballots" in " ".join(logged(election))
    record = record_of(close(election))
    assert (record["election"]["ballots"], audited(record).differences) == (2, ())
    record["log"] = [entry for entry in record["log"] if entry["action"] != "kept-ballots"]
    assert any("kept or discarded" in each for each in audited(record).differences)


@pytest.mark.parametrize("action", ["resume", "close"])
def test_if_a_result_may_have_been_seen_no_restored_ballot_is_counted(restored, organiser, action):
    election = restored()
    restoration.hold(timezone.now())
    organiser.post(f"/elections/{election.pk}/{action}/", {"results_seen": "yes"})
    again = ["4: Birch"] if action == "resume" else []
    record = record_of(close(election, *again))
    assert record["contests"][0]["ballots"] == [{"count": 4, "ranking": [[1]]}] * len(again)
    assert audited(record).differences == ()


def test_after_the_deadline_the_vote_starts_afresh_whatever_an_organiser_says(
    restored, owner, later
):
    election = restored(closes_at=timezone.now() + timedelta(hours=1))
    later(hours=2, sweeping=False)
    restoration.hold(timezone.now())
    amendments.extend(election, timezone.now() + timedelta(hours=1), owner, "UTC")
    restoration.hold(timezone.now())  # A backup of the paused election changes nothing.
    for go_on in (restoration.resume, transitions.close_voting):
        with pytest.raises(Conflict, match="cannot be kept"):
            go_on(election, owner, False)
    with pytest.raises(Refused, match="Say whether"):
        transitions.close_voting(election, owner)
    assert restoration.resume(election, owner).turnout == 0
    assert audit_of(close(election, "1: Cedar")).differences == ()


def test_a_server_that_stopped_before_the_deadline_showed_no_result(restored, owner, later):
    election, stopped = restored(closes_at=timezone.now() + timedelta(hours=1)), timezone.now()
    later(hours=2, sweeping=False)
    restoration.hold(stopped, stopped)
    transitions.close_voting(election, owner, results_seen=False)
    assert record_of(election)["election"]["ballots"] == 2


def test_nobody_whose_ballot_is_discarded_is_told_that_it_stands(smtp, make_roll, owner, later):
    election = make_roll(2, closes_at=timezone.now() + timedelta(hours=1))
    vote(election, "1: Ash")
    later(hours=2, sweeping=False)
    restoration.hold(timezone.now())
    amendments.extend(election, timezone.now() + timedelta(hours=1), owner, "UTC")
    restoration.resume(election, owner)
    later(seconds=2)
    assert smtp.recipients("Please vote again") == ["voter1", "voter2"]
    assert smtp.recipients("New deadline") == []


def test_a_live_poll_can_go_on_after_its_deadline_with_its_ballots(make, owner, later):
    election = make(live=True)
    vote(election, "1: Ash")
    Election.objects.update(closes_at=timezone.now())
    restoration.hold(timezone.now())
    amendments.extend(election, timezone.now() + timedelta(hours=1), owner, "UTC")
    assert restoration.resume(election, owner, results_seen=False).turnout == 1
