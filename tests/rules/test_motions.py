"""A motion's threshold."""

import pytest

from rules import InputError
from rules.election.motion import tidy_threshold, votes_needed


@pytest.mark.parametrize(
    ("threshold", "out_of", "needed"),
    [
        *[("", 100, 51), ("", 101, 51), ("", 0, 1), ("1/2", 100, 50), ("1/1", 7, 7), ("2/3", 0, 1)],
        *[("2/3", 99, 66), ("2/3", 100, 67), ("2/3", 3 * 10**17 + 1, 2 * 10**17 + 1)],
        *[("55%", 100, 55), ("0.07", 100, 7), ("66,7 %", 3, 3)],
    ],
)
def test_a_threshold_is_compared_exactly(threshold, out_of, needed):
    assert votes_needed(threshold, out_of) == needed


@pytest.mark.parametrize("typed", ["0", "3/2", "2/0", "-1/2", "most", "1e-9", "66", "101%", "½/1"])
def test_what_is_no_share_is_refused(typed):
    with pytest.raises(InputError, match="is no threshold"):
        tidy_threshold(typed)
