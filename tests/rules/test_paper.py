"""Closed forms from Azari Soufiani, Parkes and Xia (2014)."""

import pytest

import rules
from tests.rules.profiles import names, typed, with_edges


def ratio(result, a, b):
    return result.probability[a] / result.probability[b]


@pytest.mark.parametrize("phi", [0.3, 0.75, 0.9])
@pytest.mark.parametrize(("m", "k"), [(3, 1), (6, 5), (12, 3), (22, 2)])
def test_a_majority_winner_against_a_compromise(m, k, phi):
    c, b, *rest = names(m)
    profile = rules.Profile.from_rankings(names(m), [[c, b, *rest], [b, *rest, c]], [k + 1, k - 1])
    results = rules.count(profile, ["fb1", "fb2"], phi=phi).results
    assert ratio(results["fb1"], c, b) == pytest.approx(
        sum(phi ** (2 * k * i) for i in range(m - 1))
        / (phi**2 * sum(phi ** (2 * i) for i in range(m - 1)))
    )
    assert ratio(results["fb2"], c, b) == pytest.approx(
        ((1 + phi ** (2 * k)) / (1 + phi**2)) ** (m - 2) * (1 + phi**-2) / (1 + phi**2)
    )


@pytest.mark.parametrize("phi", [0.2, 0.5, 0.9])
@pytest.mark.parametrize("k", [1, 4])
def test_two_districts_elect_c_and_together_tie_c_with_b(k, phi):
    c, b, c3, c4 = range(4)

    def counted(edges):
        profile = with_edges(4, edges)
        return rules.count(profile, ["fb1", "fb2"], phi=phi, unranked="ignored").results

    x = phi ** (2 * k)
    for beaten in (c3, c4):
        part = counted({(c, c3): 2 * k, (c, c4): 2 * k, (b, beaten): 4 * k})
        assert part["fb1"].winners == part["fb2"].winners == ("c0",)
        assert ratio(part["fb1"], "c0", "c1") == pytest.approx(
            3 * (1 + x**2) / (2 * (1 + x + x**2))
        )
        assert ratio(part["fb2"], "c0", "c1") == pytest.approx(2 * (1 + x**2) / (1 + x) ** 2)
    whole = counted({(a, z): 4 * k for a in (c, b) for z in (c3, c4)})
    assert whole["fb1"].winners == whole["fb2"].winners == ("c0", "c1")


def test_with_three_candidates_the_two_bayesian_rules_are_proportional():
    profile = typed("ABC", "4: A B C", "3: B C A", "2: C A B")
    results = rules.count(profile, phi=0.7).results
    for name in "BC":
        assert ratio(results["fb1"], "A", name) == pytest.approx(ratio(results["fb2"], "A", name))
    assert sum(results["fb2"].probability.values()) < 1


def test_the_likeliest_best_can_lie_outside_the_top_cycle():
    profile = with_edges(3, {(1, 0): 14, (2, 0): 2, (2, 1): 2})
    results = rules.count(profile, phi=0.9, unranked="ignored").results
    assert (results["kemeny"].winners, results["fb1"].winners) == (("c2",), ("c1",))
