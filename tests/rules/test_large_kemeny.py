"""The methods for many candidates, against the subset recursion."""

import itertools
import math

import numpy as np
import pytest

import rules
from rules.budget import Budget
from rules.solvers.kemeny import best_orders, integer, local_search, prefixes, triangles
from rules.solvers.kemeny.ordering import Search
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
    relaxation, bounds = triangles.Relaxation(margins), []
    for _ in range(60):
        relaxation.tighten()
        bounds.append(relaxation.bound)
    assert 0.9 * exact(margins)[0] <= max(bounds) <= exact(margins)[0] + 1e-6


def paley(q):
    """A tournament on which triangle cuts leave a gap."""
    squares = {x * x % q for x in range(1, q)}
    beats = np.array([[(b - a) % q in squares for b in range(q)] for a in range(q)], np.int64)
    return beats - beats.T


def test_highs_closes_the_gap_that_triangles_leave():
    search = Search(paley(11), Budget())
    search.relax()
    assert search.bound < search.cost
    search.prove()
    assert search.bound == search.cost == exact(paley(11))[0]


def test_highs_finds_an_order_exactly_when_the_target_allows_one():
    margins = random_margins(4, 9)
    least, relaxation = int(exact(margins)[0]), triangles.Relaxation(margins)
    triples = itertools.combinations(range(9), 3)
    cuts = np.array([(9 * i + j, 9 * j + k, 9 * i + k, 1) for i, j, k in triples])
    relaxation.tighten()
    *_, met = integer.within(least, relaxation, cuts, Budget())
    assert local_search.cost_of(margins, triangles.rounded(met.x, 9)) == least
    *_, missed = integer.within(least - 1, relaxation, cuts, Budget())
    assert (missed.bound, missed.x) == (least, None)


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
