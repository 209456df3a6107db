import pytest

import rules
from tests.rules import by_hand
from tests.rules.profiles import random_profile, typed


def count(profile, rule, **options):
    return rules.count(profile, [rule], **options).results[rule]


def test_borda_can_pass_over_a_majority():
    result = count(typed("ABC", "3: A B C", "2: B C A"), "borda")
    assert (result.winners, result.score, result.most) == (("B",), {"A": 6, "B": 7, "C": 2}, 10)


@pytest.mark.parametrize(
    ("unranked", "score"),
    [
        ("last", {"A": 3, "B": 2, "C": 0.5, "D": 0.5}),
        ("ignored", {"A": 2, "B": 1, "C": 1.5, "D": 1.5}),
    ],
)
def test_borda_shares_the_point_of_a_pair_left_open_and_skips_blanks(unranked, score):
    assert count(typed("ABCD", "1: A B", "4:"), "borda", unranked=unranked).score == score


def test_borda_reports_a_tie_across_the_last_seat():
    result = count(typed("ABCD", "1: A B C D", "1: A C B D"), "borda", seats=2)
    assert (result.winners, result.tied) == (("A", "B", "C"), ("B", "C"))


def test_schulze_breaks_a_cycle_at_its_weakest_win():
    result = count(typed("ABCD", "4: A B C D", "3: B C A D", "2: C A B D"), "schulze", seats=2)
    assert (result.winners, result.place) == (("A", "B"), {"A": 1, "B": 2, "C": 3, "D": 4})


def test_schulze_measures_a_win_by_its_votes_and_not_its_margin():
    profile = typed("ABC", "10: A B", "9: B A", "5: B C", "4: C A")
    assert count(profile, "schulze", unranked="ignored").ranking == ("A", "B", "C")


def test_schulze_reports_a_level_cycle_as_a_tie():
    result = count(typed("ABCD", "1: A B C", "1: B C A", "1: C A B"), "schulze")
    assert result.winners == result.tied == ("A", "B", "C")


def test_schulze_agrees_with_trying_every_path():
    for seed in range(150):
        profile = random_profile(seed, candidates=(3, 6), ballots=(2, 12))
        outcome = rules.count(profile, ["schulze"], unranked=["last", "ignored"][seed % 2])
        winners = by_hand.schulze_winners(outcome.tally.wins.tolist())
        assert outcome.results["schulze"].winners == outcome.tally.names(sorted(winners))
