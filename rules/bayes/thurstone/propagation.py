"""Expectation propagation (Minka, 2001) for Thurstone's model.

Each statement “this impression is above that one” is stood in for by a normal factor on their
difference, called its site. A site is two numbers: its precision, and that times its mean. The
`refine` kernels move each site towards the one that gives the difference the mean and variance
that the statement itself would. The `add` kernels sum what the sites say of the qualities.

All sites move at once, so the order of the ballots and of the candidates plays no part.
"""

import math

import numpy as np

from rules.arrays import Floats, Ints
from rules.kernels import kernel, kernel_beyond

_FAR = -6.0
"""Below so many deviations, the plain formulas for a cut-off normal lose their digits."""


@kernel
def _cut_off(z: float) -> tuple[float, float]:
    """For a standard normal that is kept above −z: its mean, and its variance."""
    if z > _FAR:
        mean = math.sqrt(2 / math.pi) * math.exp(-z * z / 2) / math.erfc(-z / math.sqrt(2))
        return mean, 1 - mean * (mean + z)
    tail = 0.0
    for term in range(24, 1, -1):  # Laplace's continued fraction.
        tail = term / (tail - z)
    excess = 1 / (tail - z)
    return excess - z, excess * (tail - excess)


@kernel
def _site(mean: float, variance: float, blur: float) -> tuple[float, float, float, float]:
    """For “above 0”, said of a normal plus noise of variance `blur`, with `_cut_off`'s answer."""
    total = variance + blur
    lift, left = _cut_off(mean / math.sqrt(total))
    scale = 1 / (blur + left * variance)
    precision = (1 - left) * scale
    return precision, precision * mean + lift * math.sqrt(total) * scale, lift, left


@kernel_beyond(3_000)
def refine_pairs(
    pairs: tuple[Ints, Ints, Floats, Ints],
    sites: Floats,
    mean: Floats,
    covariance: Floats,
    noise: Floats,
    step: float,
    evidence: Floats,
) -> None:
    """Also add to each judge's row of `evidence`: the slope in their log noise, and its weight."""
    winner, loser, weight, judge = pairs
    for k in range(len(winner)):
        a, b, own = winner[k], loser[k], min(1.0, weight[k])
        known = covariance[a, a] + covariance[b, b] - 2 * covariance[a, b]
        variance = 1 / (1 / known - own * sites[k, 0])
        centre = variance * ((mean[a] - mean[b]) / known - own * sites[k, 1])
        blur = 2 * noise[judge[k]] ** 2
        precision, pull, lift, left = _site(centre, variance, blur)
        sites[k, 0] += step * (precision - sites[k, 0])
        sites[k, 1] += step * (pull - sites[k, 1])
        shift = centre * blur / (variance + blur) ** 1.5
        evidence[judge[k], 0] -= weight[k] * lift * shift
        evidence[judge[k], 1] += weight[k] * (1 - left) * shift**2


@kernel_beyond(3_000)
def add_pairs(
    pairs: tuple[Ints, Ints, Floats, Ints], sites: Floats, precision: Floats, pull: Floats
) -> None:
    winner, loser, weight, _ = pairs
    for k in range(len(winner)):
        a, b, own = winner[k], loser[k], weight[k] * sites[k, 0]
        precision[a, a] += own
        precision[b, b] += own
        precision[a, b] -= own
        precision[b, a] -= own
        pull[a] += weight[k] * sites[k, 1]
        pull[b] -= weight[k] * sites[k, 1]


@kernel
def _factorise(
    links: tuple[Ints, Ints, Ints], sites: Floats, own: Floats, factor: Floats, pull: Floats
) -> None:
    """The Cholesky factor of the impressions' precision given the qualities, and their pull.

    Only the span from each row's `first` is written. The diagonal holds reciprocals.
    """
    upper, lower, first = links
    for i in range(len(own)):
        for j in range(first[i], i):
            factor[i, j] = 0
        factor[i, i], pull[i] = own[i], 0
    for k in range(len(upper)):
        a, b = upper[k], lower[k]
        factor[a, a] += sites[k, 0]
        factor[b, b] += sites[k, 0]
        factor[max(a, b), min(a, b)] -= sites[k, 0]
        pull[a] += sites[k, 1]
        pull[b] -= sites[k, 1]
    for i in range(len(own)):
        for j in range(first[i], i + 1):
            rest = factor[i, j]
            for k in range(max(first[i], first[j]), j):
                rest -= factor[i, k] * factor[j, k]
            factor[i, j] = rest * factor[j, j] if j < i else 1 / math.sqrt(rest)


@kernel
def _solve(first: Ints, factor: Floats, table: Floats) -> None:
    """Multiply a table, in place, by the inverse of what was factorised."""
    n, columns = table.shape
    for i in range(n):
        row, scale = table[i], factor[i, i]
        for j in range(first[i], i):
            other, times = table[j], factor[i, j]
            for c in range(columns):
                row[c] -= times * other[c]
        for c in range(columns):
            row[c] *= scale
    for i in range(n - 1, -1, -1):
        row, scale = table[i], factor[i, i]
        for c in range(columns):
            row[c] *= scale
        for j in range(first[i], i):
            other, times = table[j], factor[i, j]
            for c in range(columns):
                other[c] -= times * row[c]


@kernel_beyond(3_000)
def refine_rankings(
    links: tuple[Ints, Ints, Ints],
    ballots: tuple[Ints, Floats, Ints],
    sites: Floats,
    mean: Floats,
    covariance: Floats,
    noise: Floats,
    step: float,
    evidence: Floats,
) -> None:
    """As `refine_pairs`. A threshold is tied to no quality, so its `own` precision is 0."""
    (upper, lower, first), (members, weight, judge) = links, ballots
    n = len(first)
    own, pull, factor = np.empty(n), np.empty(n), np.empty((n, n))
    crossed, among = np.empty((n, n + 2)), np.empty((n, n))
    for ballot in range(len(members)):
        who, mine = members[ballot], sites[ballot]
        for i in range(n):
            own[i] = (who[i] >= 0) / noise[judge[ballot]] ** 2
        _factorise(links, mine, own, factor, pull)
        for i in range(n):
            row, times = covariance[who[i]], own[i]
            for j in range(n):
                crossed[i, j] = times * row[who[j]]
            crossed[i, n + 1] = times * mean[who[i]]
            crossed[i, n] = crossed[i, n + 1] + pull[i]
        _solve(first, factor, crossed)  # The impressions' covariance with the qualities, and mean.
        for i in range(n):
            for j in range(n):
                among[i, j] = own[i] * crossed[j, i]
            among[i, i] += 1
        _solve(first, factor, among)  # The impressions' own covariance.
        for i in range(n):
            c = who[i]
            if c >= 0:
                error = (crossed[i, n] - mean[c]) ** 2 + among[i, i]
                error += covariance[c, c] - 2 * crossed[i, i]
                evidence[judge[ballot], 0] += weight[ballot] * (own[i] * error - 1)
                held = own[i] * mean[c] * (mean[c] - crossed[i, n + 1])
                evidence[judge[ballot], 1] += weight[ballot] * held
        for k in range(len(upper)):
            a, b = upper[k], lower[k]
            known = among[a, a] + among[b, b] - 2 * among[a, b]
            variance = 1 / (1 / known - mine[k, 0])
            centre = variance * ((crossed[a, n] - crossed[b, n]) / known - mine[k, 1])
            precision, pulled, _, _ = _site(centre, variance, 0.0)
            mine[k, 0] += step * (precision - mine[k, 0])
            mine[k, 1] += step * (pulled - mine[k, 1])


@kernel_beyond(3_000)
def add_rankings(
    links: tuple[Ints, Ints, Ints],
    ballots: tuple[Ints, Floats, Ints],
    sites: Floats,
    noise: Floats,
    precision: Floats,
    pull: Floats,
) -> None:
    first, (members, weight, judge) = links[2], ballots
    n = len(first)
    own, pulled, factor, table = np.empty(n), np.empty(n), np.empty((n, n)), np.empty((n, n + 1))
    for ballot in range(len(members)):
        who = members[ballot]
        for i in range(n):
            own[i] = (who[i] >= 0) / noise[judge[ballot]] ** 2
        _factorise(links, sites[ballot], own, factor, pulled)
        for i in range(n):
            for j in range(n):
                table[i, j] = 0
            table[i, i], table[i, n] = own[i], pulled[i]
        _solve(first, factor, table)
        for i in range(n):
            row, times = precision[who[i]], weight[ballot] * own[i]
            for j in range(n):
                row[who[j]] -= times * table[i, j]
            row[who[i]] += times
            pull[who[i]] += times * table[i, n]
