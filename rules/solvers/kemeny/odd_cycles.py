"""Finding runs of triangles whose halved sum cuts off a fractional order.

Triangles alone allow orders that reverse many pairs by a half. Take a graph with a node for each
fractional pair, and a link for each triangle that holds two of them. A link's length is the
triangle's slack, plus how far its third pair is from a whole number. It is odd if rounding the
three pairs leaves an odd slack. A cycle that is odd in total and shorter than 1 gives a violated
cut. These are {0, ½}-Chvátal–Gomory cuts, among them the Möbius ladders.
"""

import numpy as np
from numpy.typing import NDArray

from rules.arrays import Ints
from rules.kernels import kernel
from rules.solvers.kemeny.cuts import Shares

_ONE = 512
"""A length of 1. Lengths are small whole numbers, so that a queue can have a bucket for each."""
_LONGEST = 180
"""Longer links are left out: they slow the search, and seldom lie on a short cycle."""
_TOLL = 10
"""Added to each link's length. It favours cycles of few links, whose cuts have few terms."""
_MAX_LINKS = 4_000_000
"""The most links that are looked at, which bounds the memory."""
_EFFORT, _MAX_STEPS = 15, 40_000_000
"""How often one search may follow the average link, and how many it may follow in all."""

Links = NDArray[np.int32]
_TO, _LENGTH, _ODD, _A, _B, _C = range(6)
"""The columns of a link: the node that it leads to, its length, its parity and its triangle."""


def violated(shares: Shares, fractional: Ints, seed: int) -> tuple[Ints, Ints]:
    """Runs of triangles, and where each run ends. Another seed finds others."""
    starts, links = _graph(shares, np.random.default_rng(seed).permutation(fractional))
    path, ends = _short_odd_cycles(starts, links, min(_EFFORT * len(links), _MAX_STEPS))
    return links[path, _A:].astype(np.int64), ends


@kernel
def _graph(shares: Shares, pairs: Ints) -> tuple[Ints, Links]:
    """Where each node's links start, and the links."""
    size, whole = len(shares), shares[0, 1] + shares[1, 0]
    widest = min(size, int((_MAX_LINKS / size) ** 0.5))
    # For each candidate, the other member and the node of each pair that they are in.
    degrees, around = np.zeros(size, np.int64), np.empty((size, widest, 2), np.int64)
    nodes, count, room = np.empty((len(pairs), 2), np.int64), 0, 0
    for pair in pairs:
        i, j = divmod(pair, size)
        if max(degrees[i], degrees[j]) < widest:
            nodes[count, 0], nodes[count, 1] = i, j
            for a, b in ((i, j), (j, i)):
                around[a, degrees[a], 0], around[a, degrees[a], 1] = b, count
                room += 2 * degrees[a]
                degrees[a] += 1
            count += 1
    starts, links, found = np.zeros(count + 1, np.int64), np.empty((room, 6), np.int32), 0
    for node in range(count):
        for end in range(2):
            a, b = nodes[node, end], nodes[node, 1 - end]
            for other in range(degrees[a]):
                c = around[a, other, 0]
                ab, bc, ca = shares[a, b], shares[b, c], whole - shares[a, c]
                total = ab + bc + ca
                slack = max(0, min(2 * whole - total, total - whole)) + min(bc, whole - bc)
                if slack * _ONE < _LONGEST * whole and c != b:
                    onward = 2 * total > 3 * whole  # Else the circle the other way is the tighter.
                    links[found, _TO] = around[a, other, 1]
                    rounded = (2 * ab > whole) + (2 * bc > whole) + (2 * ca > whole)
                    links[found, _LENGTH] = slack * _ONE // whole + _TOLL
                    links[found, _ODD] = (2 - rounded if onward else rounded - 1) & 1
                    links[found, _A] = a
                    links[found, _B], links[found, _C] = (b, c) if onward else (c, b)
                    found += 1
        starts[node + 1] = found
    return starts, links[:found]


@kernel
def _short_odd_cycles(starts: Ints, links: Links, steps: int) -> tuple[Ints, Ints]:
    """The links of cycles, and where each cycle ends: by Dijkstra's method, from each node that is
    not yet on two. A link between two paths closes an odd cycle if their parities clash.
    """
    count = len(starts) - 1
    distance, odd = np.full(count, _ONE), np.zeros(count, np.int64)
    parent, via = np.zeros(count, np.int64), np.zeros(count, np.int64)
    met = np.zeros(count, np.int64)
    # The queue holds a linked list of entries for each distance.
    first = np.full(_ONE, -1)
    queued, after = np.empty(len(links) + 1, np.int64), np.empty(len(links) + 1, np.int64)
    path, ends = np.empty(count * (_ONE // _TOLL), np.int64), np.empty(count, np.int64)
    length = found = 0
    for source in range(count):
        if steps < 0:
            break
        if met[source] >= 2:
            continue
        distance[source], first[0], queued[0], after[0], entries = 0, 0, source, -1, 1
        shortest, near, closing, reach = _ONE, -1, -1, 0
        while 2 * reach < shortest:
            entry = first[reach]
            if entry < 0:
                reach += 1
                continue
            node, first[reach] = queued[entry], after[entry]
            if distance[node] < reach:
                continue
            steps -= starts[node + 1] - starts[node]
            for link in range(starts[node], starts[node + 1]):
                to, far = links[link, _TO], reach + links[link, _LENGTH]
                parity = odd[node] ^ links[link, _ODD]
                if distance[to] <= reach:
                    if parity != odd[to] and far + distance[to] < shortest:
                        shortest, near, closing = far + distance[to], node, link
                elif far < distance[to] and 2 * far < shortest:
                    distance[to], odd[to], parent[to], via[to] = far, parity, node, link
                    queued[entries], after[entries], first[far] = to, first[far], entries
                    entries += 1
        if near >= 0:
            one, other, path[length] = near, int(links[closing, _TO]), closing
            length += 1
            while one != other:
                if distance[one] < distance[other]:
                    one, other = other, one
                met[one] += 1
                path[length], one = via[one], parent[one]
                length += 1
            met[one] += 1
            ends[found] = length
            found += 1
        for entry in range(entries):
            distance[queued[entry]] = _ONE
        for far in range(_ONE):
            first[far] = -1
    return path[:length], ends[:found]
