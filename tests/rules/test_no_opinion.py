"""Ballots with no opinion on some candidates, against each ballot counted on its own."""

import random
from collections import Counter
from itertools import permutations

import numpy as np
import pytest

import rules
from rules import Profile, Tally
from rules.ballots.edits import without
from rules.ballots.no_opinion import among, parts
from rules.formats import orders
from tests.rules.files import read
from tests.rules.profiles import names, random_ranking


def abstaining(seed, m=5):
    rng, counts = random.Random(seed), Counter()
    for _ in range(12):
        places = random_ranking(rng, m)[: rng.randint(1, m)]
        rest = sorted(set(range(m)).difference(*places))
        counts[among(places, rng.sample(rest, rng.randint(0, len(rest))), m)] += rng.randint(1, 3)
    return Profile(names(m), counts)


def compared(profile, unranked):
    """Each ballot's groups of tied candidates, best first."""
    for ranking, times in profile.counts.items():
        places, rest = parts(ranking)
        rest = set(range(len(profile.candidates))).difference(*places) if rest is None else rest
        yield [*places, *([rest] if unranked == "last" else [])], times


@pytest.mark.parametrize("unranked", ["last", "ignored"])
@pytest.mark.parametrize("seed", range(10))
def test_no_opinion_takes_part_in_no_comparison_and_in_no_likelihood(seed, unranked):
    profile = abstaining(seed)
    wins, sizes = np.zeros((5, 5), int), np.zeros(6, int)
    for groups, times in compared(profile, unranked):
        level = {c: n for n, group in enumerate(groups) for c in group}
        for a, b in permutations(level, 2):
            wins[a, b] += times * (level[a] < level[b])
        np.add.at(sizes, [len(group) for group in groups], times)
        sizes[len(level)] -= times
    tally = Tally.of(profile, unranked)
    assert tally.wins.tolist() == wins.tolist()
    assert (tally.groups - tally.compared)[2:].tolist() == sizes[2:].tolist()
    assert (tally.ballots, tally.blanks) == (profile.ballots, profile.counts.get((), 0))
    assert Tally.of(without(profile, ["c4"]), unranked).wins.tolist() == wins[:4, :4].tolist()
    assert orders.read_counts(orders.write_counts(profile.counts), 5) == profile.counts


def test_a_paper_never_passes_to_the_unranked():
    table = "Count,A,B,C,D\n5,1,,,\n4,,1,,\n2,No opinion,,1,No opinion\n"
    assert rules.count(read(table).profile, ["irv"]).results["irv"].winners == ("A",)


def test_a_pairwise_log_is_explained_as_pairs_are():
    log = read("winner,loser\n" + "A,B\nA,C\nB,C\nB,D\n" * 9 + "B,A\nD,C\nC,A\n").profile
    pairs = Profile(log.candidates, {parts(r)[0]: n for r, n in log.counts.items()})
    ours, theirs = (
        rules.explain(outcome, "fb1").added_to(outcome.document())
        for outcome in (rules.count(log), rules.count(pairs, unranked="ignored"))
    )
    assert ours["results"] == theirs["results"]
    assert ours["explanation"]["fit"] == theirs["explanation"]["fit"]
