from collections import Counter

import pytest

from rules.election.lot import Lot, ballots_digest, commitment

LOTS = [Lot.of(f"seed {n}", 1, ["b", "a"]) for n in range(4000)]


def shares(draws):
    return {key: times / len(LOTS) for key, times in Counter(draws).items()}


def test_the_key_depends_on_the_seed_the_contest_and_the_trackers_but_not_their_order():
    assert Lot.of("s", 1, ["a", "b"]) == Lot.of("s", 1, ["b", "a"])
    cases = [("s", 1, ["a"]), ("t", 1, ["a"]), ("s", 2, ["a"]), ("s", 1, ["b"])]
    assert len({Lot.of(*case) for case in cases}) == 4


def test_each_of_the_tied_is_as_likely_as_another():
    found = shares(name for lot in LOTS for name in lot.draw("ABCD", 2))
    assert found == pytest.approx(dict.fromkeys("ABCD", 0.5), abs=0.03)


def test_a_weighted_draw_follows_the_weights_in_any_order():
    weights = {"A": 0.6, "B": 0.0, "C": 0.3, "D": 0.1}
    draws = [lot.draw_weighted(weights) for lot in LOTS]
    assert shares(draws) == pytest.approx({"A": 0.6, "C": 0.3, "D": 0.1}, abs=0.03)
    assert draws == [lot.draw_weighted(dict(reversed(weights.items()))) for lot in LOTS]


# The values from here on were worked out from docs/trust.md with `sha256sum`.
def test_the_hashes_are_the_documented_ones():
    lot = Lot.of("seed", 1, ["bb", "aa"])
    assert commitment("seed") == "4a6689419b00b11700c9b6246bcfa8936c8f5e1e824db3a7e57030e2d1c1a684"
    assert lot.key == "39e50d4549e1cf7335000d93f5b6d1c0f704b522662a579c368b5d0bbbb92863"
    assert lot.ticket("Ash") == "7a0d46e5b637c2a31be1daa4e4e9304c0b7a4351e6806b63244ed26d6abe5f7e"
    assert lot.draw(["Ash", "Birch", "Cedar"], 2) == ["Ash", "Cedar"]
    digest = ballots_digest("seed", ["bb", "aa"], ["2: 1,2"])
    assert digest == "d55040269da772d205d19ab2a761afbeb974535c42eb8a5e9076af4c59a038df"


@pytest.mark.parametrize(
    ("contest", "ash", "birch", "cedar", "winner"),
    [
        # The tickets run Ash, Cedar, Birch, and the point is 0.22615.
        (1, 0.2262, 0.5, 0.2738, "Ash"),
        (1, 0.2261, 0.5, 0.2739, "Cedar"),
        (1, 0.1, 0.7739, 0.1261, "Birch"),
        # They run Cedar, Ash, Birch, and the point is 0.38668.
        (4, 0.1, 0.5133, 0.3867, "Cedar"),
        (4, 0.1, 0.5134, 0.3866, "Ash"),
        (4, 1 / 9, 6 / 9, 2 / 9, "Birch"),
    ],
)
def test_a_weighted_draw_lands_where_it_is_documented_to(contest, ash, birch, cedar, winner):
    weights = {"Ash": ash, "Birch": birch, "Cedar": cedar}
    assert Lot.of("seed", contest, ["aa", "bb"]).draw_weighted(weights) == winner
