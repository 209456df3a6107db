"""The definitions, computed by enumeration. Shares no code with the package."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations, product

import numpy as np


def places_of(profile, unranked):
    """Each ranking with its count, the unranked made explicit where they tie for last."""
    for ranking, count in profile.counts.items():
        rest = set(range(len(profile.candidates))) - {c for place in ranking for c in place}
        yield [*ranking, *([rest] if rest and unranked == "last" else [])], count


def wins(profile, unranked):
    m = len(profile.candidates)
    table = [[0] * m for _ in range(m)]
    for places, count in places_of(profile, unranked):
        for upper, lower in combinations(places, 2):
            for a, b in product(upper, lower):
                table[a][b] += count
    return table


def distances(profile, unranked):
    """How many orders start with each candidate and have each distance."""
    n = wins(profile, unranked)
    return Counter(
        (order[0], sum(n[b][a] for a, b in combinations(order, 2)))
        for order in permutations(range(len(n)))
    )


def best(profile, values):
    return tuple(
        name for name, v in zip(profile.candidates, values, strict=True) if v == max(values)
    )


def kemeny(profile, unranked):
    found = distances(profile, unranked)
    least = min(k for _, k in found)
    return best(profile, [(c, least) in found for c in range(len(profile.candidates))]), least


def mallows_weights(profile, unranked, phi):
    weights = [0] * len(profile.candidates)
    for (c, k), orders in distances(profile, unranked).items():
        weights[c] += orders * phi**k
    return weights


def fb1(profile, unranked, phi):
    weights = mallows_weights(profile, unranked, Fraction(str(phi)))
    return [weight / sum(weights) for weight in weights]


def tournament_weights(profile, unranked, phi):
    """The weight of the tournaments in which each candidate beats all, and of all tournaments."""
    n = wins(profile, unranked)
    m = len(n)
    weights, total = [0] * m, 0
    for edges in product(*[((a, b), (b, a)) for a, b in combinations(range(m), 2)]):
        weight = phi ** sum(n[b][a] for a, b in edges)
        total += weight
        for c in set(range(m)) - {b for _, b in edges}:
            weights[c] += weight
    return weights, total


def fb2(profile, unranked, phi):
    weights, total = tournament_weights(profile, unranked, Fraction(str(phi)))
    return [weight / total for weight in weights]


def g(profile, unranked):
    n = wins(profile, unranked)
    return [sum(max(0, n[b][c] - n[c][b]) for b in range(len(n))) for c in range(len(n))]


_nodes, _weights = np.polynomial.legendre.leggauss(200)
PHI, WIDTH = (_nodes + 1) / 2, _weights / 2


def mallows_likelihood(profile, unranked, phi):
    def c(k):
        return math.prod((1 - phi**j) / (1 - phi) for j in range(1, k + 1))

    return math.prod(
        (math.prod(c(len(place)) for place in places) / c(sum(map(len, places)))) ** count
        for places, count in places_of(profile, unranked)
    )


def learned_fb1(profile, unranked):
    joint = np.array(mallows_weights(profile, unranked, PHI))
    joint *= mallows_likelihood(profile, unranked, PHI) * WIDTH
    return joint.sum(axis=1) / joint.sum(), joint.sum(axis=0) @ PHI / joint.sum()


def learned_fb2(profile, unranked):
    weights, total = tournament_weights(profile, unranked, PHI)
    scale = WIDTH / (1 + PHI) ** np.sum(wins(profile, unranked))
    return np.array(weights) @ scale / (total @ scale), (total * PHI) @ scale / (total @ scale)


def orders(profile, unranked):
    """Every order of the names, with its distance."""
    n, names = wins(profile, unranked), profile.candidates
    return {
        tuple(names[c] for c in order): sum(n[b][a] for a, b in combinations(order, 2))
        for order in permutations(range(len(n)))
    }


def top_chances(profile, unranked, phi, seats):
    found = orders(profile, unranked)
    powers = {k: phi**k for k in set(found.values())}

    def weight(distances):
        return sum(times * powers[k] for k, times in Counter(distances).items())

    return [
        weight(k for order, k in found.items() if name in order[:seats]) / weight(found.values())
        for name in profile.candidates
    ]


def order_posterior(profile, unranked, phi=None, phi_prior=lambda _: 1, order_prior=lambda _: 1):
    at = PHI if phi is None else np.array([phi])
    scale = mallows_likelihood(profile, unranked, at) * phi_prior(at) * (1 if phi else WIDTH)
    weights = {
        order: order_prior(order) * (at**k * scale).sum()
        for order, k in orders(profile, unranked).items()
    }
    total = sum(weights.values())
    return {order: weight / total for order, weight in weights.items()}


def seated(profile, values, seats):
    """Those who take or share a seat, and those who only share one."""
    last = sorted(values)[-seats]
    named = dict(zip(profile.candidates, values, strict=True))
    winners = {name for name, value in named.items() if value >= last}
    return winners, {name for name in winners if named[name] == last and len(winners) > seats}
