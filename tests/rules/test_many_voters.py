"""Each quick count of a batch of electorates is held to the rule's own count of each."""

from dataclasses import replace

import numpy as np
import pytest

import rules
from rules.analyses import stability
from rules.ballots import reweighting
from rules.ballots.no_opinion import among
from rules.budget import Budget
from rules.settings import Settings
from tests.rules import brute_force
from tests.rules.profiles import noisy_profile, random_profile, typed


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr(reweighting, "_AT_ONCE", 12)


def drawn(profile, unranked="last", seats=1, pairs_only=True):
    ballots = reweighting.Reweighting(profile, unranked, seats, pairs_only, Budget())
    return next(ballots.electorates(Budget()))


def both_ways(profile, rule, settings):
    """Each electorate's seats, by the quick count and by the rule."""
    row = rules.RULES[rule]
    electorates = drawn(profile, settings.unranked, settings.seats, row.reads_only_pairs)
    slow = replace(row, with_many_voters=None)
    counted = electorates.ballots.size
    ways = (stability._Counting(way, settings, counted, Budget()) for way in (row, slow))
    return [way.shares(electorates, None) for way in ways]


def with_abstentions(profile):
    """Every other ranking leaves one candidate unranked, and has no opinion on the rest."""
    m, counts = len(profile.candidates), {}
    for at, (ranking, count) in enumerate(profile.counts.items()):
        rest = sorted(set(range(m)).difference(*ranking))
        counts[among(ranking, rest[:1], m) if at % 2 else ranking] = count
    return replace(profile, counts=counts)


@pytest.mark.parametrize("unranked", ["last", "ignored"])
@pytest.mark.parametrize("seed", range(3))
def test_an_electorates_margins_are_those_of_its_own_ballots(seed, unranked, monkeypatch):
    monkeypatch.setattr("rules.ballots.tally._BATCH_CELLS", 20)
    profile = random_profile(seed, (5, 5), (30, 30))
    plain, abstaining = drawn(profile, unranked), drawn(with_abstentions(profile), unranked)
    for row in range(3):
        tally = plain.tally(row)
        assert tally.wins.tolist() == brute_force.wins(tally.profile, unranked)
        assert tally.ballots == tally.profile.ballots == 100_000_000
        assert plain.margins[row].tolist() == tally.margins.tolist()
        assert abstaining.pairs(row).wins.tolist() == abstaining.tally(row).wins.tolist()
        assert abstaining.margins[row].tolist() == abstaining.tally(row).margins.tolist()
    monkeypatch.setattr(reweighting, "_TABLE_CELLS", 0)
    assert drawn(profile, unranked).margins.tolist() == plain.margins.tolist()


@pytest.mark.parametrize("rule", rules.RULES)
@pytest.mark.parametrize("seed", range(8))
def test_it_elects_whom_the_rule_elects(rule, seed):
    profile, row = random_profile(seed, (4, 7), (2, 12)), rules.RULES[rule]
    unranked = "ignored" if seed % 2 and row.reads_only_pairs else "last"
    settings = Settings(0.5, unranked, seats=1 + seed % 3 * row.many_seats)
    quick, slow = both_ways(with_abstentions(profile) if seed > 5 else profile, rule, settings)
    assert quick == pytest.approx(slow)


@pytest.mark.parametrize("rule", ["kemeny", "fb1", "fb2", "g"])
@pytest.mark.parametrize(("candidates", "seats"), [("ABCX", 1), ("ABCXY", 2), ("ABCWXYZ", 2)])
def test_it_treats_those_whom_nobody_compares_as_the_rule_does(rule, candidates, seats):
    profile = typed(candidates, "2: A B C", "2: B C A", "1: C A B")
    quick, slow = both_ways(profile, rule, Settings(0.5, "ignored", seats=seats))
    assert quick == pytest.approx(slow)


@pytest.mark.parametrize("seed", range(6))
def test_transfers_keep_seats_for_the_seated(seed):
    profile = random_profile(seed, (6, 8), (20, 40))
    quick, slow = both_ways(profile, "stv", Settings(seats=3, seated=("c0",)))
    assert quick == pytest.approx(slow)
    assert quick[:, 0].all()


@pytest.mark.parametrize(("m", "seats"), [(12, 1), (16, 1), (16, 6), (28, 1)])
def test_the_search_nearly_always_finds_kemenys_winners(m, seats, monkeypatch):
    monkeypatch.setattr(reweighting, "_AT_ONCE", 40)
    quick, slow = both_ways(noisy_profile(2, m, 9, m), "kemeny", Settings(seats=seats))
    assert np.count_nonzero((quick != slow).any(axis=1)) <= 2
    assert slow.mean(axis=0).max(where=slow.mean(axis=0) < 1, initial=0) > 0
