"""Each candidate's chance with many more voters."""

import random
from dataclasses import replace

import mpmath
import pytest

import rules
from rules.analyses.confidence import confidence_in
from rules.analyses.stability import Stability, stability
from rules.budget import Budget
from tests.rules.profiles import names, noisy_profile, random_profile, rotations, typed

SEVERAL_SEATS = [rule.id for rule in rules.RULES.values() if rule.many_seats]


def sure(profile, rule="fb1", **settings):
    outcome = rules.count(profile, [rule], **settings)
    return confidence_in(outcome.report(), rule, stability(outcome, rule, Budget()))


def beta_tail(ahead, behind):
    """P(share > ½), with a uniform prior and each ballot worth 0.8 of an observation."""
    return float(mpmath.betainc(0.8 * ahead + 1, 0.8 * behind + 1, 0.5, 1, regularized=True))


def with_shares(profile, elected, draws=10_000, rule="g", tempered=True, **settings):
    found = Stability(max(elected.values()), draws, elected, None, True, tempered)
    return confidence_in(rules.count(profile, [rule], **settings).report(), rule, found)


@pytest.mark.parametrize("rule", [r.id for r in rules.RULES.values() if not r.gives_qualities])
@pytest.mark.parametrize(("ahead", "behind"), [(1, 0), (3, 0), (4, 2), (26, 25), (530, 490)])
def test_between_two_it_is_the_tail_of_a_beta_distribution(rule, ahead, behind):
    found, wanted = (
        sure(typed("AB", f"{ahead}: A B", f"{behind}: B"), rule),
        beta_tail(ahead, behind),
    )
    assert found.chances == pytest.approx({"A": wanted, "B": 1 - wanted}, abs=0.015)
    assert (found.value, found.percent) == (found.chances["A"], found.percent_of("A"))


@pytest.mark.parametrize("rule", ["kemeny", "fb1", "fb2", "g", "schulze"])
def test_the_last_of_several_seats_is_the_least_sure(rule):
    found, wanted = sure(typed("WAB", "36: W A B", "30: W B A"), rule, seats=2), beta_tail(36, 30)
    assert found.chances == pytest.approx({"W": 1, "A": wanted, "B": 1 - wanted}, abs=0.015)
    assert found.least_sure == "A"
    assert found.value == found.chances["A"] == pytest.approx(found.stability, abs=0.001)


@pytest.mark.parametrize("ballots", [*range(5_000, 5_012), 49_999_999])
def test_the_leader_of_two_is_never_under_a_half(ballots):
    found = sure(typed("AB", f"{ballots + 1}: A", f"{ballots}: B"), "g")
    assert found.chances["A"] >= found.chances["B"] > 0.48
    assert (found.grade, found.narrow, found.likelier) == ("open", True, ())


@pytest.mark.parametrize("unranked", ["last", "ignored"])
@pytest.mark.parametrize("rule", rules.RULES)
def test_chances_sum_to_the_seats_however_things_are_listed(rule, unranked, monkeypatch):
    monkeypatch.setattr("rules.analyses.stability.WORK", 0)
    for seed in range(4):
        profile, rng = random_profile(seed, (3, 6), (1, 12)), random.Random(seed)
        settings = {"unranked": unranked, "seats": 1 + seed % 2 * (rule in SEVERAL_SEATS)}
        lines = rng.sample(sorted(profile.counts.items()), len(profile.counts))
        shuffled = rules.Profile.from_rankings(
            rng.sample(profile.candidates, len(profile.candidates)),
            [[[f"c{c}" for c in place] for place in ranking] for ranking, _ in lines],
            [count for _, count in lines],
        )
        chances = sure(profile, rule, **settings).chances
        assert chances.keys() == set(profile.candidates)
        assert all(0 < chance < 1 for chance in chances.values())
        assert sum(chances.values()) == pytest.approx(settings["seats"])
        assert sure(shuffled, rule, **settings).chances == pytest.approx(chances, abs=1e-12)


@pytest.mark.parametrize("rule", ["kemeny", "fb1", "borda", "schulze", "irv", "maximal-lottery"])
@pytest.mark.parametrize(
    ("profile", "alike"),
    [
        (typed("AB", "10: A", "10: B A"), "AB"),
        (rotations(3, 4), names(3)),
        (rotations(5), names(5)),
        (typed("ABC", "5: A B=C", "4: B=C A"), "BC"),
        (typed("ABC", "7: A B C", "7: A C B", "6: B C A", "6: C B A"), "BC"),
        (typed("ABCD", "2: A"), "BCD"),
        (typed("ABCD", "3: A C", "3: B D", "2: C A", "2: D B"), "CD"),
    ],
)
def test_equal_candidates_have_exactly_equal_chances(rule, profile, alike, monkeypatch):
    monkeypatch.setattr("rules.analyses.stability.WORK", 0)
    chances = sure(profile, rule).chances
    assert len({chances[name] for name in alike}) == 1
    assert chances[alike[0]] > 0.02


@pytest.mark.parametrize("rule", SEVERAL_SEATS)
def test_symmetric_winners_have_equal_chances(rule):
    found = sure(typed("ABC", "4: A B C", "4: B A C", "3: C"), rule, seats=2)
    assert found.value == found.chances["A"] == found.chances["B"] > found.chances["C"]


def test_candidates_with_the_same_margins_on_different_ballots_are_not_made_equal():
    # Every pair is level, but C is never first, so a runoff always drops C.
    chances = sure(typed("ABC", "20: A C B", "20: B C A"), "irv").chances
    assert chances["A"] == chances["B"] > 0.49


@pytest.mark.parametrize(
    ("rule", "unranked"),
    [("kemeny", "last"), ("borda", "last"), ("irv", "ignored"), ("fb2", "ignored")],
)
def test_97_whom_six_voters_never_rank_share_little(rule, unranked):
    found = sure(typed(names(100), "4: c0 c1 c2", "2: c1 c0 c2"), rule, unranked=unranked)
    assert sum(found.chances[name] for name in names(100)[3:]) < 0.05
    assert found.percent_of("c99") == "under 1%"


@pytest.mark.parametrize("rule", ["fb1", "irv"])
def test_ranking_a_rival_second_does_not_make_the_winner_surer(rule):
    alone, with_rival = (sure(typed("ABCDEFGHIJ", text), rule) for text in ("2: A", "2: A B"))
    assert with_rival.value < alone.value + 0.02


def test_a_rival_whom_no_ballot_links_to_the_winner_is_not_likelier():
    profile = typed("ABCD", "50: A B", "1: C D")
    assert sure(profile, unranked="ignored").likelier == ()
    found = with_shares(profile, {"A": 0.4, "C": 0.5, "D": 0.1}, rule="fb1", unranked="ignored")
    assert (found.likelier, found.percent_of("C")) == ((), found.percent)


def test_a_tie_has_chances_too():
    found = sure(typed("AB", "10: A", "10: B"))
    assert (found.grade, found.percent, found.narrow) == ("tied", "50%", False)


@pytest.mark.parametrize("line", ["0: A", "3:", "2: A=B=C"])
def test_ballots_without_preferences_leave_everyone_level(line):
    found = sure(typed("ABC", line))
    assert (found.grade, found.chances) == ("tied", pytest.approx(dict.fromkeys("ABC", 1 / 3)))


def test_in_a_lottery_it_is_the_chance_of_being_drawn():
    # The margins are 5, 3 and 1 million, and each weight is that of the pair opposite.
    profile = typed("ABC", "4000000: A B C", "2000000: B C A", "3000000: C A B")
    assert sure(profile, "maximal-lottery").chances == pytest.approx(
        {"A": 3 / 9, "B": 1 / 9, "C": 5 / 9}, abs=0.001
    )
    assert sure(profile, "top-cycle").percent == "33%"


def test_those_who_are_seated_keep_their_seats():
    profile = typed("SAB", "1: S", "26: A", "25: B")
    found = sure(profile, "stv", seats=2, seated=["S"])
    assert (found.percent_of("S"), found.value) == ("over 99%", pytest.approx(0.55, abs=0.02))


def test_only_a_sole_candidate_is_certain():
    alone, landslide = sure(typed("A", "2: A")), sure(typed("ABC", "7000: A", "3000: B"))
    assert (alone.grade, alone.value, alone.percent) == ("certain", 1, "100%")
    assert (landslide.grade, landslide.percent, landslide.narrow) == ("clear", "over 99%", False)
    assert landslide.value < 1


def test_a_winner_whom_more_voters_would_unseat_is_disputed():
    # f_B¹ passes over a majority's first choice on ten ballots, but would not on thousands.
    found = sure(typed("ABCDEF", "6: A B C D E F", "4: B C D E F A"), phi=0.9)
    assert (found.grade, found.likelier, found.value) == ("disputed", ("A",), found.chances["B"])


@pytest.mark.parametrize(("draws", "likelier"), [(200, ()), (10_000, ("B",))])
def test_a_loser_is_ahead_only_beyond_sampling_noise(draws, likelier):
    profile = typed("ABC", "3: A", "2: B A", "1: C")
    found = with_shares(profile, {"A": 0.42, "B": 0.48, "C": 0.1}, draws)
    assert found.likelier == likelier
    assert [found.percent_of(c) for c in "AB"] == (["42%", "48%"] if likelier else ["45%", "45%"])


@pytest.mark.parametrize(
    ("share", "percent", "grade"),
    [
        (0.594, "59%", "open"),
        (0.596, "60%", "close"),
        (0.946, "95%", "clear"),
        (0.994, "99%", "clear"),
    ],
)
def test_the_grade_is_that_of_the_figure_shown(share, percent, grade):
    found = with_shares(typed("AB", "300: A", "290: B"), {"A": share, "B": 1 - share})
    assert (found.percent, found.grade) == (percent, grade)


@pytest.mark.parametrize("rule", ["fb1", "borda", "irv"])
@pytest.mark.parametrize(
    ("ahead", "behind", "narrow", "words"),
    [
        (1, 0, False, "Too few ballots to be sure"),
        (4, 2, False, "Too few ballots to be sure"),
        (3, 0, False, "A fairly clear result"),
        (26, 25, True, "It could easily have gone another way"),
        (52, 48, True, "A close result"),
        (5200, 4800, True, "A clear result"),
    ],
)
def test_a_small_race_is_not_called_close(rule, ahead, behind, narrow, words):
    found = sure(typed("AB", f"{ahead}: A", f"{behind}: B"), rule)
    assert (found.narrow, found.words) == (narrow, words)


@pytest.mark.parametrize(("last", "narrow"), [(195, True), (100, False)])
def test_a_transfer_count_is_narrow_by_its_last_seat(last, narrow):
    assert sure(typed("ABC", "600: A", "200: B", f"{last}: C"), "stv", seats=2).narrow == narrow


def test_the_plain_shares_of_earlier_releases_are_tempered():
    profile = typed("ABC", "30: A B C", "20: B A C")
    found = with_shares(profile, {"A": 0.9, "B": 0.1}, 500, tempered=False)
    wanted = 9**0.8 / (9**0.8 + 1)
    assert found.chances == pytest.approx({"A": wanted, "B": 1 - wanted, "C": 0}, abs=0.001)
    three = with_shares(typed("AB", "3: A"), {"A": 1.0}, 100, tempered=False)
    assert three.value == pytest.approx(beta_tail(3, 0), abs=0.005)
    cycle = with_shares(rotations(3), {"c0": 0.3, "c1": 0.2, "c2": 0.5}, 500, tempered=False)
    assert set(cycle.chances.values()) == {cycle.value}


def test_an_unsettled_count_has_none():
    outcome = rules.count(typed("AB", "3: A"), ["g"])
    found = stability(outcome, "g", Budget())
    unsettled = replace(outcome, results={"g": replace(outcome.results["g"], settled=False)})
    assert confidence_in(unsettled.report(), "g", found) is None


def test_hundreds_of_candidates_have_chances():
    found = sure(noisy_profile(0, 300, 7, 3), "borda", seats=5)
    assert sum(found.chances.values()) == pytest.approx(5)
    assert max(found.chances[name] for name in names(300)[30:]) < 0.05
