import pytest

import rules
from rules.ballots import majority
from rules.counts.warnings import Margin
from tests.rules.profiles import random_margins, typed


def warnings(profile, chosen=("kemeny", "fb1", "fb2", "g"), **settings):
    return {(w.code, w.rule): w for w in rules.count(profile, chosen, **settings).warnings}


def test_a_clear_result_has_no_warnings():
    assert warnings(typed("ABC", "7: A B C", "2: B A C")) == {}


def test_a_majority_winner_who_loses_is_named_for_each_rule():
    found = warnings(typed("ABCDEF", "6: A B C D E F", "4: B C D E F A"), phi=0.75)
    assert list(found) == [
        ("majority-winner-loses", "fb1"),
        ("majority-winner-loses", "fb2"),
        ("condorcet-winner-loses", "fb1"),
        ("condorcet-winner-loses", "fb2"),
        ("rules-disagree", None),
    ]
    assert found["majority-winner-loses", "fb1"].message == (
        "A is ranked first on 6 of 10 ballots, a majority, yet Most likely best (f_B¹) prefers B."
    )
    assert found["condorcet-winner-loses", "fb2"].margins == (Margin("A", "B", 2),)
    assert found["rules-disagree", None].candidates == ("A", "B")


def test_blank_ballots_count_against_a_majority():
    profile = typed("ABCDEF", "6: A B C D E F", "4: B C D E F A", "2:")
    assert list(warnings(profile, ["fb2"], phi=0.75)) == [("condorcet-winner-loses", "fb2")]


def test_a_cycle_is_spelled_out_with_its_margins():
    found = warnings(typed("ABC", "4: A B C", "3: B C A", "2: C A B"), ["kemeny"])
    assert found["cycle", None].message == (
        "Majorities run in a circle, so nobody beats everyone: "
        "A beats B by 3 votes, B beats C by 5 votes and C beats A by 1 vote."
    )


def test_a_cycle_below_the_winner_is_told_apart():
    found = warnings(typed("WABC", "4: W A B C", "3: W B C A", "2: W C A B"))
    assert [(key, w.candidates) for key, w in found.items()] == [
        (("lower-cycle", None), ("A", "B", "C"))
    ]


def test_a_tie_is_reported_once_for_the_rules_that_share_it():
    found = warnings(typed("ABC", "2: A B C", "2: B A C"))
    assert list(found) == [("tie", None)]
    assert found["tie", None].margins == (Margin("A", "B", 0),)


@pytest.mark.parametrize("line", ["0: A", "3:", "2: A=B=C"])
def test_ballots_without_preferences_say_so(line):
    assert list(warnings(typed("ABC", line))) == [("no-preferences", None)]


@pytest.mark.parametrize("seed", range(40))
def test_tiers_are_the_finest_split_in_which_the_upper_beat_the_lower(seed):
    margins = random_margins(seed, 6, largest=1 + seed % 6)
    reach = (margins >= 0).astype(int)
    for _ in range(3):
        reach = (reach @ reach > 0).astype(int)
    sizes = reach.sum(axis=1).tolist()
    expected = [[c for c in range(6) if sizes[c] == s] for s in sorted(set(sizes), reverse=True)]
    assert majority.tiers(margins) == expected


def test_a_winner_whom_nobody_compared_is_explained():
    found = warnings(typed("ABC", "6: A B", "4: B A"), ["kemeny"], unranked="ignored")
    assert found["never-compared", None].candidates == ("C",)


def test_a_pair_that_nobody_compared_has_no_margin():
    outcome = rules.count(typed("ABCD", "3: A B", "3: C D"), ["kemeny"], unranked="ignored")
    (tie,) = outcome.warnings
    assert (tie.margins, tie.message) == ((), "A and C tie exactly under Closest ranking (Kemeny).")
