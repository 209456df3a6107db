import math

import numpy as np
import pytest

import rules
from tests.rules import brute_force
from tests.rules.profiles import random_profile

pytestmark = [
    pytest.mark.parametrize("seed", range(40)),
    pytest.mark.parametrize("unranked", ["last", "ignored"]),
]


def test_the_tally_counts_each_strict_preference(seed, unranked):
    profile = random_profile(seed, candidates=(1, 9), ballots=(0, 30))
    assert rules.Tally.of(profile, unranked).wins.tolist() == brute_force.wins(profile, unranked)


def test_kemeny_elects_the_top_of_every_closest_order(seed, unranked):
    profile = random_profile(seed, candidates=(2, 7))
    outcome = rules.count(profile, ["kemeny"], unranked=unranked)
    result = outcome.results["kemeny"]
    assert (result.winners, result.distance) == brute_force.kemeny(profile, unranked)
    order = [profile.candidates.index(name) for name in result.ranking]
    assert outcome.tally.distance(order) == result.distance == result.lower_bound
    assert result.proven
    assert result.settled


def test_g_elects_the_least_sum_of_defeats(seed, unranked):
    profile = random_profile(seed)
    result = rules.count(profile, ["g"], unranked=unranked).results["g"]
    defeats = brute_force.g(profile, unranked)
    assert list(result.score.values()) == defeats
    assert result.winners == brute_force.best(profile, [-d for d in defeats])


@pytest.mark.parametrize("rule", ["fb1", "fb2"])
def test_a_fixed_phi_gives_the_enumerated_posterior(seed, unranked, rule):
    profile = random_profile(seed, candidates=(2, 6 if rule == "fb1" else 4))
    phi = [0.5, 0.9, 0.1, 1e-30, 0.999999999999][seed % 5]
    result = rules.count(profile, [rule], phi=phi, unranked=unranked).results[rule]
    exact = getattr(brute_force, rule)(profile, unranked, phi)

    def logs(values):
        return pytest.approx(
            [math.log(v.numerator) - math.log(v.denominator) for v in values], abs=1e-9
        )

    assert (result.winners, result.settled) == (brute_force.best(profile, exact), True)
    assert list(result.log_probability.values()) == logs(exact)
    assert list(result.log_risk.values()) == logs([1 - p for p in exact])


@pytest.mark.parametrize("rule", ["fb1", "fb2"])
def test_a_learned_phi_gives_the_enumerated_posterior(seed, unranked, rule):
    profile = random_profile(seed, candidates=(2, 6 if rule == "fb1" else 4))
    result = rules.count(profile, [rule], unranked=unranked).results[rule]
    exact, phi = getattr(brute_force, f"learned_{rule}")(profile, unranked)
    assert list(result.probability.values()) == pytest.approx(exact, rel=1e-9)
    assert result.phi == pytest.approx(phi, rel=1e-9)
    leaders = np.isclose(exact, exact.max(), rtol=1e-12).tolist()
    assert (result.winners, result.settled) == (brute_force.best(profile, leaders), True)
