"""The methods for many candidates, against the subset recursion."""

import itertools
import math

import numpy as np
import pytest

import rules
from rules.budget import Budget
from rules.solvers.kemeny import best_orders, cuts, local_search, odd_cycles, ordering, prefixes
from rules.solvers.kemeny.ordering import Search
from rules.solvers.kemeny.relaxation import Relaxation
from rules.solvers.mallows import subsets
from rules.solvers.mallows.subsets import Subsets
from tests.rules.profiles import noisy_profile, random_margins, rotations


def margins_for(seed):
    """Light, heavy and ballot-like margins in turn."""
    if seed % 3 == 0:
        return rules.Tally.of(noisy_profile(seed, 16, 4, 6)).margins
    return random_margins(seed, 15, largest=[1, 3, 100_000][seed % 5 % 3])


def exact(margins):
    costs = Subsets(margins, Budget()).first_costs()
    return costs.min(), set(np.flatnonzero(costs == costs.min()).tolist())


@pytest.fixture
def no_subsets(monkeypatch):
    monkeypatch.setattr(best_orders, "_SUBSET_CANDIDATES", 0)
    monkeypatch.setattr(subsets, "MAX_CANDIDATES", 0)


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("starts", [0, 4000])
def test_the_search_finds_the_least_cost_and_every_winner(seed, starts, no_subsets, monkeypatch):
    monkeypatch.setattr(prefixes, "_MAX_STARTS", starts)
    margins = margins_for(seed)
    found = best_orders.best_orders(margins, Budget())
    cost = local_search.cost_of(margins, np.array(found.order))
    assert (cost, set(found.tops), found.gap, found.settled) == (*exact(margins), 0, True)


@pytest.mark.parametrize("seed", range(60))
def test_the_top_places_alone_never_rule_out_a_winner(seed):
    margins = margins_for(seed)[:11, :11].copy()
    firsts, _, sure = prefixes.possible_tops(margins, 1, Budget())
    assert firsts == exact(margins)[1] if sure else firsts >= exact(margins)[1]


@pytest.mark.parametrize("seed", range(15))
def test_every_bound_of_the_relaxation_is_a_true_one(seed):
    margins = margins_for(seed)
    relaxation, bounds = Relaxation(margins), []
    for done in range(60):
        relaxation.tighten(Budget(), thorough=done % 5 == 4)
        bounds.append(relaxation.least)
    assert 0.9 * exact(margins)[0] <= max(bounds) <= exact(margins)[0]


def test_any_run_of_triangles_gives_a_cut_that_every_order_obeys():
    random, m = np.random.default_rng(0), 6
    ends = random.integers(1, 8, 400).cumsum()
    triangles = np.array([random.permutation(m)[:3] for _ in range(ends[-1])])
    pairs = np.flatnonzero(np.triu(np.ones((m, m)), 1))
    shares = cuts.shares_of(pairs, random.random(len(pairs)), m)
    made = cuts.renewed(cuts.no_cuts(), triangles, ends, shares)
    places = np.array(list(itertools.permutations(range(m))))
    x = places[:, made.pairs // m] > places[:, made.pairs % m]
    highest = np.add.reduceat(x * made.weights, made.starts[:-1], axis=1).max(axis=0)
    assert (highest <= made.limits).all()
    assert (highest == made.limits)[np.diff(made.starts) > 3].any()


def paley(q):
    """A tournament on which triangle cuts leave a gap."""
    squares = {x * x % q for x in range(1, q)}
    beats = np.array([[(b - a) % q in squares for b in range(q)] for a in range(q)], np.int64)
    return beats - beats.T


@pytest.mark.parametrize(("thorough", "least"), [(False, 150), (True, 200)])
def test_odd_cycles_close_the_gap_that_triangles_leave_on_a_fence(thorough, least):
    pales = 200 * np.eye(3, dtype=np.int64) - 100
    margins = np.block([[0 * pales, pales], [-pales, 0 * pales]])
    relaxation = Relaxation(margins)
    for _ in range(50):
        relaxation.tighten(Budget(), thorough)
    assert (relaxation.least, exact(margins)[0]) == (least, 200)


@pytest.mark.parametrize("kept", [0, 10**6])
@pytest.mark.parametrize("seed", range(1, 8))
def test_branching_alone_finds_and_proves_the_least_cost(seed, kept, monkeypatch):
    monkeypatch.setattr(ordering, "_MAX_KEPT_TERMS", kept)
    monkeypatch.setattr(local_search, "improved", lambda margins, order, *_: order)
    monkeypatch.setattr(odd_cycles, "_EFFORT", -1)
    signs = paley(11)
    margins = signs * 10**seed + signs * np.abs(random_margins(seed, 11, 10**seed // 4 + 1))
    search = Search(margins, Budget())
    search.relax()
    assert search.bound < exact(margins)[0]
    search.prove()
    assert search.bound == search.cost == exact(margins)[0]


def test_a_target_is_met_exactly_when_some_order_allows_it():
    search = Search(paley(11), Budget())
    search.prove()
    other = 3 * paley(11) + random_margins(2, 11, largest=1)
    least = int(exact(other)[0])
    for target in (least - 1, least):
        trial = search.asking(other, target)
        trial.prove()
        assert (trial.cost <= target, trial.bound > target) == (target == least, target < least)


@pytest.mark.parametrize("seed", range(4))
def test_margins_of_very_different_sizes_are_proven(seed):
    sizes = np.triu(10 ** np.random.default_rng(seed).integers(0, 9, (16, 16)))
    margins = random_margins(seed, 16, largest=1) * (sizes + sizes.T)
    search = Search(margins, Budget())
    search.prove()
    assert search.bound == search.cost == exact(margins)[0]


class Checks(Budget):
    """Runs out after a number of looks at the clock, so that a test can stop at every stage."""

    def __init__(self, looks):
        super().__init__()
        self.looks = looks

    @property
    def remaining(self):
        self.looks -= 1
        return math.inf if self.looks > 0 else 0.0


@pytest.mark.parametrize("seed", range(6))
def test_stopping_at_any_point_claims_nothing_false(seed, no_subsets):
    margins = margins_for(seed)
    least, winners = exact(margins)
    for looks in (0, 3, 10, 30, 100, 300, 1000):
        found = best_orders.best_orders(margins, Checks(looks))
        cost = local_search.cost_of(margins, np.array(found.order))
        assert cost - found.gap <= least <= cost
        assert set(found.tops) == winners if found.settled else set(found.tops) >= winners


def test_the_winner_is_settled_though_the_lower_places_are_not():
    margins = random_margins(1, 80)
    margins[:3], margins[:, :3] = 9, -9
    margins[:3, :3] = [[0, 3, -1], [-3, 0, 3], [1, -3, 0]]
    margins[79, 2], margins[2, 79] = 1, -1
    found = best_orders.best_orders(margins, Checks(100))
    assert (found.tops, found.settled, found.gap > 0) == ([0], True, True)


def test_two_hundred_candidates_are_proven_the_same_each_time():
    profile = noisy_profile(1, 200, 9, 12)
    first, second = (rules.count(profile, ["kemeny"], time_limit=600).results for _ in range(2))
    assert first == second
    assert first["kemeny"].final


def test_every_rotation_of_thirty_candidates_wins():
    result = rules.count(rotations(30), ["kemeny"], time_limit=600).results["kemeny"]
    assert (len(result.winners), result.final) == (30, True)
