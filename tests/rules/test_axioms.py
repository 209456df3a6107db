import random
from collections import Counter

import pytest

import rules
from rules import Profile
from rules.ballots import majority
from tests.rules.profiles import random_profile

pytestmark = pytest.mark.parametrize("seed", range(30))


def settings(seed):
    return {"phi": [None, 0.4, 0.9][seed % 3], "unranked": ["last", "ignored"][seed % 2]}


def named(profile):
    ballots = Counter(profile.counts).elements()
    return [[[profile.candidates[c] for c in place] for place in ballot] for ballot in ballots]


def test_the_order_of_the_ballots_changes_nothing(seed):
    profile = random_profile(seed, ballots=(5, 20))
    ballots = named(profile)
    random.Random(seed).shuffle(ballots)
    shuffled = Profile.from_rankings(profile.candidates, ballots)
    assert (
        rules.count(shuffled, **settings(seed)).document()
        == rules.count(profile, **settings(seed)).document()
    )


def test_the_order_of_the_candidates_favours_nobody(seed):
    profile = random_profile(seed, candidates=(3, 13))
    listed = random.Random(seed).sample(profile.candidates, len(profile.candidates))
    before = rules.count(profile, **settings(seed)).results
    after = rules.count(Profile.from_rankings(listed, named(profile)), **settings(seed)).results
    for rule in before:
        assert set(after[rule].winners) == set(before[rule].winners)
    for rule in ("fb1", "fb2"):
        assert after[rule].probability == pytest.approx(before[rule].probability, abs=1e-8)


def raised(ballot, name):
    """The ballot with a candidate half a step higher: out of a tie, or into the one above."""
    at = next(i for i, place in enumerate(ballot) if name in place)
    others = [other for other in ballot[at] if other != name]
    if others or at == 0:
        return [*ballot[:at], [name], others, *ballot[at + 1 :]]
    return [*ballot[: at - 1], [*ballot[at - 1], name], *ballot[at + 1 :]]


@pytest.mark.parametrize("rule", ["kemeny", "fb1", "fb2", "g"])
def test_raising_a_winner_keeps_them_winning(seed, rule):
    options = {**settings(seed), "phi": [0.2, 0.6, 0.95][seed % 3]}
    profile = random_profile(seed, candidates=(3, 6), ballots=(4, 8))
    ballots = [*named(profile), [[name] for name in profile.candidates]]

    def winners(ballots):
        profile_now = Profile.from_rankings(profile.candidates, ballots)
        return rules.count(profile_now, [rule], **options).results[rule].winners

    winner = winners(ballots)[-1]
    for i, ballot in enumerate(ballots):
        if any(winner in place for place in ballot):
            assert winner in winners([*ballots[:i], raised(ballot, winner), *ballots[i + 1 :]])


def test_kemeny_and_fb1_up_to_one_half_elect_a_condorcet_winner(seed):
    outcomes = (
        rules.count(random_profile(100 * seed + i, candidates=(3, 7)), phi=0.5) for i in range(100)
    )
    outcome = next(o for o in outcomes if majority.condorcet_winner(o.tally.margins) is not None)
    champion = outcome.tally.candidates[majority.condorcet_winner(outcome.tally.margins)]
    assert outcome.results["kemeny"].winners == outcome.results["fb1"].winners == (champion,)
