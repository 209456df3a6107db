from dataclasses import replace

import pytest

from rules.calibration import Band, by_band, calibrate, reliability, run_trials
from tests.rules.profiles import typed


def test_it_knows_a_right_winner_from_a_wrong_one():
    profile = typed("ABC", "90: B A C", "10: A B C")
    (by_ballots,), (by_order,) = (
        calibrate([profile], truth, [30, 101], trials=5) for truth in ("ballots", "first")
    )
    assert (by_ballots.ballots, by_ballots.trials, by_ballots.right) == (30, 5, 1)
    assert by_order == replace(by_ballots, right=0)
    assert 0.95 < by_ballots.confidence < 1


def test_claims_are_sorted_into_bands_and_scored():
    found = reliability([(0.25, 0), (0.25, 1), (0.75, 1), (1, 1)])
    assert found.bands == (
        Band(0, 0.4, 2, 0.25, 0.5),
        Band(0.6, 0.8, 1, 0.75, 1),
        Band(0.95, 1, 1, 1, 1),
    )
    assert found.brier == pytest.approx((1 / 16 + 9 / 16 + 1 / 16) / 4)


def test_each_profile_has_its_own_seats_and_a_tie_claims_no_winner():
    clear, tied = typed("ABC", "30: A", "28: B", "2: C"), typed("AB", "30: A", "30: B")
    trials = run_trials([clear, tied], sizes=[60], trials=1, rule="stv", seats=[2, 1])
    assert [sorted(right for _, right in each.claims) for each in trials] == [[0, 1, 1], [0.5, 0.5]]
    claims = {whose: sum(b.claims for b in own.bands) for whose, own in by_band(trials).items()}
    assert claims == {"winner": 1, "all": 5}
