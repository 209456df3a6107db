from collections import Counter

import pytest

from rules.election.lot import Lot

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
