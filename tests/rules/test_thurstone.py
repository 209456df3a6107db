import random

import numpy as np
import pytest

import rules
from rules import Profile
from rules.bayes.thurstone import evidence
from rules.bayes.thurstone.chances import chances
from rules.bayes.thurstone.fit import PANEL_WIDTH, fit
from tests.rules import thurstone_by_hand as by_hand

CASES = {
    "one pair": ("ignored", 1, ["A B"]),
    "pairs": ("ignored", 1, ["A B", "A B", "B C", "C A", "D B", "C D"]),
    "rankings": ("last", 2, ["A B C D", "B A D C", "A C B D"]),
    "partial, ignored": ("ignored", 1, ["A B C", "D A", "C D B"]),
    "partial, last": ("last", 1, ["A B", "D", "B C"]),
    "ties": ("ignored", 2, ["AB CD", "A BC D", "BC", "ABD C"]),
    "a tie above the unranked": ("last", 3, ["AB", "C A"]),
}


def profile_of(lines, names="ABCD"):
    return Profile.from_rankings(names, [list(map(list, line.split())) for line in lines])


def spelt_out(lines, unranked):
    ballots = [[["ABCD".index(c) for c in place] for place in line.split()] for line in lines]
    rest = [[c for c in range(4) if c not in sum(ballot, [])] for ballot in ballots]  # noqa: RUF017
    return [b + [r] * bool(r and unranked == "last") for b, r in zip(ballots, rest, strict=True)]


def counted(profile, **settings):
    return rules.count(profile, ["thurstone"], **settings).results["thurstone"]


@pytest.mark.parametrize("noise", [0.6, 1.5])
@pytest.mark.parametrize("case", CASES)
def test_the_posterior_is_what_integration_gives(case, noise):
    (unranked, seats, lines), truths = CASES[case], by_hand.qualities(4)
    weight = by_hand.weights(truths, spelt_out(lines, unranked), noise)
    chance, mean, spread = by_hand.summary(truths, weight, seats)
    found = fit(profile_of(lines), unranked, noise=noise)
    assert chances(found, seats, "ABCD").chance == pytest.approx(chance, abs=0.02)
    assert found.mean == pytest.approx(mean, abs=0.04)
    assert found.spread == pytest.approx(spread, abs=0.03)


@pytest.mark.parametrize("lines", [["A B C D", "B A C D", "A B D C"], ["A B C", "C B A", "B D"]])
def test_the_learned_noise_is_the_likeliest_and_stands_in_for_all_others(lines):
    truths, logs = by_hand.qualities(4, 4000), np.linspace(-1.5, 2.1, 10)
    ballots = spelt_out(lines, "ignored")
    each = [by_hand.weights(truths, ballots, np.exp(log)) for log in logs]
    each = np.array(each) * np.exp(-((logs / PANEL_WIDTH) ** 2) / 2)[:, None]
    result = counted(profile_of(lines), unranked="ignored")
    assert np.log(result.noise) == pytest.approx(logs[each.sum(axis=1).argmax()], abs=0.3)
    chance = by_hand.summary(truths, each.sum(axis=0), 1)[0]
    assert [result.probability[c] for c in "ABCD"] == pytest.approx(chance, abs=0.04)


@pytest.mark.parametrize("sizes", [[1] * 40, [8, 8], [1, 1, 30], [5, 10, 5, 1, 9]])
def test_a_long_ballot_is_read_as_sorting_made_up_impressions_would_have_it(sizes):
    """Numbering the candidates by one judge's impressions gives draws from the exact posterior."""
    rng, m = np.random.default_rng(0), sum(sizes)
    truths = rng.standard_normal((4000, m))
    truths = np.take_along_axis(truths, (-truths - rng.standard_normal(truths.shape)).argsort(), 1)
    places = [each.tolist() for each in np.split(np.arange(m), np.cumsum(sizes)[:-1])]
    found = fit(Profile.from_rankings(m, [places]), noise=1)
    truths -= truths.mean(axis=1, keepdims=True)
    for place in places:
        assert found.mean[place] == pytest.approx(truths[:, place].mean(), abs=0.07)
        assert found.spread[place] == pytest.approx(truths[:, place].std(), abs=0.06)


def random_profile(rng):
    m, raters = rng.randint(2, 12), []
    for _ in range(rng.randint(1, 6)):
        ballots = []
        for _ in range(rng.choice([1, 1, 8])):
            ranked, places = rng.sample(range(m), rng.choice([2, rng.randint(1, m)])), []
            while ranked:
                size = rng.choice([1, 1, 1, 2, 5])
                places, ranked = [*places, ranked[:size]], ranked[size:]
            ballots.append(places)
        times = [rng.choice([1, 1, 1, 3, 1000]) for _ in ballots]
        raters.append(Profile.from_rankings(m, ballots, times).counts)
    return Profile.of_raters(map(str, range(m)), raters)


@pytest.mark.parametrize("seed", range(25))
def test_the_order_of_candidates_and_ballots_changes_nothing_that_verify_would_see(seed):
    """Shuffling changes every rounding, as another machine would."""
    rng = random.Random(seed)
    profile = random_profile(rng)
    names, unranked = profile.candidates, rng.choice(["last", "ignored"])
    moved = rules.ballots.edits.renamed(
        profile, {n: n for n in names}, rng.sample(names, len(names))
    )
    moved = Profile.of_raters(moved.candidates, moved.raters[::-1])
    seats = rng.randint(1, len(names) - 1)
    one, other = (counted(each, unranked=unranked, seats=seats) for each in (profile, moved))
    assert (set(one.winners), set(one.tied)) == (set(other.winners), set(other.tied))
    assert one.probability == pytest.approx(other.probability, abs=1e-6)
    assert one.quality == pytest.approx(other.quality, abs=1e-6)
    assert sum(one.probability.values()) == pytest.approx(seats, abs=1e-6)
    in_order = [one.probability[name] for name in one.ranking]
    assert all(np.diff(in_order) <= 1e-12)


@pytest.mark.parametrize(
    ("lines", "seats", "tied"),
    [
        ([], 1, "ABCD"),
        (["A B C D", "B A C D"], 1, "AB"),
        (["A B C D", "B C A D", "C A B D"], 2, "ABC"),
        (["A BCD"], 2, "BCD"),
        (["A B", "B A"], 2, "ABCD"),
    ],
)
def test_equal_candidates_tie_with_the_same_figures(lines, seats, tied):
    result = counted(profile_of(lines), seats=seats, unranked="ignored")
    assert result.settled
    assert result.tied == tuple(tied)
    assert len({result.probability[name] for name in tied}) == 1


def test_two_judges_who_say_the_opposite_are_trusted_alike():
    raters = [{tuple((c,) for c in order): 1} for order in (range(30), range(29, -1, -1))]
    found = fit(Profile.of_raters(map(str, range(30)), raters))
    assert found.noises[0] == pytest.approx(found.noises[1])
    assert found.mean == pytest.approx(found.mean[::-1], abs=1e-9)


@pytest.mark.parametrize("votes", [1, 500, 49_999_999])
def test_one_more_vote_decides(votes):
    profile = Profile.from_rankings("AB", [["A", "B"], ["B", "A"]], [votes, votes + 1])
    assert counted(profile).winners == ("B",)


def test_it_decides_the_same_however_short_the_time_limit():
    profile = random_profile(random.Random(3))
    assert counted(profile, time_limit=1e-6) == counted(profile)


def test_being_shown_often_is_no_advantage():
    """B wins most often, by meeting the weakest again and again. A beats B."""
    answers = {"AB": 7, "BA": 3, "BC": 900, "CB": 100, "AC": 10}
    profile = Profile.from_rankings("ABC", map(list, answers), answers.values())
    assert counted(profile, unranked="ignored").winners == ("A",)


def test_the_noise_and_the_intervals_are_right_on_made_up_ballots():
    rng = np.random.default_rng(0)
    truth = rng.standard_normal(200)
    truth = (truth - truth.mean()) / truth.std()
    shown = np.array([rng.choice(200, 6, replace=False) for _ in range(600)])
    order = (-truth[shown] - 0.8 * rng.standard_normal(shown.shape)).argsort()
    found = fit(Profile.from_rankings(200, np.take_along_axis(shown, order, 1)), "ignored")
    low, high = found.interval
    assert found.noise == pytest.approx(0.8, rel=0.08)
    assert ((low < truth) & (truth < high)).mean() == pytest.approx(0.9, abs=0.05)


@pytest.mark.parametrize("keen", [1, 2])
def test_keen_voters_cannot_swamp_the_rest(keen):
    rng = random.Random(0)
    pairs = [[sorted(rng.sample(range(8), 2)) for _ in range(4)] for _ in range(25)]
    raters = [Profile.from_rankings(8, own).counts for own in pairs]
    raters += [{((7,), (c,)): 500 for c in range(7)}] * keen
    profile = Profile.of_raters(map(str, range(8)), raters)
    assert counted(profile, unranked="ignored").winners == ("0",)
    assert counted(Profile(profile.candidates, profile.counts), unranked="ignored").winners == (
        "7",
    )


def test_a_keen_voter_cannot_overturn_the_one_pair_that_the_rest_have_answered():
    backwards = {((b,), (a,)): 1 for a in range(40) for b in range(a + 1, 40)}
    profile = Profile.of_raters(map(str, range(40)), [backwards] + [{((0,), (39,)): 1}] * 20)
    quality = counted(profile, unranked="ignored").quality
    assert quality["0"] > quality["39"]


@pytest.mark.parametrize(("passers_by", "lost"), [(1, 0), (2, 0.05), (4, 0.2)])
def test_a_few_passers_by_do_not_wipe_out_one_voters_work(passers_by, lost):
    own = {((a,), (b,)): 1 for a in range(10) for b in range(a + 1, 10)}
    others = [{((c,), (c + 5,)): 1} for c in range(passers_by)]
    alone, joined = (
        counted(Profile.of_raters(map(str, range(10)), raters), unranked="ignored")
        for raters in ([own], [own, *others])
    )
    assert joined.ranking[:3] == ("0", "1", "2")
    assert joined.probability["0"] > alone.probability["0"] - lost - 0.01


def test_a_sole_rater_and_equal_raters_count_in_full():
    own = {((0,), (1,)): 60, ((1,), (0,)): 40}
    for raters in ([own], [own] * 3):
        profile = Profile.of_raters("AB", raters)
        nameless = fit(Profile(profile.candidates, profile.counts))
        assert fit(profile).mean == pytest.approx(nameless.mean, abs=0.01)


def test_ballots_that_belong_to_no_rater_count_too():
    theirs = {((0,), (1,)): 1}
    profile = Profile(("A", "B"), theirs | {((1,), (0,)): 5}, (theirs,))
    assert counted(profile).winners == ("B",)


def test_too_many_long_ballots_are_read_as_their_tally(monkeypatch):
    rng = np.random.default_rng(0)
    impressions = np.linspace(1, -1, 10) + rng.standard_normal((200, 10))
    profile = Profile.from_rankings(10, (-impressions).argsort())
    whole = counted(profile)
    monkeypatch.setattr(evidence, "MOST_WORK", 1000)
    tallied = counted(profile)
    assert (whole.method, tallied.method) == ("ballots", "tally")
    assert tallied.quality == pytest.approx(whole.quality, abs=0.1)
    assert tallied.probability == pytest.approx(whole.probability, abs=0.05)
