"""Several seats, against enumeration and against the exact recursion."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import rules
from rules.bayes.mallows import exact, sampled
from rules.bayes.mallows.concentrated import concentrated
from rules.bayes.mallows.likelihood import Mallows
from rules.budget import Budget
from rules.solvers.kemeny import best_orders, prefixes
from rules.solvers.kemeny.ordering import good_order
from rules.solvers.mallows import subsets, top_sets
from tests.rules import brute_force
from tests.rules.profiles import (
    names,
    noisy_profile,
    random_margins,
    random_profile,
    rotations,
    typed,
    with_edges,
    with_margins,
)
from tests.rules.test_large_kemeny import Checks, margins_for


def case(seed, most=6):
    profile = random_profile(seed, candidates=(3, most))
    return profile, 2 + seed % (len(profile.candidates) - 2), ["last", "ignored"][seed % 2]


def seated(result):
    assert result.settled
    return set(result.winners), set(result.tied)


@pytest.mark.parametrize("seed", range(40))
def test_kemeny_seats_all_who_are_on_top_of_some_closest_order(seed):
    profile, seats, unranked = case(seed)
    orders = brute_force.orders(profile, unranked)
    tops = [set(order[:seats]) for order, k in orders.items() if k == min(orders.values())]
    result = rules.count(profile, ["kemeny"], seats=seats, unranked=unranked).results["kemeny"]
    assert seated(result) == (set.union(*tops), set.union(*tops) - set.intersection(*tops))
    assert set(result.ranking[:seats]) in tops


@pytest.mark.parametrize("seed", range(60))
def test_fb1_seats_the_likeliest_to_be_in_the_true_top(seed, monkeypatch):
    monkeypatch.setattr(top_sets, "_LOW_BITS", [10, 2][seed % 3 > 0])
    profile, seats, unranked = case(seed)
    phi = [0.5, 0.9, 0.1, 1e-30, 0.999999999999][seed % 5]
    result = rules.count(profile, ["fb1"], phi=phi, seats=seats, unranked=unranked).results["fb1"]
    chances = brute_force.top_chances(profile, unranked, Fraction(str(phi)), seats)
    assert seated(result) == brute_force.seated(profile, chances, seats)
    for logs, values in (result.log_probability, chances), (result.log_risk, 1 - np.array(chances)):
        wanted = [math.log(v.numerator) - math.log(v.denominator) for v in values]
        assert list(logs.values()) == pytest.approx(wanted, abs=1e-9)


@pytest.mark.parametrize("seed", range(20))
def test_fb1_fills_seats_with_a_learned_phi(seed):
    profile, seats, unranked = case(seed, most=5)
    result = rules.count(profile, ["fb1"], seats=seats, unranked=unranked).results["fb1"]
    truths = brute_force.order_posterior(profile, unranked)
    chances = [sum(p for o, p in truths.items() if c in o[:seats]) for c in profile.candidates]
    assert list(result.probability.values()) == pytest.approx(chances, rel=1e-9)
    assert seated(result) == brute_force.seated(profile, np.round(chances, 11).tolist(), seats)


@pytest.mark.parametrize("seed", range(20))
def test_fb2_seats_the_likeliest_to_beat_all(seed):
    profile, seats, unranked = case(seed, most=4)
    phi = [0.5, 1e-30][seed % 3 == 0]
    result = rules.count(profile, ["fb2"], phi=phi, seats=seats, unranked=unranked).results["fb2"]
    chances = brute_force.fb2(profile, unranked, phi)
    assert seated(result) == brute_force.seated(profile, chances, seats)


@pytest.mark.parametrize("phi", [None, 0.5])
def test_a_lead_too_small_for_doubles_takes_the_last_seat(phi):
    edges = {(0, c): 300 for c in range(1, 5)} | {(1, 3): 300, (1, 4): 200, (2, 3): 199}
    profile = with_edges(5, edges | {(2, 4): 400})
    result = rules.count(profile, ["fb1"], phi=phi, seats=2, unranked="ignored").results["fb1"]
    chances = brute_force.top_chances(profile, "ignored", Fraction(1, 2), 2)
    assert 0 < abs(chances[1] - chances[2]) < 1e-30
    assert seated(result) == ({"c0", "c1"}, set()) == brute_force.seated(profile, chances, 2)


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.parametrize("starts", [0, 4000])
def test_the_search_seats_whom_the_recursion_does(seed, starts, monkeypatch):
    margins, seats = margins_for(seed)[:13, :13].copy(), [2, 3, 6, 11][seed % 4]
    wanted = best_orders.best_orders(margins, Budget(), seats)
    monkeypatch.setattr(best_orders, "_SUBSET_CANDIDATES", 0)
    monkeypatch.setattr(subsets, "MAX_CANDIDATES", 0)
    monkeypatch.setattr(prefixes, "_MAX_STARTS", starts)
    for budget in Budget(), Checks(3), Checks(30), Checks(300):
        found = best_orders.best_orders(margins, budget, seats)
        assert found.settled or not budget.remaining
        assert set(found.tops) >= set(wanted.tops)
        if found.settled:
            assert (set(found.tops), found.tied) == (set(wanted.tops), wanted.tied)


@pytest.mark.parametrize("phi", [None, 0.7])
@pytest.mark.parametrize("seats", [2, 5, 14])
@pytest.mark.parametrize(
    ("method", "ballots", "options"), [(concentrated, 41, {}), (sampled.sample, 5, {"separate": 0})]
)
def test_the_methods_for_many_are_within_their_error(method, ballots, options, seats, phi):
    model = Mallows(rules.Tally.of(noisy_profile(seats, 16, ballots, 3)))
    found = method(
        model, good_order(model.margins, Budget()), phi, Budget(), seats=seats, **options
    )
    wanted = exact.ExactMallows(model, Budget(), seats).posterior(phi)
    miss = np.abs(np.exp(found.log_probability) - np.exp(wanted.log_probability)).max()
    assert miss - 1e-9 <= found.error <= sampled.TARGET_ERROR
    assert np.isfinite(found.log_odds).all()
    assert set(found.shortlist.safe) <= set(wanted.shortlist.safe)


@pytest.mark.parametrize("seed", range(3))
def test_interpolating_over_phi_matches_the_plain_integral(seed, monkeypatch):
    model = Mallows(rules.Tally.of(noisy_profile(seed, 11, 1 + 9 * seed, 4)))
    found = exact.ExactMallows(model, Budget(), 4).posterior(None)
    monkeypatch.setattr(exact, "_FEW", 11)
    wanted = exact.ExactMallows(model, Budget(), 4).posterior(None)
    assert np.exp(found.log_probability) == pytest.approx(np.exp(wanted.log_probability), abs=1e-8)


@pytest.mark.parametrize("profile", [rotations(30), rules.Profile(names(60), {})])
def test_a_symmetry_ties_many_for_the_seats(profile):
    for result in rules.count(profile, phi=0.99, seats=3, time_limit=600).results.values():
        assert seated(result) == (set(profile.candidates), set(profile.candidates))


def test_out_of_time_everyone_who_may_take_a_seat_is_named():
    profile = with_margins(random_margins(3, 20))
    options = {"phi": 0.9, "unranked": "ignored", "seats": 4}
    full, cut = (rules.count(profile, **options, time_limit=t).results for t in (600, 1e-9))
    for rule in ("kemeny", "fb1"):
        assert (cut[rule].settled, cut[rule].tied) == (False, ())
        assert set(full[rule].winners) < set(cut[rule].winners)


def test_several_winners_are_no_tie_and_no_disagreement():
    outcome = rules.count(typed("CBAD", "7: A B C D", "2: B A D C"), seats=2)
    assert outcome.warnings == ()
    assert {result.verdict for result in outcome.results.values()} == {"A and B"}


def test_a_tie_across_the_last_seat_names_only_those_in_it():
    outcome = rules.count(typed("ABCD", "2: A B C D", "2: A C B D"), ["fb1"], seats=2)
    assert outcome.results["fb1"].verdict == "A; then a tie: B and C"
    assert [warning.message for warning in outcome.warnings] == [
        "B and C tie exactly for 1 seat under Most likely best (f_B¹). B is level with C."
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seats": 0}, "whole number, 1 or more"),
        ({"seats": 3}, "more candidates than seats, and this is 3 candidates for 3 seats"),
        ({"seats": 2, "rules": ["single"]}, "fills one seat only"),
        ({"seats": 2, "seated": ["A"]}, "is not proportional"),
        ({"seats": 2, "seated": ["Z"], "rules": ["fair"]}, "“Z” is not a candidate"),
        ({"seats": 2, "seated": ["A", "A"], "rules": ["fair"]}, "more than once"),
        ({"seated": ["A", "B"], "rules": ["fair"]}, "than there are seats"),
    ],
)
def test_seats_that_cannot_be_filled_are_refused(options, message, monkeypatch):
    monkeypatch.setitem(rules.RULES, "single", replace(rules.RULES["g"], many_seats=False))
    monkeypatch.setitem(rules.RULES, "fair", replace(rules.RULES["g"], proportional=True))
    with pytest.raises(rules.InputError, match=message):
        rules.count(typed("ABC", "1: A"), **options)


def test_three_who_tie_on_a_hundred_million_ballots_share_two_seats_evenly():
    few = noisy_profile(2, 30, 5, 6)
    profile = replace(few, counts=dict.fromkeys(few.counts, 20_000_000))
    model = Mallows(rules.Tally.of(profile))
    found = concentrated(model, good_order(model.margins, Budget()), None, Budget(), 3)
    chances = np.sort(np.exp(found.log_probability))[-4:]
    assert chances == pytest.approx([2 / 3, 2 / 3, 2 / 3, 1], abs=1e-5)
