"""The recursion over subsets, in four arithmetics.

With A = max(w, 0), Z(∅) = 1 and

    Z(S) = Σ over c in S of φ^(Σ over b in S of A[b, c]) × Z(S − c),

which sums over the m! orders in m·2^m steps. A set is a bit mask. The factor for c is the product
of two table entries, one for the low bits of S and one for the high bits, so nearly all the work
is one multiply-add over contiguous memory.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import groupby

import numpy as np

from rules.arrays import Floats, Ints
from rules.budget import Budget
from rules.kernels import THREADS, kernel, kernel_beyond

MAX_CANDIDATES = 26
"""The table for 26 candidates takes 512 MiB, or half of that if only some entries are wanted."""
_MAX_WHOLE = 22
"""With more candidates, a table of which only some entries are wanted is folded in half."""

PRIMES = (1125899906842463, 1125899906841119)
"""Safe primes below 2^50. Doubles hold their residues, and no φ but ±1 has a short period."""

_PLAIN, _LOGS, _LEAST, _MODULAR = range(4)
_LOW_BITS = 10
"""A block of the table holds the sets that differ only in this many low bits."""
_STEP_BITS = 17
"""One kernel call fills up to 2^17 sets. The time limit is checked between calls."""
_SAFE_EXPONENT = 600
"""While Z(all) exceeds e^−600, whatever underflows is too small to change it."""

Terms = tuple[int, Floats, Floats, int]
"""An arithmetic, the tables of factors for low bits and for high bits, and any prime."""


class Subsets:
    """The recursion for one matrix of margins. Each method overwrites the one table."""

    def __init__(self, margins: Ints, budget: Budget) -> None:
        self._against = np.maximum(margins, 0)
        self._budget = budget
        self.reporting = False
        """Whether to report progress. Set it when one sum is all of the rule's work."""
        m = len(margins)
        self._low_bits = min(m, _LOW_BITS)
        self._low = _sums_over_sets(self._against[: self._low_bits])
        self._high = _sums_over_sets(self._against[self._low_bits :])
        self._sets, self._table = 1 << m, np.empty(0)
        self._without = (1 << m) - 1 - (1 << np.arange(m))
        self._entry = self._against.sum(axis=0)

    def least_costs(self) -> Floats:
        """For every set, the least total of margins that an order of it goes against."""
        return self._whole(self._least_terms())

    def first_costs(self) -> Floats:
        """For each candidate, the least cost of an order that starts with them."""
        return self._entry + self._rests(self._least_terms())

    def best_order(self, least: Floats) -> tuple[list[int], list[int]]:
        """From `least_costs`, one order of least cost, and everyone who is first in such a one."""
        left, order, firsts = list(range(len(self._against))), [], []
        while left:
            whole = sum(1 << c for c in left)
            best = [
                c
                for c in left
                if self._against[left, c].sum() + least[whole ^ 1 << c] == least[whole]
            ]
            firsts.append(best)
            order.append(best[0])
            left.remove(best[0])
        return order, firsts[0]

    def log_table(self, theta: float) -> Floats:
        """log Z for every set, at φ = e^−θ."""
        terms, to_logs = self._weight_terms(theta, None)
        return to_logs(self._whole(terms))

    def log_weights(self, theta: float, least: float | None = None) -> Floats:
        """For each candidate, log Σ φ^cost over the orders that start with them, at φ = e^−θ.

        The `least` cost of an order tells whether plain doubles would underflow.
        """
        terms, to_logs = self._weight_terms(theta, least)
        return to_logs(self._rests(terms)) - theta * self._entry

    def residues(self, phi: int, prime: int) -> list[int]:
        """For each candidate, Σ φ^cost over the orders that start with them, modulo a prime."""
        rests = self._rests(self._modular_terms(phi, prime))
        return [
            pow(phi, int(entry), prime) * int(rest) % prime
            for entry, rest in zip(self._entry, rests, strict=True)
        ]

    def _least_terms(self) -> Terms:
        return _LEAST, self._low, self._high, 1

    def _weight_terms(
        self, theta: float, least: float | None
    ) -> tuple[Terms, Callable[[Floats], Floats]]:
        """The terms for Z at φ = e^−θ, and the function from the table's entries to log Z."""
        if least is None:
            by_score = np.argsort(self._entry)
            least = np.tril(self._against[np.ix_(by_score, by_score)]).sum()
            if theta * least >= _SAFE_EXPONENT:
                least = (self._entry + self._rests(self._least_terms())).min()
        low, high = -theta * self._low, -theta * self._high
        if theta * least < _SAFE_EXPONENT:
            return (_PLAIN, np.exp(low), np.exp(high, out=high), 1), np.log
        return (_LOGS, low, high, 1), np.asarray

    def _modular_terms(self, phi: int, prime: int) -> Terms:
        low, high = (
            _powers_over_sets(rows, phi, prime)
            for rows in np.split(self._against, [self._low_bits])
        )
        return _MODULAR, low, high, prime

    def _rests(self, terms: Terms) -> Floats:
        """The entries for the sets that lack one candidate."""
        return next(self._entries(terms, lambda: [self._without]))

    def _whole(self, terms: Terms) -> Floats:
        self._fill(terms, 0, self._sets)
        return self._table

    def _entries(self, terms: Terms, wanted: Callable[[], Iterable[Ints]]) -> Iterator[Floats]:
        """The entries for each array of sets that `wanted` gives.

        A set without the last candidate feeds only one set with them. So once all such sets are
        done and read, the others can take their places.
        """
        half = self._sets // 2
        if len(self._against) <= _MAX_WHOLE:
            table = self._whole(terms)
            yield from (table[sets] for sets in wanted())
            return
        self._fill(terms, 0, half)
        earlier = [self._table[sets[sets < half]] for sets in wanted()]
        self._fill(terms, half, half)
        for sets, values in zip(wanted(), earlier, strict=True):
            entries = self._table[sets & half - 1]
            entries[sets < half] = values
            yield entries

    def _fill(self, terms: Terms, first: int, count: int) -> None:
        """Make the table hold `count` sets, from the `first` on."""
        if len(self._table) != count:
            self._table = np.empty(count)
        offset, blocks = first >> self._low_bits, count >> self._low_bits
        stride = min(blocks, 1 << _STEP_BITS - self._low_bits)
        fill = partial(_fill_blocks, self._table, *terms, stride)
        self._budget.check()
        if stride == blocks:
            fill(offset)
            return

        def step(start: int) -> None:
            self._budget.check()
            fill(start)

        # Runs of blocks with equally many top bits set do not depend on one another.
        done, starts = offset, sorted(range(offset, offset + blocks, stride), key=int.bit_count)
        with ThreadPoolExecutor(THREADS) as pool:
            for _, layer in groupby(starts, key=int.bit_count):
                done += stride * len(list(pool.map(step, layer)))
                if self.reporting and terms[0] != _LEAST:
                    self._budget.report("summing-all", (done << self._low_bits) / self._sets)


def members_of(sets: Ints, m: int) -> np.ndarray:
    """members[i, c] says whether set i holds c."""
    return (sets[:, None] >> np.arange(m) & 1).astype(bool)


def _sums_over_sets(rows: Ints) -> Floats:
    """sums[c, S] = Σ over b in S of rows[b, c]."""
    sums = np.zeros((rows.shape[1], 1))
    for row in rows:
        sums = np.hstack([sums, sums + row[:, None]])
    return sums


def _powers_over_sets(rows: Ints, phi: int, prime: int) -> Floats:
    """φ to the power of each of those sums, modulo a prime."""
    powers = np.ones((rows.shape[1], 1), np.int64)
    for row in rows.tolist():
        factors = np.array([[pow(phi, margin, prime)] for margin in row])
        powers = np.hstack([powers, times_modulo(powers, factors, prime)])
    return powers.astype(float)


def times_modulo(a: Ints, b: Ints, prime: int) -> Ints:
    """`_times_modulo` for whole arrays."""
    return (a * b - (a.astype(float) * b / prime).astype(np.int64) * prime) % prime


@kernel
def _times_modulo(a: float, b: float, prime: int) -> int:
    # The quotient from doubles is off by one at most, and the wrapped difference is exact.
    return int((np.int64(a) * np.int64(b) - np.int64(a * b / prime) * prime) % prime)


@kernel
def _add_slowly(arithmetic: int, prime: int, total: float, z: float, a: float, b: float) -> float:
    if arithmetic == _MODULAR:
        return (int(total) + _times_modulo(_times_modulo(a, b, prime), z, prime)) % prime
    term = z + a + b
    gap = abs(total - term)
    return max(total, term) + (math.log1p(math.exp(-gap)) if gap < 40 else 0.0)


@kernel_beyond(12_000)
def _fill_blocks(
    table: Floats, arithmetic: int, low: Floats, high: Floats, prime: int, blocks: int, start: int
) -> None:
    """Fill `blocks` blocks of the table. A block is the sets that share their high bits.

    A block that lies beyond the table takes the place of the one without the last candidate.

    numba writes the inner functions out where they are called, so each common arithmetic gets
    loops of its own. Unsigned indexes let the compiler vectorise them.
    """
    m, size = low.shape
    low_bits, wrap = int(math.log2(size)), len(table) - 1
    zero, one = (0.0, -math.inf, math.inf, 0.0)[arithmetic], (1.0, 0.0, 0.0, 1.0)[arithmetic]

    def add_run(kind: int, block: int, c: int, first: int, length: int) -> None:
        """Add the term for c to a run of sets that contain c."""
        column, factor = np.uint64(first), high[c, block]
        to = np.uint64(block * size & wrap) + column
        source = to - np.uint64(1 << c)
        for i in range(np.uint64(length)):
            total, z, own = table[to + i], table[source + i], low[c, column + i]
            if kind == _PLAIN:
                table[to + i] = total + z * (own * factor)
            elif kind == _LEAST:
                table[to + i] = z + own + factor if z + own + factor < total else total
            else:
                table[to + i] = _add_slowly(arithmetic, prime, total, z, own, factor)

    def fill(kind: int, block: int) -> None:
        for c in range(low_bits, m):
            if (block * size & wrap) >> c & 1:
                add_run(kind, block, c, 0, size)
        # When the sets below s are final, those in [s − 2^c, s) feed [s, s + 2^c), for the
        # lowest bit c of s. Within each eight sets, that is spelled out.
        for s in range(0, size, 8):
            if s:
                c = 3
                while not s >> c & 1:
                    c += 1
                add_run(kind, block, c, s, 1 << c)
            if size > 1:
                add_run(kind, block, 0, s + 1, 1)
            if size > 2:
                add_run(kind, block, 1, s + 2, 2)
                add_run(kind, block, 0, s + 3, 1)
            if size > 4:
                add_run(kind, block, 2, s + 4, 4)
                add_run(kind, block, 0, s + 5, 1)
                add_run(kind, block, 1, s + 6, 2)
                add_run(kind, block, 0, s + 7, 1)

    for block in range(start, start + blocks):
        entries = table[block * size & wrap :][:size]
        if block * size <= wrap:
            entries[:] = zero
        else:
            factor = high[m - 1, block]
            for i in range(size):
                if arithmetic == _PLAIN:
                    entries[i] *= low[m - 1, i] * factor
                elif arithmetic == _MODULAR:
                    entries[i] = _add_slowly(
                        arithmetic, prime, zero, entries[i], low[m - 1, i], factor
                    )
                else:
                    entries[i] += low[m - 1, i] + factor
        if block == 0:
            table[0] = one
        if arithmetic == _PLAIN:
            fill(_PLAIN, block)
        elif arithmetic == _LEAST:
            fill(_LEAST, block)
        else:
            fill(_LOGS, block)
