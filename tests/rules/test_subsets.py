import math

import numpy as np
import pytest

import rules
from rules.bayes.mallows import exact
from rules.budget import Budget, OutOfTime
from rules.solvers.mallows import few, subsets
from rules.solvers.mallows.subsets import PRIMES, Subsets
from rules.solvers.mallows.top_sets import TopSets
from tests.rules.profiles import noisy_profile, random_margins, random_profile


def plain_polynomials(margins, phi):
    """The recursion as written, on Python integers."""
    against = np.maximum(margins, 0).tolist()
    m = len(against)
    z = [1]
    for s in range(1, 1 << m):
        members = [c for c in range(m) if s >> c & 1]
        terms = [phi ** sum(against[b][c] for b in members) * z[s ^ 1 << c] for c in members]
        z.append(sum(terms))
    return terms


@pytest.mark.parametrize("m", [1, 2, 5, 9, 10, 13])
@pytest.mark.parametrize("whole", [10, 22])
def test_every_arithmetic_matches_the_plain_recursion(m, whole, monkeypatch):
    monkeypatch.setattr(subsets, "_MAX_WHOLE", whole)
    monkeypatch.setattr(subsets, "_STEP_BITS", 10)
    margins = random_margins(m, m)
    solver = Subsets(margins, Budget())
    totals = plain_polynomials(margins, 3)
    logs = pytest.approx([math.log(value) for value in totals], abs=1e-10)
    assert solver.log_weights(-math.log(3), least=0) == logs
    assert solver.log_weights(-math.log(3), least=-math.inf) == logs
    assert solver.residues(3, PRIMES[0]) == [value % PRIMES[0] for value in totals]
    lowest_powers = [(v & -v).bit_length() // 40 for v in plain_polynomials(margins, 2**40)]
    assert solver.first_costs().tolist() == lowest_powers


@pytest.mark.parametrize("seats", [2, 6, 11])
def test_a_folded_table_gives_the_same_top_sets(seats, monkeypatch):
    def answers():
        solver = TopSets(random_margins(seats, 12), seats, Budget())
        return solver.log_weights(0.3), solver.first_costs().tolist(), solver.residues(3, PRIMES[0])

    logs, *whole = answers()
    monkeypatch.setattr(subsets, "_MAX_WHOLE", 10)
    assert answers() == (pytest.approx(logs), *whole)


@pytest.mark.parametrize(("m", "seats"), [(2, 1), (7, 1), (3, 2), (8, 3), (8, 7)])
def test_many_values_of_phi_at_once_match_one_at_a_time(m, seats):
    margins, thetas = random_margins(m, m), np.array([1e-9, 0.4, 300])
    solver = TopSets(margins, seats, Budget()) if seats > 1 else Subsets(margins, Budget())
    singly = np.array([solver.log_weights(theta) for theta in thetas])
    at_once = few.log_weights(margins, seats, thetas, Budget())
    assert at_once == pytest.approx(singly.T, abs=1e-9)


def test_heavy_cycles_do_not_underflow():
    solver = Subsets(1000 * random_margins(1, 12), Budget())
    costs = solver.first_costs()
    spread = solver.log_weights(1.0, costs.min()) + costs
    assert np.exp(spread) == pytest.approx(np.round(np.exp(spread)))  # Counts of best orders.
    assert spread.min() > -1e-9


def test_the_recursion_stops_when_told():
    with pytest.raises(OutOfTime):
        Subsets(random_margins(0, 20), Budget(0)).first_costs()


@pytest.mark.parametrize(
    "profile",
    [
        *(random_profile(seed, candidates=(11, 12), ballots=(1, 6)) for seed in range(6)),
        noisy_profile(0, 11, 1, 0),
        noisy_profile(0, 11, 40, 0),
        noisy_profile(1, 12, 9, 3),
        noisy_profile(2, 12, 3000, 200),
    ],
)
@pytest.mark.parametrize("unranked", ["last", "ignored"])
def test_interpolating_over_phi_matches_evaluating_every_node(profile, unranked, monkeypatch):
    fast = rules.count(profile, ["fb1"], unranked=unranked).results["fb1"]
    monkeypatch.setattr(exact, "_FEW", 99)
    slow = rules.count(profile, ["fb1"], unranked=unranked).results["fb1"]
    assert (fast.method, fast.winners) == ("exact", slow.winners)
    assert fast.probability == pytest.approx(slow.probability, abs=1e-8)
    assert fast.log_probability == pytest.approx(slow.log_probability, rel=1e-4, abs=1e-4)
    assert fast.phi == pytest.approx(slow.phi, abs=1e-8)
