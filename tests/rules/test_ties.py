import math
from fractions import Fraction

import numpy as np
import pytest

import rules
from rules.bayes import ties
from rules.bayes.condorcet import Condorcet
from rules.bayes.mallows.exact import ExactMallows
from rules.bayes.mallows.likelihood import Mallows
from rules.budget import Budget
from tests.rules import brute_force
from tests.rules.profiles import random_margins, rotations, with_edges, with_margins


def counted(profile, rule, phi):
    return rules.count(profile, [rule], phi=phi, unranked="ignored").results[rule]


@pytest.mark.parametrize("phi", [None, 0.5, 0.97])
@pytest.mark.parametrize(("m", "times"), [(3, 10_000), (7, 1), (16, 3)])
def test_a_symmetry_ties_everyone(m, times, phi):
    profile = rotations(m, times)
    for result in rules.count(profile, phi=phi).results.values():
        assert (result.winners, result.settled) == (profile.candidates, True)


@pytest.mark.parametrize("phi", [None, 0.5])
@pytest.mark.parametrize("rule", ["fb1", "fb2"])
@pytest.mark.parametrize("m", [4, 18])
def test_a_lead_below_the_precision_of_doubles_wins(m, rule, phi):
    # c0 and c1 are level, and neither has the better margin against everyone. c1's weakest
    # margin is the larger one.
    edges = {(a, b): 9000 + 100 * (b - a) for a in range(m) for b in range(max(a + 1, 2), m)}
    edges |= {(0, 2): 3000, (1, 2): 3020, (0, 3): 8000, (1, 3): 7000}
    result = counted(with_edges(m, edges), rule, phi)
    assert result.probability["c0"] == pytest.approx(result.probability["c1"], rel=1e-9)
    assert (result.winners, result.settled, result.ranking[0]) == (("c1",), True, "c1")


def test_fb2_ties_different_rows_that_give_one_product():
    # Both lose by 3 in all, over margins of sizes 0, 1, 2 and 3.
    edges = {(2, 0): 1, (3, 0): 2, (0, 4): 3, (1, 2): 1, (1, 3): 2, (4, 1): 3}
    edges |= {(2, 3): 9, (3, 4): 9, (4, 2): 9}
    assert counted(with_edges(5, edges), "fb2", None).winners == ("c0", "c1")


def test_a_tie_that_holds_at_one_phi_only():
    # (1 + φ)² = (1 + φ⁰)(1 + φ³) at φ = 1/2.
    profile = with_edges(4, {(0, 2): 1, (0, 3): 1, (1, 2): 3})
    winners = [counted(profile, "fb2", phi).winners for phi in (0.5 - 1e-15, 0.5, 0.5 + 1e-15)]
    assert winners == [("c0",), ("c0", "c1"), ("c1",)]


def test_a_tiny_risk_is_not_zero():
    result = counted(with_edges(2, {(0, 1): 5000}), "fb1", 0.5)
    assert result.log_risk["c0"] == pytest.approx(-5000 * math.log(2))
    assert counted(with_edges(2, {(0, 1): 5000}), "fb2", 0.5).log_risk == result.log_risk


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("phi", [0.3, 0.9, None])
@pytest.mark.parametrize("rule", ["fb1", "fb2"])
def test_the_exact_comparison_agrees_with_enumeration_for_any_pair(seed, phi, rule):
    profile = with_margins(random_margins(seed, 5 if rule == "fb1" else 4, largest=7))
    tally = rules.Tally.of(profile, "ignored")
    budget = Budget()
    algebra = ExactMallows(Mallows(tally), budget) if rule == "fb1" else Condorcet(tally, budget)
    if phi is None:
        exact, _ = getattr(brute_force, f"learned_{rule}")(profile, "ignored")
    else:
        exact = getattr(brute_force, rule)(profile, "ignored", Fraction(str(phi)))
    expected = int(np.sign(exact[0] - exact[1])) or None
    assert ties._sign(algebra.contrast(0, 1), phi, budget) == expected
