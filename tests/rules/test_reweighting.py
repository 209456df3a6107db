"""The ballots as arrays, and the weights of very many rankings."""

from dataclasses import replace

import numpy as np
import pytest

import rules
from rules.analyses.stability import Stabilities, stability
from rules.ballots import pools, reweighting
from rules.ballots.edits import without
from rules.ballots.marks import struck
from rules.ballots.normal_form import batches_of, normal_form, rankings_in
from rules.ballots.profile import Profile
from rules.ballots.reweighting import BALLOT_WEIGHT, VOTERS, Reweighting
from rules.ballots.tally import Tally, flattened
from rules.bayes.mallows.likelihood import Mallows
from rules.budget import Budget
from tests.rules.profiles import noisy_profile, random_profile
from tests.rules.test_many_voters import with_abstentions

both_readings = pytest.mark.parametrize("unranked", ["last", "ignored"])


@both_readings
@pytest.mark.parametrize("seed", range(5))
def test_the_normal_form_is_sorted_and_keeps_every_preference(seed, unranked):
    profile = with_abstentions(random_profile(seed, (3, 7), (5, 40)))
    backwards = replace(profile, candidates=profile.candidates[::-1])
    counts = normal_form(backwards, unranked, True, Budget())
    [batch] = batches_of(list(counts), list(counts.values()), len(profile.candidates))
    rankings = rankings_in(batch)
    assert rankings == sorted({tuple(tuple(sorted(p)) for p in each) for each in rankings})
    normal = Profile(profile.candidates, dict(zip(rankings, counts.values(), strict=True)))
    assert (Tally.of(normal, unranked).wins == Tally.of(profile, unranked).wins[::-1, ::-1]).all()


@both_readings
@pytest.mark.parametrize("seed", range(5))
def test_striking_from_arrays_gives_the_tally_of_the_ballots_that_are_left(seed, unranked):
    profile, thetas = with_abstentions(random_profile(seed, (3, 7), (5, 40))), np.array([0.1, 2])
    for number, name in enumerate(profile.candidates):
        rest = without(profile, [name])
        quick = Tally.of(rest, unranked, [struck(batch, number) for batch in flattened(profile)])
        slow = Tally.of(rest, unranked)
        assert (quick.wins.tolist(), quick.ballots) == (slow.wins.tolist(), slow.ballots)
        assert Mallows(quick).log_likelihood(thetas) == pytest.approx(
            Mallows(slow).log_likelihood(thetas)
        )


@pytest.fixture(scope="module")
def camps():
    """Those who were cast once lean one way, and those who were cast twice the other."""
    random = np.random.default_rng(0)
    leans = np.repeat([1, -1], [4_000, 2_000])[:, None] * np.arange(12) / 6
    rankings = np.argsort(leans + random.standard_normal(leans.shape), axis=1)
    return Profile.from_rankings(12, rankings, [1] * 4_000 + [2] * 2_000)


def test_pooled_weights_vary_as_those_of_single_ballots_would(camps):
    ballots = Reweighting(camps, "last", 1, True, Budget())
    assert ballots.size.pools < pools.POOLS * 1.1 < ballots.size.rankings
    batches = ballots.electorates(Budget())
    leads = np.concatenate([next(batches).margins for _ in range(4)]) / VOTERS
    upper = np.triu_indices(12, 1)
    mean = ballots.tally.margins[upper] / camps.ballots
    deviation = np.sqrt((1 - mean**2) / (BALLOT_WEIGHT * camps.ballots))
    scores = (leads[:, *upper] - mean) / deviation
    assert scores.mean(axis=0) == pytest.approx(0, abs=0.1)
    assert scores.std(axis=0) == pytest.approx(1, abs=0.1)
    assert scores.std() == pytest.approx(1, abs=0.025)


def test_a_pooled_electorates_margins_are_those_of_its_own_ballots(camps, monkeypatch):
    monkeypatch.setattr("rules.ballots.normal_form._BATCH_CELLS", 17_000)
    monkeypatch.setattr(reweighting, "_AT_ONCE", 3)
    electorates = next(Reweighting(camps, "last", 1, True, Budget()).electorates(Budget()))
    for row, margins in enumerate(electorates.margins):
        tally = electorates.tally(row)
        assert margins.tolist() == tally.margins.tolist()
        assert 0.999 * VOTERS < tally.ballots <= VOTERS


def test_rules_that_share_electorates_get_what_each_would_alone(monkeypatch):
    monkeypatch.setattr("rules.analyses.stability.WORK", 10_000)
    named = ["kemeny", "irv", "fb1", "g"]
    outcome = rules.count(noisy_profile(1, 6, 15, 4), named, phi=0.5)
    together = dict(Stabilities(outcome).of(named, Budget()))
    assert together == {rule: stability(outcome, rule, Budget()) for rule in named}
