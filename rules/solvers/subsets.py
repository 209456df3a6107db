"""The recursion over subsets, in four arithmetics.

With A = max(w, 0), Z(∅) = 1 and

    Z(S) = Σ over c in S of φ^(Σ over b in S of A[b, c]) × Z(S − c),

which sums over the m! orders in m·2^m steps. A set is a bit mask. The factor for c is the product
of two table entries, one for the low bits of S and one for the high bits, so nearly all the work
is one multiply-add over contiguous memory.
"""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import groupby

import numpy as np

from rules.arrays import Floats, Ints
from rules.budget import Budget
from rules.solvers.compiled import kernel

MAX_CANDIDATES = 26
"""The table for 26 candidates takes 512 MiB."""

PRIMES = (1125899906842463, 1125899906841119)
"""Safe primes below 2^50. Doubles hold their residues, and no φ but ±1 has a short period."""

_PLAIN, _LOGS, _LEAST, _MODULAR = range(4)
_LOW_BITS = 9
_STEP_BITS = 17
_SAFE_EXPONENT = 600
"""While Z(all) exceeds e^−600, whatever underflows is too small to change it."""


class Subsets:
    """The recursion for one matrix of margins. Each method overwrites the one table."""

    def __init__(self, margins: Ints, budget: Budget) -> None:
        self._against = np.maximum(margins, 0)
        self._budget = budget
        m = len(margins)
        self._low_bits = min(m, _LOW_BITS)
        self._low = _sums_over_sets(self._against[: self._low_bits])
        self._high = _sums_over_sets(self._against[self._low_bits :])
        self._table = np.empty(1 << m)
        self._without = (1 << m) - 1 - (1 << np.arange(m))
        self._entry = self._against.sum(axis=0)

    def least_costs(self) -> Floats:
        """For every set, the least total of margins that an order of it goes against."""
        return self._fill(_LEAST, self._low, self._high)

    def first_costs(self) -> Floats:
        """For each candidate, the least cost of an order that starts with them."""
        return self._entry + self.least_costs()[self._without]

    def best_order(self) -> tuple[list[int], list[int]]:
        """One order of least cost, and everyone who is first in some such order."""
        table = self.least_costs()
        left, order, firsts = list(range(len(self._against))), [], []
        while left:
            whole = sum(1 << c for c in left)
            best = [
                c
                for c in left
                if self._against[left, c].sum() + table[whole ^ 1 << c] == table[whole]
            ]
            firsts.append(best)
            order.append(best[0])
            left.remove(best[0])
        return order, firsts[0]

    def log_weights(self, theta: float, least: float) -> Floats:
        """For each candidate, log Σ φ^cost over the orders that start with them, at φ = e^−θ.

        `least` is the cost of a good order. It tells whether plain doubles would underflow.
        """
        low, high = -theta * self._low, -theta * self._high
        if theta * least < _SAFE_EXPONENT:
            rest = np.log(self._fill(_PLAIN, np.exp(low), np.exp(high))[self._without])
        else:
            rest = self._fill(_LOGS, low, high)[self._without]
        return rest - theta * self._entry

    def residues(self, phi: int, prime: int) -> list[int]:
        """For each candidate, Σ φ^cost over the orders that start with them, modulo a prime."""
        power = np.vectorize(lambda cost: pow(phi, int(cost), prime), otypes=[float])
        table = self._fill(_MODULAR, power(self._low), power(self._high), prime)
        return [
            int(entry) * int(rest) % prime
            for entry, rest in zip(power(self._entry), table[self._without], strict=True)
        ]

    def _fill(self, arithmetic: int, low: Floats, high: Floats, prime: int = 1) -> Floats:
        blocks = high.shape[1]
        stride = min(blocks, 1 << _STEP_BITS - self._low_bits)
        fill = partial(_fill_blocks, self._table, low, high, arithmetic, prime, stride)
        self._budget.check()
        if stride == blocks:
            fill(0)
            return self._table

        def step(start: int) -> None:
            self._budget.check()
            fill(start)

        # Runs of blocks with equally many top bits set do not depend on one another.
        starts = sorted(range(0, blocks, stride), key=int.bit_count)
        with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
            for _, layer in groupby(starts, key=int.bit_count):
                list(pool.map(step, layer))
        return self._table


def _sums_over_sets(rows: Ints) -> Floats:
    """sums[c, S] = Σ over b in S of rows[b, c]."""
    sums = np.zeros((rows.shape[1], 1))
    for row in rows:
        sums = np.hstack([sums, sums + row[:, None]])
    return sums


@kernel
def _times_modulo(a: float, b: float, prime: int) -> int:
    # The quotient from doubles is off by one at most, and the wrapped difference is exact.
    return int((np.int64(a) * np.int64(b) - np.int64(a * b / prime) * prime) % prime)


@kernel
def _add_term(arithmetic: int, prime: int, total: float, z: float, a: float, b: float) -> float:
    """total + z × a × b."""
    if arithmetic == _PLAIN:
        return total + z * (a * b)
    if arithmetic == _LEAST:
        return min(total, z + a + b)
    if arithmetic == _MODULAR:
        return (int(total) + _times_modulo(_times_modulo(a, b, prime), z, prime)) % prime
    term = z + a + b
    gap = abs(total - term)
    return max(total, term) + (math.log1p(math.exp(-gap)) if gap < 40 else 0.0)


@kernel
def _add_run(
    arithmetic: int, prime: int, totals: Floats, zs: Floats, lows: Floats, high: float
) -> None:
    # The common arithmetics have loops of their own, which the compiler vectorises.
    if arithmetic == _PLAIN:
        for i in range(len(totals)):
            totals[i] += zs[i] * (lows[i] * high)
    elif arithmetic == _LEAST:
        for i in range(len(totals)):
            totals[i] = min(totals[i], zs[i] + lows[i] + high)
    else:
        for i in range(len(totals)):
            totals[i] = _add_term(arithmetic, prime, totals[i], zs[i], lows[i], high)


@kernel
def _fill_blocks(
    table: Floats, low: Floats, high: Floats, arithmetic: int, prime: int, blocks: int, start: int
) -> None:
    """Fill `blocks` blocks of the table. A block is the sets that share their high bits."""
    m, size = low.shape
    low_bits = int(math.log2(size))
    zero = (0.0, -math.inf, math.inf, 0.0)[arithmetic]
    for block in range(start, start + blocks):
        z = table[block * size : (block + 1) * size]
        z[:] = zero
        if block == 0:
            z[0] = (1.0, 0.0, 0.0, 1.0)[arithmetic]
        for c in range(low_bits, m):
            source = block ^ 1 << c - low_bits
            if source < block:
                earlier = table[source * size : (source + 1) * size]
                _add_run(arithmetic, prime, z, earlier, low[c], high[c, block])
        # When the sets below s are final, those in [s − 2^c, s) feed [s, s + 2^c), for the
        # lowest bit c of s.
        for s in range(1, size):
            c = 0
            while not s >> c & 1:
                c += 1
            if c < 4:
                for i in range(s, s + (1 << c)):
                    z[i] = _add_term(
                        arithmetic, prime, z[i], z[i - (1 << c)], low[c, i], high[c, block]
                    )
            else:
                end = s + (1 << c)
                _add_run(arithmetic, prime, z[s:end], z[s - (1 << c) :], low[c, s:], high[c, block])
