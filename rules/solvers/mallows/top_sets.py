"""Who is among the top K, read from the table of the recursion over subsets.

The orders that put a set S on top weigh Z(S) × Z(rest) × φ^(the margins of the rest over S). Each
method gives 2m values: for each candidate that of the orders with them in the top K, and then for
each that of the orders without.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rules.arrays import Floats, Ints
from rules.budget import Budget
from rules.solvers.mallows.subsets import Subsets, Terms, members_of, times_modulo

_LOW_BITS = 10
"""A set's mask is split into a low half of this many bits, and a high half."""
_ROWS = 2048
"""Few enough that a step is short, and that a column of residues adds up within 63 bits."""


@dataclass(frozen=True)
class _Block:
    """The sets that join each of some high halves (rows) to each of some low halves (columns)."""

    highs: Ints
    lows: Ints
    crossing: Floats
    """The margins of the rest over each set."""


class TopSets(Subsets):
    """The recursion for one matrix of margins, about its top `seats` places."""

    def __init__(self, margins: Ints, seats: int, budget: Budget) -> None:
        super().__init__(margins, budget)
        self._seats, self._m = seats, len(margins)

    def first_costs(self) -> Floats:
        """The least cost of an order with each candidate in the top places, and without."""
        return self._costs(self._halves(self._least_terms()))

    def costs_from(self, least: Floats) -> Floats:
        """The same, from a table of `least_costs` that is at hand."""
        halves = (least[sets] for sets in self._sets_and_rests())
        return self._costs(halves)

    def _costs(self, halves: Iterable[Floats]) -> Floats:
        costs = np.full(2 * self._m, np.inf)
        for block, (top, rest) in zip(self._blocks, halves, strict=True):
            total = top + rest + block.crossing
            for axis, applies in self._events(block):
                best = np.where(applies, total.min(axis=axis)[:, None], np.inf).min(axis=0)
                costs = np.minimum(costs, best)
        return costs

    def log_weights(self, theta: float, least: float | None = None) -> Floats:
        """log Σ φ^cost over the same orders, at φ = e^−θ."""
        terms, to_logs = self._weight_terms(theta, least)
        logs = np.full(2 * self._m, -np.inf)
        for block, (top, rest) in zip(self._blocks, self._halves(terms), strict=True):
            total = to_logs(top) + to_logs(rest) - theta * block.crossing
            for axis, applies in self._events(block):
                peak = total.max(axis=axis, keepdims=True)
                sums = np.log(np.exp(total - peak).sum(axis=axis)) + peak.ravel()
                parts = np.where(applies, sums[:, None], -np.inf)
                logs = np.logaddexp(logs, np.logaddexp.reduce(parts, axis=0))
        return logs

    def residues(self, phi: int, prime: int) -> list[int]:
        """Σ φ^cost over the same orders, modulo a prime."""
        totals = np.zeros(2 * self._m, np.int64)
        halves = self._halves(self._modular_terms(phi, prime))
        for block, (top, rest) in zip(self._blocks, halves, strict=True):
            total = times_modulo(top.astype(np.int64), rest.astype(np.int64), prime)
            crossing = block.crossing.astype(np.int64)
            for bit in range(int(crossing.max()).bit_length()):
                factor = np.where(crossing >> bit & 1, pow(phi, 1 << bit, prime), 1)
                total = times_modulo(total, factor, prime)
            for axis, applies in self._events(block):
                totals = (totals + total.sum(axis=axis) % prime @ applies) % prime
        return totals.tolist()

    def _halves(self, terms: Terms) -> Iterator[Floats]:
        """For each block, the entries for its sets and for their complements."""
        return self._entries(terms, self._sets_and_rests)

    def _sets_and_rests(self) -> Iterator[Ints]:
        for block in self._blocks:
            self._budget.check()
            sets = block.highs[:, None] + block.lows
            yield np.array([sets, self._sets - 1 - sets])

    def _events(self, block: _Block) -> Iterator[tuple[int, np.ndarray]]:
        """For rows and then columns: the axis to sum over, and which values each adds to."""
        is_low = np.arange(self._m) < _LOW_BITS
        for axis, halves, own in ((1, block.highs, ~is_low), (0, block.lows, is_low)):
            inside = members_of(halves, self._m)
            yield axis, np.hstack([inside, own & ~inside])

    @cached_property
    def _blocks(self) -> list[_Block]:
        against = self._against.astype(float)
        lows = np.arange(1 << min(self._m, _LOW_BITS))
        highs = np.arange(1 << max(0, self._m - _LOW_BITS)) << _LOW_BITS

        def alone(members: Floats) -> Floats:
            return (((1 - members) @ against) * members).sum(axis=1)

        blocks = []
        for size in range(min(self._seats, _LOW_BITS) + 1):
            columns = lows[np.bitwise_count(lows) == size]
            fitting = highs[np.bitwise_count(highs) == self._seats - size]
            for start in range(0, len(fitting), _ROWS):
                self._budget.check()
                rows = fitting[start : start + _ROWS]
                high, low = (members_of(half, self._m).astype(float) for half in (rows, columns))
                between = high @ (against + against.T) @ low.T
                blocks.append(_Block(rows, columns, alone(high)[:, None] + alone(low) - between))
        return blocks
