from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

import rules
from rules import Tally
from rules.budget import Budget
from rules.settings import Settings
from rules.solvers.numerics import rational
from rules.tournaments.strategy import optimal_strategy
from tests.rules.profiles import random_margins, rotations, typed, with_margins

TOURNAMENT_RULES = ["top-cycle", "bipartisan", "maximal-lottery", "markov"]


def skew(upper):
    margins = np.triu(np.array(upper, np.int64), 1)
    return margins - margins.T


def corners(payoffs):
    """The vertices of the optimal strategies, by trying every choice of tight constraints."""
    m = len(payoffs)
    rows = np.vstack([payoffs, -np.eye(m)])
    for tight in combinations(rows, m - 1):
        system = np.array([*tight, np.ones(m)])
        if abs(np.linalg.det(system)) > 0.5:
            p = np.linalg.solve(system, np.eye(m)[-1])
            if (rows @ p < 1e-9).all():
                yield p


def test_each_rule_reads_a_cycle_in_its_own_way():
    results = rules.count(
        typed("ABCD", "4: A B C", "3: B C A", "2: C A B"), TOURNAMENT_RULES
    ).results
    for result in results.values():
        assert set(result.winners) == set(result.tied) == {"A", "B", "C"}
    even = {"A": 1 / 3, "B": 1 / 3, "C": 1 / 3, "D": 0}
    assert results["bipartisan"].lottery == results["markov"].lottery == even
    assert results["maximal-lottery"].lottery == {"A": 5 / 9, "B": 1 / 9, "C": 3 / 9, "D": 0}


def test_whoever_beats_everyone_wins_alone():
    profile = typed("ABC", "2: A B C", "2: C B A", "1: B A C")
    for result in rules.count(profile, TOURNAMENT_RULES).results.values():
        assert (result.winners, result.tied, result.ranking) == (("B",), (), ("B", "A", "C"))


def test_the_strategy_has_the_largest_support_and_the_greatest_entropy():
    several = 0
    for seed in range(200):
        payoffs = random_margins(seed, 3 + seed % 4, largest=1 + seed % 3)
        found, vertices = optimal_strategy(payoffs), np.array(list(corners(payoffs)))
        assert found.support == np.flatnonzero(vertices.max(axis=0) > 1e-9).tolist()
        assert (payoffs @ found.weights).max() < 1e-14
        # Entropy is concave, so it is greatest where it rises towards no vertex.
        slopes = (vertices - found.weights)[:, found.support] @ -np.log(
            found.weights[found.support]
        )
        assert slopes.max() < 1e-12
        several += np.ptp(vertices, axis=0).max() > 1e-9
    assert several > 40


def test_a_weight_far_below_rounding_is_in_the_support():
    # Each level is a cycle that gives a hundred-millionth of its weight to the one inside it.
    payoffs, big = np.zeros((9, 9), np.int64), 10**8 - 2
    for level in range(0, 8, 2):
        payoffs[level, level + 1] = 1
        payoffs[level + 1, level + 2 :] = big // 2
        payoffs[level + 2 :, level] = big // 2
    found = optimal_strategy(payoffs - payoffs.T)
    assert found.support == list(range(9))
    assert found.weights[8] == pytest.approx(float(Fraction(1, big + 1) ** 4), rel=1e-12, abs=0)


def test_a_candidate_who_loses_by_a_hair_is_not_in_the_support():
    n = 10**7
    cycle = [[0, n, -n - 1, n], [0, 0, n - 1, 0], [0, 0, 0, 0], [0] * 4]
    for against, support in ((1 - n, [0, 1, 2, 3]), (2 - n, [0, 1, 2])):
        cycle[2][3] = against
        assert optimal_strategy(skew(cycle)).support == support


def test_a_large_tournament_has_an_odd_support_that_nobody_beats():
    payoffs = skew(np.random.default_rng(0).choice([-1, 1], (250, 250)))
    found = optimal_strategy(payoffs)
    gains = payoffs @ found.weights
    assert len(found.support) % 2 == 1
    assert np.abs(gains[found.support]).max() < 1e-14
    assert np.delete(gains, found.support).max() < -1e-9


def test_twins_share_a_weight_equally():
    payoffs = random_margins(3, 41, largest=1000)
    twinned = optimal_strategy(np.kron(payoffs, np.ones((2, 2), np.int64))).weights
    assert twinned == pytest.approx(np.repeat(optimal_strategy(payoffs).weights, 2) / 2, abs=1e-15)


def test_a_margin_that_the_first_prime_divides_is_solved_all_the_same():
    payoffs = rational.PRIMES[0] * skew([[0, 1, -2], [0, 0, 1], [0, 0, 0]])
    assert optimal_strategy(payoffs).weights.tolist() == [0.25, 0.5, 0.25]


def test_markov_ties_are_exact():
    assert len(rules.count(rotations(41), ["markov"]).results["markov"].tied) == 41


def test_markov_elects_the_likeliest_holder():
    for seed in range(60):
        margins = random_margins(seed, 6, largest=2)
        result = rules.count(with_margins(margins), ["markov"], unranked="ignored").results[
            "markov"
        ]
        moves = (1 - np.sign(margins)) / 12
        law = np.linalg.matrix_power(moves + np.diag(1 - moves.sum(axis=1)), 4096)[0]
        assert list(result.lottery.values()) == pytest.approx(law, abs=1e-10)
        assert set(result.winners) == {f"c{c}" for c in np.flatnonzero(law > law.max() - 1e-10)}


@pytest.mark.parametrize("rule", ["bipartisan", "maximal-lottery", "markov"])
def test_out_of_time_the_whole_cycle_may_still_win(rule):
    tally = Tally.of(typed("ABCD", "1: A B C", "1: B C A", "1: C A B"))
    result = rules.RULES[rule].decide(tally, Settings(), Budget(0))
    assert (result.settled, set(result.winners), result.tied) == (False, {"A", "B", "C"}, ())


def test_margins_of_every_size_give_the_same_weights_in_any_order():
    rng = np.random.default_rng(0)
    for _ in range(40):
        payoffs = skew(rng.choice([-1, 0, 0, 1], (10, 10)) * 10 ** rng.integers(0, 9, (10, 10)))
        order = rng.permutation(10)
        first, second = (
            optimal_strategy(p, Budget(20)) for p in (payoffs, payoffs[order][:, order])
        )
        assert sorted(order[second.support]) == first.support
        assert second.weights == pytest.approx(first.weights[order], abs=1e-14)
