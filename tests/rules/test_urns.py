import json
import random
from collections import Counter

import numpy as np
import pytest

from rules import InputError
from rules.solvers.games import draws
from rules.tournaments import chain
from rules.tournaments.games import CYCLES, Game
from rules.tournaments.learner import Urn
from rules.tournaments.urns import URNS, run


def median_distance(cycle, urn, steps):
    runs = [run(CYCLES[cycle].game, urn, steps, seed=seed, density=1) for seed in range(61)]
    return np.median([one.distance for one in runs], axis=0)


def test_three_draws_approach_the_optimum_on_a_cycle_and_two_do_not():
    two, three = (median_distance("three", urn, 10**6) for urn in URNS[:2])
    assert three[-1] < 0.08 < three[-3] < three[-5]
    assert two[-4:].min() > 0.2
    assert median_distance("three", "fast", 10**4)[-1] < 0.03


def test_on_margins_the_fast_urn_approaches_the_maximal_lottery():
    assert CYCLES["uneven"].game.optimal.tolist() == [7 / 15, 5 / 15, 3 / 15]
    assert (np.diff(median_distance("uneven", "fast", 10**5)[-4:]) < -0.01).all()


@pytest.mark.parametrize("urn", URNS)
def test_a_candidate_outside_the_bipartisan_set_dies_out(urn):
    game = CYCLES["four"].game
    (outsider,) = np.flatnonzero(game.optimal == 0)
    assert np.median([run(game, urn, 10**5, seed=s).shares[-1, outsider] for s in range(9)]) < 0.01


@pytest.mark.parametrize("urn", URNS)
def test_a_step_draws_from_the_chains_law(urn):
    chances, balls, rng = (
        CYCLES["uneven"].game.chances,
        np.array([5, 1, 2]),
        np.random.default_rng(0),
    )
    one = np.array([1])
    if urn == "fast":
        law = chain.stationary(chances - chances.T, balls)
        added = [draws.run_fast(chances, balls, one, rng)[0] - balls for _ in range(10_000)]
    else:
        size = 2 + URNS.index(urn)
        law = chain.after(chances - chances.T, balls, size)
        added = [
            draws.run_drawing(chances, balls, size, one, rng)[0] - balls for _ in range(10_000)
        ]
    assert np.mean(added, axis=0) == pytest.approx(law, abs=0.015)


def test_a_run_is_repeated_by_its_seed_and_thinned():
    game = Game.of_majorities(["A", "B", "C"], [[0, 5, 5], [-5, 0, 0], [-5, 0, 0]])
    first, again, other = (run(game, "two-draw", 54_321, seed=seed) for seed in (1, 1, 2))
    assert json.dumps(first.document()) == json.dumps(again.document())
    assert first.document()["shares"] != other.document()["shares"]
    assert (first.balls.sum(axis=1) == first.steps + 3).all()
    assert (first.steps[-1], len(first.steps) < 300) == (54_321, True)


@pytest.mark.parametrize(("urn", "steps"), [("slow", 10), ("fast", 0), ("two-draw", 10**9)])
def test_an_unknown_urn_or_an_endless_run_is_refused(urn, steps):
    with pytest.raises(InputError):
        run(CYCLES["three"].game, urn, steps)


@pytest.mark.parametrize("size", [2, 3])
def test_skipping_the_steps_that_ask_nothing_keeps_the_urns_law(size):
    def plainly(rng):
        balls = [6, 2, 1]
        while len(set(drawn := rng.choices(range(3), balls, k=size))) == 1:
            balls[drawn[0]] += 1
        return min(balls[0], 9), balls[1] > 2, *drawn

    def skipping(rng):
        balls, drawn = np.array([6, 2, 1]), np.zeros(size, np.int64)
        draws.draw_rivals(balls, drawn, rng)
        return min(balls[0], 9), balls[1] > 2, *drawn

    plain = Counter(map(plainly, [random.Random(0)] * 20_000))
    skipped = Counter(map(skipping, [np.random.default_rng(0)] * 20_000))
    assert all(
        abs(plain[k] - skipped[k]) < 4 * (plain[k] + skipped[k]) ** 0.5 for k in plain | skipped
    )


def test_a_driven_urn_goes_on_asking_long_after_one_option_has_won():
    urn = Urn.start("ABC", seed=3)
    for _ in range(3_000):
        assert urn.pair[0] != urn.pair[1]
        urn = urn.answer(min(urn.pair))
    assert (urn.comparisons, urn.shares["A"]) == (3_000, pytest.approx(1))
    assert Urn.resume(urn.save()) == urn


def test_a_driven_urn_learns_a_cycle_that_it_was_not_told():
    def shares(seed):
        urn = Urn.start("ABCD", seed=seed)
        for _ in range(500):
            a, b = sorted(urn.pair)
            urn = urn.answer(b if a + b == "AC" else a)
        return list(urn.shares.values())

    *cycle, loser = np.median(list(map(shares, range(31))), axis=0)
    assert loser < 0.01
    assert min(cycle) > 0.2


def test_the_winner_of_a_steps_first_comparison_meets_its_third_draw():
    urn = Urn(tuple("ABC"), 3, 0, 0, (10**6,) * 3, (0, 1, 2)).answer("B")
    assert (urn.pair, urn.balls) == (("B", "C"), (10**6,) * 3)
    assert urn.answer("C").balls == (10**6, 10**6, 10**6 + 1)


@pytest.mark.parametrize("size", [2, 3])
def test_an_urn_saved_at_every_step_asks_the_same_questions(size):
    kept = saved = Urn.start(["Ash", "Birch", "Cédar", "Elm"], draws=size, seed=7)
    for step in range(200):
        answer = [*kept.pair, None][step % 3]
        kept, saved = kept.answer(answer), Urn.resume(saved.save()).answer(answer)
    assert saved == kept
    assert sum(kept.balls) > 100


def test_an_answer_outside_the_pair_is_refused():
    with pytest.raises(InputError, match="not “C”"):
        Urn.start("AB").answer("C")


@pytest.mark.parametrize(
    "change", [{"balls": [1]}, {"balls": [0, 1]}, {"waiting": [0, 5]}, {"draws": 9}, {"more": 1}]
)
def test_a_damaged_urn_is_refused(change):
    saved = json.dumps(json.loads(Urn.start("AB").save()) | change)
    for text in (saved, saved[:-5], "[]"):
        with pytest.raises(InputError, match="not a saved urn"):
            Urn.resume(text)
