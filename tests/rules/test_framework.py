"""Every model, prior and loss, against enumeration."""

import math
from itertools import combinations, permutations, product

import numpy as np
import pytest

import rules
from rules import framework
from rules.bayes.mallows.methods import Task
from rules.framework import BEST, KENDALL, RANK, OrderLoss, PlaceLoss, Prior, top
from tests.rules import brute_force
from tests.rules.profiles import noisy_profile, random_profile, typed

SEEDS = pytest.mark.parametrize("seed", range(12))


def case(seed, most=5):
    profile, unranked = random_profile(seed, candidates=(3, most)), ["last", "ignored"][seed % 2]
    return profile, unranked, [None, 0.4, 0.9][seed % 3], rules.Tally.of(profile, unranked)


def risks(truths, choices, cost):
    return {c: sum(p * cost(c, truth) for truth, p in truths.items()) for c in choices}


def least(risk):
    return {choice for choice, value in risk.items() if value < min(risk.values()) + 1e-10}


def kendall(ranking, truth):
    return sum(truth.index(a) > truth.index(b) for a, b in combinations(ranking, 2))


@pytest.fixture(params=["listed", "by subsets"])
def method(request, monkeypatch):
    exact = Task.ORDERS if request.param == "listed" else Task.PLACES
    monkeypatch.setattr(Task, "is_exact", lambda task, candidates: task is exact)


@SEEDS
@pytest.mark.parametrize(
    ("loss", "cost"),
    [
        (BEST, lambda c, truth: truth[0] != c),
        (RANK, lambda c, truth: truth.index(c) + 1),
        (PlaceLoss(math.sqrt), lambda c, truth: math.sqrt(truth.index(c) + 1)),
    ],
)
def test_a_loss_on_places_elects_the_least_risk(seed, loss, cost, method):
    profile, unranked, phi, tally = case(seed)
    wanted = risks(brute_force.order_posterior(profile, unranked, phi), profile.candidates, cost)
    decision = loss.decide(framework.mallows(tally, phi))
    assert decision.risk == pytest.approx(wanted, abs=1e-9)
    assert (set(decision.choices), decision.exact) == (least(wanted), True)


@SEEDS
def test_two_seats_go_to_the_pairs_with_fewest_undeserving_members(seed, method):
    profile, unranked, phi, tally = case(seed)
    truths, pairs = brute_force.order_posterior(profile, unranked, phi), profile.candidates
    wanted = risks(truths, combinations(pairs, 2), lambda pair, t: len(set(pair) - set(t[:2])))
    assert set(top(2).decide(framework.mallows(tally, phi)).choices) == set().union(*least(wanted))


@SEEDS
def test_the_kendall_ranking_is_closest_to_the_truth_on_average(seed, method):
    profile, unranked, phi, tally = case(seed)
    truths = brute_force.order_posterior(profile, unranked, phi)
    wanted = risks(truths, permutations(profile.candidates), kendall)
    decision = KENDALL.decide(framework.mallows(tally, phi))
    assert decision.risk == pytest.approx({decision.choices[0]: min(wanted.values())}, abs=1e-7)
    assert wanted[decision.choices[0]] == pytest.approx(min(wanted.values()), abs=1e-7)


@SEEDS
def test_a_loss_and_priors_of_ones_own_are_honoured(seed):
    profile, unranked, phi, tally = case(seed)
    priors = (lambda phi: phi**3 * (1 - phi)), (lambda order: order.index("c1") ** 2)
    truths = brute_force.order_posterior(profile, unranked, phi, *priors)
    loss = OrderLoss(range(4), lambda guess, truth: abs(guess - kendall(profile.candidates, truth)))
    decision = loss.decide(framework.mallows(tally, phi, Prior(*priors)))
    wanted = risks(truths, loss.choices, loss.cost)
    assert decision.risk == pytest.approx(wanted, abs=1e-9)
    assert set(decision.choices) == least(wanted)


@SEEDS
def test_minimax_regret_is_never_far_behind_the_best(seed):
    profile, unranked, _, tally = case(seed)
    phis = 0.1, 0.5, 0.8, 0.95
    rows = [brute_force.fb1(profile, unranked, phi) for phi in phis]
    wanted = {
        name: float(max(max(row) - row[c] for row in rows))
        for c, name in enumerate(profile.candidates)
    }
    decision = framework.minimax_regret([framework.mallows(tally, phi) for phi in phis], BEST)
    assert decision.risk == pytest.approx(wanted, abs=1e-9)
    assert set(decision.choices) == least(wanted)


@SEEDS
def test_condorcets_model_places_a_candidate_by_their_true_defeats(seed):
    profile, unranked, phi, tally = case(seed, most=4)
    m, n = len(profile.candidates), brute_force.wins(profile, unranked)
    at, width = (brute_force.PHI, brute_force.WIDTH) if phi is None else (np.array([phi]), 1)
    places, pairs = np.zeros((2, m, m))
    for edges in product(*[((a, b), (b, a)) for a, b in combinations(range(m), 2)]):
        weight = (width * at ** sum(n[b][a] for a, b in edges) / (1 + at) ** np.sum(n)).sum()
        places[range(m), np.bincount([b for _, b in edges], minlength=m)] += weight
        pairs[tuple(zip(*edges, strict=True))] += weight
    belief = framework.condorcet(tally, phi)
    assert belief.places == pytest.approx(places / places[0].sum(), abs=1e-9)
    assert belief.pairs == pytest.approx(pairs / places[0].sum(), abs=1e-9)


def test_the_supported_range_holds_95_percent_of_phi():
    profile = typed("ABC", "6: A B C", "3: B A C", "1: C B A")
    phis = np.linspace(0, 1, 20_001)[1:-1]
    density = sum(brute_force.mallows_weights(profile, "last", phis))
    below = np.cumsum(density * brute_force.mallows_likelihood(profile, "last", phis))
    wanted = np.interp([0.025, 0.975], below / below[-1], phis)
    found = framework.mallows(rules.Tally.of(profile)).noise.supported
    assert found == pytest.approx(wanted, abs=0.005)


@pytest.mark.parametrize(
    "prior",
    [Prior(), Prior(phi=lambda phi: phi**4, order=lambda order: 1 + 4 * (order[0] == "c2"))],
)
def test_a_sampled_belief_is_within_its_error(prior, monkeypatch):
    tally = rules.Tally.of(noisy_profile(0, 7, 3, 3))
    exact = framework.mallows(tally, prior=prior)
    monkeypatch.setattr(Task, "is_exact", lambda task, candidates: False)
    found = framework.mallows(tally, prior=prior)
    miss = max(np.abs(found.places - exact.places).max(), np.abs(found.pairs - exact.pairs).max())
    assert 0 < miss <= found.error < 0.05
    assert not RANK.decide(found).exact


def test_a_loss_on_whole_orders_is_sampled_where_they_are_too_many():
    belief = framework.mallows(rules.Tally.of(noisy_profile(0, 10, 3, 3)), 0.6)
    decision = OrderLoss(belief.candidates, lambda c, truth: truth[0] != c).decide(belief)
    assert decision.risk == pytest.approx(BEST.decide(belief).risk, abs=0.03)
    assert not decision.exact


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda t: framework.mallows(t, 1.5), "above 0 and below 1"),
        (lambda t: framework.mallows(t, prior=Prior(phi=lambda _: 0)), "no weight"),
        (lambda t: framework.mallows(t, prior=Prior(order=lambda _: 0)), "no weight"),
        (lambda t: framework.mallows(t, prior=Prior(phi=lambda _: -1)), "0 or more"),
        (lambda t: framework.condorcet(t, prior=Prior(order=len)), "no order"),
        (lambda t: OrderLoss("A", max).decide(framework.condorcet(t)), "truth is an order"),
        (lambda t: top(4).decide(framework.mallows(t)), "from 1 to 3"),
        (lambda t: framework.minimax_regret([], BEST), "some beliefs"),
    ],
)
def test_what_cannot_be_decided_is_refused(attempt, message):
    with pytest.raises(rules.InputError, match=message):
        attempt(rules.Tally.of(typed("ABC", "1: A B")))
