import json
import random

import pytest

import rules
from rules import RULES, Profile
from rules.counts.report import Report
from rules.documents import parse
from tests.rules.profiles import random_profile, typed
from tests.rules.test_axioms import named

OTHERS = [rule for rule in RULES if rule not in rules.registry.DEFAULT_RULES]


@pytest.mark.parametrize("seed", range(40))
def test_neither_the_order_of_ballots_nor_of_candidates_favours_anybody(seed):
    profile, rng = random_profile(seed, candidates=(3, 8)), random.Random(seed)
    renamed = dict(zip(profile.candidates, rng.sample("ABCDEFGH", 8), strict=False))
    ballots = [[[renamed[c] for c in place] for place in ballot] for ballot in named(profile)]
    other = Profile.from_rankings(sorted(renamed.values()), rng.sample(ballots, len(ballots)))
    seats = 1 + seed % 2
    chosen = [rule for rule in OTHERS if seats == 1 or RULES[rule].many_seats]
    before, after = (rules.count(p, chosen, seats=seats).results for p in (profile, other))
    for rule in chosen:
        assert {renamed[c] for c in before[rule].winners} == set(after[rule].winners)
        assert {renamed[c] for c in before[rule].tied} == set(after[rule].tied)
        assert sorted(after[rule].ranking) == list(other.candidates)
        for name, weight in getattr(before[rule], "lottery", {}).items():
            assert after[rule].lottery[renamed[name]] == pytest.approx(weight, abs=1e-14)


@pytest.mark.parametrize("profile", [Profile(("A",), {}), typed("A", "2: A"), typed("ABC", "2:")])
def test_with_no_preferences_everyone_ties(profile):
    for result in rules.count(profile, OTHERS).results.values():
        assert (result.settled, sorted(result.winners)) == (True, list(profile.candidates))


def test_results_come_back_from_their_document():
    outcome = rules.count(typed("ABCD", "4: A B=C", "3: B C A", "2: C A B"), RULES, phi=0.5)
    assert (
        parse(Report, json.loads(json.dumps(outcome.document(), allow_nan=False)))
        == outcome.report()
    )
