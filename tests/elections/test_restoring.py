from datetime import timedelta

import pytest
from django.utils import timezone

from elections.errors import Conflict
from elections.lifecycle import amendments, restoration
from elections.models import Election
from tests.elections.steps import audit_of, logged, vote, words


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
    organiser.post(f"/elections/{election.pk}/resume/")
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
