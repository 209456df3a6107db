"""Profiles for tests: typed by hand, built from margins, or drawn from a seed."""

import random
from collections import Counter
from itertools import combinations

import numpy as np

from rules import Profile


def typed(candidates, *lines):
    """typed("ABC", "3: A B=C", "1: C")"""
    counts, rankings = zip(*(line.split(":") for line in lines), strict=True)
    places = [[place.split("=") for place in ranking.split()] for ranking in rankings]
    return Profile.from_rankings(candidates, places, map(int, counts))


def names(m):
    return tuple(f"c{i}" for i in range(m))


def with_margins(margins):
    """Two-candidate ballots that give these margins when the unranked are ignored."""
    m = len(margins)
    pairs = [(a, b) for a in range(m) for b in range(m) if margins[a][b] > 0]
    return Profile(names(m), {((a,), (b,)): int(margins[a][b]) for a, b in pairs})


def with_edges(m, edges):
    """edges maps (a, b) to the margin of a over b."""
    margins = np.zeros((m, m), int)
    for (a, b), margin in edges.items():
        margins[a, b], margins[b, a] = margin, -margin
    return with_margins(margins)


def random_margins(seed, m, largest=5):
    rng = random.Random(seed)
    margins = np.zeros((m, m), np.int64)
    for a, b in combinations(range(m), 2):
        margins[a, b] = rng.randint(-largest, largest)
    return margins - margins.T


def random_ranking(rng, m):
    ranked = rng.sample(range(m), rng.choice([m, m, rng.randint(0, m)]))
    places = []
    for candidate in ranked:
        if places and rng.random() < 0.2:
            places[-1].append(candidate)
        else:
            places.append([candidate])
    return tuple(tuple(sorted(place)) for place in places)


def random_profile(seed, candidates=(2, 5), ballots=(1, 8)):
    """Few ballots, some partial and some with ties, so that tied winners are common."""
    rng = random.Random(seed)
    m = rng.randint(*candidates)
    return Profile(names(m), Counter(random_ranking(rng, m) for _ in range(rng.randint(*ballots))))


def noisy_profile(seed, m, ballots, noise):
    """Full rankings: the order c0, c1, ... with each position blurred by `noise` places."""
    rng = np.random.default_rng(seed)
    orders = np.argsort(np.arange(m) + noise * rng.standard_normal((ballots, m)))
    return Profile(names(m), Counter(tuple((c,) for c in order) for order in orders.tolist()))


def mallows_profile(seed, m, ballots, phi, kept):
    """The first `kept` places of orders drawn from Mallows' model around c0, c1, ..."""
    rng, counts = random.Random(seed), Counter()
    for _ in range(ballots):
        left = list(range(m))
        picks = (rng.choices(range(n), [phi**i for i in range(n)])[0] for n in range(m, 0, -1))
        counts[tuple((left.pop(pick),) for pick in picks)[:kept]] += 1
    return Profile(names(m), counts)


def rotations(m, times=1):
    """Every rotation of one order: a symmetry maps each candidate to every other."""
    return Profile(names(m), {tuple(((i + j) % m,) for j in range(m)): times for i in range(m)})
