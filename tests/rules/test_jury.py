import json
from itertools import combinations

import numpy as np
import pytest

import rules
from rules import InputError
from rules.documents import parse, plain
from rules.experiments import crowd_bt, judging
from rules.judging import Jury
from rules.judging.assessment import Assessment, assess
from rules.judging.guide import Guide

NAMES = [f"{number:02}" for number in range(20)]
"""The lower, the better."""


def judge_rounds(jury, rounds, rankings, noises=(3, 3, 3, 3), first=0):
    """Gives what was asked. A judge with a noise below 0 ranks backwards."""
    asked = []
    for turn in range(first, first + rounds * len(noises)):
        judge = turn % len(noises)
        errors = np.random.default_rng(judge).standard_normal(len(NAMES))
        sign = np.sign(noises[judge])
        if entry := jury.next_entry(judge):
            seen = rankings.setdefault(judge, [])
            seen.append(entry)
            seen.sort(key=lambda name: sign * int(name) + noises[judge] * errors[int(name)])
            jury.record(judge, seen)
        asked.append(entry)
    return asked


def answer(jury, voters):
    asked = []
    for voter in voters:
        pair, rng = jury.next_pair(voter), np.random.default_rng(voter)
        jury.compare(voter, *sorted(pair, key=lambda name: rng.normal(int(name), 2)))
        asked.append(pair)
    return asked


def test_every_entry_is_seen_once_and_then_the_looks_go_to_the_contenders():
    jury = Jury(NAMES, seats=2)
    asked = judge_rounds(jury, 8, {}, [2] * 8)
    assert sorted(asked[:20]) == NAMES
    looks = {each.name: each.looks for each in jury.standings()}
    assert sum(looks.values()) == 64
    assert sum(map(looks.get, NAMES[:5])) > 2 * sum(map(looks.get, NAMES[-5:]))
    assert sum(each.chance for each in jury.standings()) == pytest.approx(2)


def test_a_minimum_of_looks_comes_first():
    jury = Jury(NAMES, least_looks=2)
    judge_rounds(jury, 5, {}, [2] * 8)
    assert {each.looks for each in jury.standings()} == {2}


def test_judges_keep_an_entry_until_they_answer_and_do_not_share_one():
    jury = Jury("ABC")
    held = [jury.next_entry(judge) for judge in "xyz"]
    assert sorted(held) == ["A", "B", "C"]
    assert jury.next_entry("x") == held[0]
    jury.skip("x", held[0])
    jury.record("x", held[1:])
    assert jury.next_entry("x") is None


def test_saying_the_same_again_counts_once_and_a_new_answer_replaces_the_old():
    jury = Jury("ABC")
    for _ in range(3):
        jury.record("x", ["A", ["B", "C"]])
        jury.compare("y", "A", "B")
    jury.compare("y", "B", "A")
    assert jury.profile.counts == {((0,), (1, 2)): 1, ((1,), (0,)): 1}


def test_the_standings_are_the_rules():
    jury = Jury(NAMES, seats=3)
    judge_rounds(jury, 8, {})
    outcome = rules.count(jury.profile, ["thurstone"], seats=3, unranked="ignored")
    result = outcome.results["thurstone"]
    assert [each.name for each in jury.standings()] == list(result.ranking)
    assert {each.name: each.chance for each in jury.standings()} == pytest.approx(
        result.probability
    )


def test_a_careless_judge_and_a_backwards_one_are_found_out():
    jury = Jury(NAMES, seats=3)
    judge_rounds(jury, 20, {}, [1, 1, 1, 1, 30, -1])
    *sound, careless, backwards = jury.judges().values()
    assert min(each.agreement for each in sound) > 0.85 > careless.agreement > 0.2
    assert backwards.agreement < 0.15
    assert 3 * max(each.noise for each in sound) < careless.noise < backwards.noise
    assert {each.name for each in jury.standings()[:3]} < set(NAMES[:4])


def test_a_judge_is_not_flattered_by_entries_that_nobody_else_has_seen():
    jury = Jury(NAMES)
    jury.record("x", NAMES[:10])
    jury.record("y", NAMES[10:])
    assert [each.agreement for each in jury.judges().values()] == [None, None]


@pytest.mark.parametrize("pairing", ["posterior", "urn", "random"])
def test_a_resumed_poll_asks_what_an_unbroken_one_would(pairing):
    unbroken, jury = (Jury(NAMES, seed=4, pairing=pairing) for _ in range(2))
    asked = answer(jury, range(45))
    jury.standings()
    asked += answer(Jury.resume(jury.save()), range(45, 60))
    assert asked == answer(unbroken, range(60))
    assert asked != answer(Jury(NAMES, seed=5, pairing=pairing), range(60))


def test_a_resumed_jury_asks_what_an_unbroken_one_would():
    unbroken, jury, rankings = Jury(NAMES, 3), Jury(NAMES, 3), {}
    asked = judge_rounds(jury, 7, rankings)
    jury.next_entry(0)
    asked += judge_rounds(jury := Jury.resume(jury.save()), 3, rankings)
    assert asked == judge_rounds(unbroken, 10, {})
    assert jury.standings() == unbroken.standings()


def test_a_voter_is_asked_each_pair_once_on_either_side():
    jury, asked = Jury(NAMES[:6]), []
    while pair := jury.next_pair("x"):
        jury.compare("x", *sorted(pair))
        asked.append(pair)
    assert sorted(map(tuple, map(sorted, asked))) == list(combinations(NAMES[:6], 2))
    assert 2 < sum(a < b for a, b in asked) < 13


def test_the_goal_decides_where_the_answers_go():
    spent = {}
    for goal in ("best", "order"):
        jury = Jury(NAMES, goal=goal)
        answer(jury, range(150))
        spent[goal] = sum(each.looks for each in jury.standings() if each.name in NAMES[:4])
    assert spent["best"] > 150 > 90 > spent["order"]
    assert "in the right order" in jury.advice().details[0]
    assert 0.75 < jury.advice().expected < jury.advice().expected_after < 1


def test_the_advice_goes_from_too_early_to_enough():
    jury, rankings, verdicts = Jury(NAMES, seats=2), {}, []
    for rounds in (1, 3, 8):
        judge_rounds(jury, rounds, rankings, [1.5] * 12)
        verdicts.append(jury.advice().verdict)
    assert verdicts == ["starting", "continue", "enough"]


def test_judges_who_have_seen_everything_are_not_asked_for_more():
    jury = Jury("ABC")
    jury.record("x", ["A", "B", "C"])
    jury.record("y", ["B", "A", "C"])
    advice = jury.advice()
    assert (advice.verdict, advice.more) == ("exhausted", 0)
    assert not any(each.needs_look for each in jury.standings())


def test_what_nobody_can_still_be_asked_is_not_waited_for():
    jury = Jury("ABC", least_looks=2)
    jury.record("x", ["A", "B", "C"])
    jury.record("y", ["A", "B"])
    assert jury.advice().verdict == "starting"
    jury.skip("y", "C")
    assert jury.advice().verdict == "exhausted"
    found, _ = assess("AB", [{((0,), (1,)): 1}], 1, pairs=True, room=[0, 0])
    assert found.advice.headline == "Every pair is answered"


def test_the_withdrawn_and_judges_set_aside_play_no_part():
    judges = [{((0,), (1,), (2,)): 1}, {((2,), (1,)): 1}, {}]
    found, guide = assess("ABC", judges, 1, withdrawn=["A"], aside=[1])
    assert [(each.name, each.looks) for each in found.standings] == [("B", 1), ("C", 1)]
    assert [each.noise is None for each in found.judges] == [False, True, True]
    assert parse(Assessment, plain(found)) == found
    assert Guide.from_bytes(guide.to_bytes()).looks.tolist() == [0, 1, 1]


@pytest.mark.filterwarnings("error")
def test_a_judge_with_several_ballots_takes_one_look_from_the_room_of_an_entry():
    judges = [{((0,), (1,)): 2, ((1,), (0,), (2,)): 1}, {((2,), (0,)): 1}]
    assert assess("ABC", judges, 1)[0] == assess("ABC", judges, 1, room=[0, 1, 0])[0]


def test_a_stale_guide_shares_the_looks_among_the_contenders_and_takes_in_new_entries():
    guide = Guide(np.array([1.0, 1.1, -3.0]), np.full(3, 0.5), np.full(3, 3.0), 1.0)
    looks, everyone, rng = np.array([3, 3, 3, 0]), np.ones(4, bool), np.random.default_rng(0)
    for _ in range(30):
        looks[guide.next_entry(1, looks, everyone, everyone, 0 * looks, rng)] += 1
    assert looks[2] == 3
    assert looks[3] > 0
    assert abs(looks[0] - looks[1]) <= 1


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda: Jury("AAB"), "more than once"),
        (lambda: Jury("AB", seats=2), "more entries than seats"),
        (lambda: Jury("AB", seed=-1), "seed"),
        (lambda: Jury("AB", goal="all"), "best, order"),
        (lambda: Jury(range(1001)), "limit"),
        (lambda: Jury("AB").record("x", ["A", "Z"]), "“Z”"),
        (lambda: Jury("AB").record("x", "AB"), "list"),
        (lambda: Jury("AB").record("x", {"A", "B"}), "set"),
        (lambda: Jury("AB").compare("x", "A", "A"), "more than once"),
        (lambda: Jury("AB").next_entry(None), "name or a whole number"),
        (lambda: Jury.resume("{}"), "not a saved jury"),
        (
            lambda: Jury.resume(json.dumps(json.loads(Jury("AB").save()) | {"guide": "AA=="})),
            "saved",
        ),
    ],
)
def test_bad_input_is_refused_with_its_cause(act, cause):
    with pytest.raises(InputError, match=cause):
        act()


def test_crowd_bt_moves_as_its_paper_says():
    """From equal scores, the winner gains α/(α + β) − ½, and nothing is learned of the judge."""
    model = crowd_bt.CrowdBT(2, 1, np.random.default_rng(0))
    model.compare(0, 0, 1)
    assert model.scores[:, 0] == pytest.approx([10 / 11 - 0.5, 0.5 - 10 / 11])
    assert model.scores[:, 1] == pytest.approx([1 + 10 / 121 - 0.25] * 2)
    assert model.trust[0] == pytest.approx([10, 1])


def test_a_jury_finds_more_of_the_best_than_crowd_bt():
    ours, theirs = (
        sum(
            judging.jury_run(method, "one backwards", [300], seed).scores[0].found
            for seed in (0, 1)
        )
        for method in ("Credence", "Crowd-BT")
    )
    assert ours > theirs + 0.3
