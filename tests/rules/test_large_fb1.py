"""The pruned recursion and the sampler, against the exact recursion."""

import math

import numpy as np
import pytest

import rules
from rules.bayes.mallows import methods, sampled
from rules.bayes.mallows.concentrated import concentrated
from rules.bayes.mallows.exact import ExactMallows
from rules.bayes.mallows.likelihood import Mallows
from rules.budget import Budget
from rules.counts.report import Report
from rules.documents import parse
from rules.methods.fb1 import fb1
from rules.settings import Settings
from rules.solvers.kemeny import local_search
from rules.solvers.kemeny.ordering import good_order
from rules.solvers.mallows import chains, pruned, spread, symmetry
from rules.solvers.mallows.subsets import Subsets
from tests.rules.profiles import (
    names,
    noisy_profile,
    random_margins,
    rotations,
    with_edges,
    with_margins,
)


def posteriors(method, profile, phi, unranked="last", **options):
    """A method's posterior, its worst miss, and the exact posterior."""
    model = Mallows(rules.Tally.of(profile, unranked))
    found = method(model, good_order(model.margins, Budget()), phi, Budget(), **options)
    exact = ExactMallows(model, Budget()).posterior(phi)
    return found, np.abs(np.exp(found.log_probability) - np.exp(exact.log_probability)).max(), exact


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize("to_the_end", [False, True])
def test_the_pruned_bound_holds_however_much_is_dropped(seed, to_the_end):
    margins = rules.Tally.of(noisy_profile(seed, 14, 3 + seed, 1 + seed % 6)).margins
    order = good_order(margins, Budget()) if seed % 4 else local_search.by_score(margins)
    margins, theta = margins[np.ix_(order, order)], [0.2, 0.7, 2.0][seed % 3]
    logs = Subsets(margins, Budget()).log_weights(theta)
    total = np.logaddexp.reduce(logs)
    for threshold in (1e-2, 1e-5, 1e-12):
        found = pruned._Recursion(margins, theta, Budget()).run(threshold, threshold, to_the_end)
        assert np.abs(found.probability - np.exp(logs - total)).max() <= found.error + 1e-12
        if to_the_end:
            assert -1e-10 <= 1 - math.exp(found.log_total - total) <= found.error + 1e-10
    assert found.error < 1e-7


@pytest.mark.parametrize("phi", [None, 0.6])
@pytest.mark.parametrize("seed", range(6))
def test_the_pruned_posterior_matches_the_exact_one(seed, phi):
    found, miss, exact = posteriors(concentrated, noisy_profile(seed, 18, 15 + 40 * seed, 3), phi)
    assert miss <= found.error + 1e-9
    assert found.error < 1e-5
    assert found.phi == pytest.approx(exact.phi, abs=1e-5)
    assert np.isfinite(found.log_odds).all()


@pytest.mark.parametrize("phi", [None, 0.9])
@pytest.mark.parametrize(
    ("m", "ballots", "noise"), [(3, 5, 1), (12, 1, 0), (16, 5, 8), (18, 101, 100)]
)
def test_the_sampled_posterior_is_within_its_stated_error(m, ballots, noise, phi):
    profile = noisy_profile(m, m, ballots, noise)
    found, miss, exact = posteriors(sampled.sample, profile, phi, separate=False)
    assert miss <= found.error <= sampled.TARGET_ERROR
    assert found.phi == pytest.approx(exact.phi, abs=0.01)


def two_peaks():
    """Two best orders of unequal entropy that no single move or rotation joins."""
    margins = 40 * random_margins(17, 10, largest=3)
    costs = Subsets(margins, Budget()).first_costs()
    assert (costs == costs.min()).sum() > 1
    return with_margins(margins)


def test_chains_that_stick_on_different_peaks_are_tempered(monkeypatch):
    ladders, temper = [], sampled._Sampler.temper
    monkeypatch.setattr(sampled._Sampler, "temper", lambda s: ladders.append(s) or temper(s))
    found, miss, _ = posteriors(sampled.sample, two_peaks(), 0.5, "ignored", separate=False)
    assert ladders
    assert miss <= found.error <= sampled.TARGET_ERROR


def test_a_chain_keeps_true_account_of_its_costs():
    model = Mallows(rules.Tally.of(noisy_profile(0, 90, 5, 20)))
    orders = np.tile(np.arange(90, dtype=np.uint16), (3, 1))
    costs = np.array([local_search.cost_of(model.margins, orders[0])] * 3)
    likelihood = model.factors, model.powers, float(model.unavoidable)
    thetas = np.array([0.05, 0.04, 1e-4])
    record = np.zeros((20, 90), np.uint16), np.zeros(20)
    run = True, 20, 1, 1, (60, 12, 3), record
    chains.advance(model.margins, 90, orders, costs, thetas, likelihood, *run)
    assert costs.tolist() == [local_search.cost_of(model.margins, order) for order in orders]
    assert (np.sort([*orders, *record[0]]) == np.arange(90)).all()
    assert (record[0][-1].tolist(), record[1][-1]) == (orders[0].tolist(), thetas[0])


def test_the_error_covers_every_chain_when_they_disagree():
    noise = np.random.default_rng(0).normal(0, 0.001, (2, 32, 1))
    stuck = np.array([[0.9]] * 31 + [[0.1]])
    assert spread.sampling_error(*(0.5 + noise), 10_000) == (pytest.approx(0.0004, abs=1e-4), True)
    error, mixed = spread.sampling_error(*(stuck + noise), 10_000)
    assert (error > 0.77, mixed) == (True, False)


def test_students_tails_match_the_tables():
    assert spread._student_tails(np.array([2.0395, 2.744]), 31) == pytest.approx([0.05, 0.01], 1e-3)


@pytest.mark.parametrize(
    ("profile", "phi", "method"),
    [
        (noisy_profile(1, 24, 9, 5), 0.9, "exact"),
        (noisy_profile(1, 120, 300, 6), None, "pruned"),
        (noisy_profile(2, 70, 5, 20), None, "sampled"),
    ],
)
def test_the_best_method_is_chosen_and_gives_the_same_each_time(profile, phi, method):
    first, second = (rules.count(profile, ["fb1"], phi=phi, time_limit=600) for _ in range(2))
    result = first.results["fb1"]
    assert (result.method, result.settled) == (method, True)
    assert sum(result.probability.values()) == pytest.approx(1)
    assert second.results == first.results == parse(Report, first.document()).results


@pytest.mark.parametrize(("m", "ballots", "noise"), [(13, 9, 5), (30, 300, 6), (30, 5, 20)])
def test_a_rough_count_stops_sooner_with_the_same_winners(m, ballots, noise):
    tally = rules.Tally.of(noisy_profile(1, m, ballots, noise))
    fine, rough = (fb1(tally, Settings(seats=2), Budget(), rough) for rough in (False, True))
    assert (rough.settled, rough.winners) == (True, fine.winners)
    assert rough.error > fine.error
    assert rough.probability == pytest.approx(fine.probability, abs=rough.error + fine.error)


def close_race(lead):
    """A field in which 0 and 1 are unlike, and far closer than the sampler's error."""
    margins = random_margins(4, 14, largest=3)
    margins[:2, 2:] = 3
    margins[0, 1], margins[0, 2:4], margins[1, 2:4] = 0, (5, 1), (1, 5)
    margins[2:4], margins[0, 13] = 0, 3 + lead
    return Mallows(rules.Tally.of(with_margins(np.triu(margins) - np.triu(margins).T), "ignored"))


@pytest.mark.parametrize("lead", [-1, 1])
def test_leaders_are_separated_by_their_difference_and_not_by_the_error_of_each(lead):
    model = close_race(lead)
    found = sampled.sample(model, np.arange(14), 0.997, Budget())
    exact = ExactMallows(model, Budget()).posterior(0.997)
    first, second = np.exp(exact.log_probability[:2])
    assert found.shortlist == exact.shortlist
    assert abs(first - second) < found.error


def test_no_lead_is_found_between_equals_or_by_chains_that_disagree():
    rng = np.random.default_rng(0)
    for _ in range(200):
        early, late = rng.normal(0.1, 0.01, (2, 32, 3))
        assert not spread.sure_leads(early, late, 10**9, 1, 1.0).any()
    halves = rng.normal(0.3, 0.1, (2, 32, 1)) + rng.normal([0.001, 0], 1e-4, (2, 32, 2))
    assert spread.sure_leads(*halves, 10_000, 1, 1.0).all()
    assert not spread.sure_leads(*halves, 100, 1, 1.0).any()
    halves[:, 0, 1] += 0.002
    assert not spread.sure_leads(*halves, 10_000, 1, 1.0).any()


@pytest.mark.parametrize(("patience", "method"), [(math.inf, "sampled"), (0, "pruned")])
def test_a_slow_recursion_gives_way_and_returns_if_sampling_is_slow(patience, method, monkeypatch):
    monkeypatch.setattr(methods, "_STEPS", 0)
    monkeypatch.setattr(sampled, "_STEPS_BEFORE_ASKING", patience)
    model = Mallows(rules.Tally.of(noisy_profile(5, 28, 6, 3)))
    found = methods.posterior(model, 0.5, 1, Budget())
    wanted = concentrated(model, good_order(model.margins, Budget()), 0.5, Budget())
    assert (found.method, found.shortlist) == (method, wanted.shortlist)
    assert np.exp(found.log_probability) == pytest.approx(
        np.exp(wanted.log_probability), abs=found.error + wanted.error
    )


def test_leaders_that_the_error_cannot_separate_are_unsettled_not_tied(monkeypatch):
    edges = {(a, b): 3 for a in range(12) for b in range(max(a + 1, 2), 12)}
    edges |= {(0, 10): 4, (1, 11): 4}
    profile, budget = with_edges(12, edges), Budget()
    monkeypatch.setattr(
        sampled, "_report", lambda _, found, __: found.error < 0.004 and budget.stop()
    )
    model = Mallows(rules.Tally.of(profile, "ignored"))
    assert sampled.sample(model, np.arange(12), 0.6, budget).shortlist.contenders == [0, 1]
    assert not budget.remaining


@pytest.mark.parametrize("profile", [rotations(40), rules.Profile(names(60), {})])
def test_a_symmetry_settles_a_tie_among_many(profile):
    result = rules.count(profile, ["fb1"], phi=0.99, time_limit=600).results["fb1"]
    assert (result.winners, result.settled) == (profile.candidates, True)


def test_a_near_symmetry_is_not_taken_for_one():
    margins = rules.Tally.of(rotations(9)).margins.copy()
    assert symmetry.are_symmetric(margins, [0, 4, 7], Budget())
    margins[2, 5], margins[5, 2] = margins[2, 5] + 1, margins[5, 2] - 1
    assert not any(symmetry.are_symmetric(margins, [0, c], Budget()) for c in range(1, 9))


def test_continuing_keeps_what_was_final_and_finishes_the_rest():
    profile = with_margins(random_margins(3, 20))
    options = {"phi": 0.9, "unranked": "ignored"}
    cut = rules.count(profile, **options, time_limit=1e-9).results
    continued = rules.count(profile, **options, earlier=cut).results
    assert continued == rules.count(profile, **options).results
    assert continued["fb2"] is cut["fb2"]


def test_a_good_order_that_is_a_false_peak_does_not_hold_every_chain():
    ballots = noisy_profile(16, 70, 101, 9999)
    counts = {ranking: 1000 + i for i, ranking in enumerate(ballots.counts)}
    model = Mallows(rules.Tally.of(rules.Profile(ballots.candidates, counts)))
    good = local_search.improved(
        model.margins, local_search.by_score(model.margins), 0, 0, Budget()
    )
    better = local_search.improved(model.margins, good, 20_000, 0, Budget())
    costs = [local_search.cost_of(model.margins, order) for order in (better, good)]
    assert (costs[0] < costs[1] - 1000, better[0] == good[0]) == (True, False)
    race = sampled.glances(model, good, Budget(), 1)(0.5).shortlist
    assert better[0] in race.safe + race.contenders


def test_a_first_candidate_who_cannot_win_sends_the_count_on_to_the_sampler():
    model = Mallows(rules.Tally.of(noisy_profile(0, 12, 9, 0)))
    with pytest.raises(pruned.TooDiffuse):
        concentrated(model, np.array([1, 0, *range(2, 12)]), 1e-300, Budget())


@pytest.mark.parametrize("times", [3_000, 20_000_000])
def test_the_pruned_error_holds_where_best_orders_differ_by_more_than_one_move(times):
    few = noisy_profile(32, 12, 5, 6)
    profile = rules.Profile(few.candidates, dict.fromkeys(few.counts, times))
    found, miss, _ = posteriors(concentrated, profile, None)
    assert miss <= found.error + 1e-7 < 1e-5
