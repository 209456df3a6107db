"""The subset recursion over only those sets that can be on top, with a proven bound on the rest.

Candidates are numbered in a good order. F(S) is the weight of the ways to put the set S on top,
its pairs with everyone below included, and Z(R) is the weight of the orders of the rest. Let the
last member of S be numbered k − 1, and let T be the candidates from k on. Then

    Z(R) ≤ Z(T) × ∏ over v < k outside S of u[v]    and    Z(all) ≥ F(first k) × Z(T),

where u[v] bounds the total weight of the places that v can take among later candidates. Z(T)
cancels, which bounds the probability of S with no knowledge of the lower places. A step whose
bound is tiny is dropped, and the bound is added to the error.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rules.arrays import Floats, Ints
from rules.budget import Budget
from rules.kernels import kernel
from rules.solvers.numerics.quadrature import log_sum

_WINDOW = 62
"""The bits in a mask. A set is stored as its first missing candidate and a mask of later ones."""

_BEAM = 60
"""How many likely sets are summed to raise the lower bounds on F(first k)."""
_AHEAD = 20
"""How many layers ahead of the main recursion those bounds are raised."""
_FAINT = 20
"""Steps whose log bound is this far below the threshold are all given the largest such bound."""
_MAX_SETS = 40_000
"""With more sets than this in one layer, the recursion gives up."""
_MAX_WORK = 60_000_000
"""Sets times candidates, over all layers of one run."""
_SET_STEPS = 300
"""A set costs a step for each candidate who is left, and so many besides."""
_WIDE_LAYERS = 16
"""A wide layer is seldom alone, so it may take only one part in so many of the steps allowed."""
_LAYER_SETS = 100
"""A layer and its beam cost as much as so many sets."""


class TooDiffuse(Exception):
    """Too many sets matter."""


class TooSlow(TooDiffuse):
    """The steps that were allowed ran out. With more, it might finish."""


@dataclass(frozen=True)
class Shares:
    """Each candidate's probability of being on top, within `error`.

    With several seats, each one's probability of not being on top follows.
    """

    probability: Floats
    error: float
    log_total: float
    """log Σ φ^cost over all orders, to the same error, if the recursion went to the end."""
    steps: int
    """The work that it took. A step is a few nanoseconds."""


def top_shares(
    margins: Ints,
    theta: float,
    tolerance: float,
    budget: Budget,
    to_the_end: bool,
    seats: int,
    steps: float = math.inf,
) -> Shares:
    """The Mallows posterior of the top places at φ = e^−θ, for candidates in a good order.

    Unless `to_the_end`, it stops as soon as all likely top sets agree on who takes a seat.
    """
    recursion = _Recursion(margins, theta, budget, steps)
    threshold = tolerance * 1e-4
    for _ in range(3):
        shares = recursion.run(threshold, tolerance, to_the_end, seats)
        if shares.error <= tolerance:
            return shares
        threshold *= min(1e-2, (tolerance / shares.error) ** 1.5)
    raise TooDiffuse


class _Recursion:
    def __init__(
        self, margins: Ints, theta: float, budget: Budget, steps: float = math.inf
    ) -> None:
        self._budget, self._steps, self._steps_allowed = budget, 0, steps
        self._m = len(margins)
        self._penalty = theta * np.maximum(margins, 0)
        self._entry = np.cumsum(self._penalty[::-1], axis=0)[::-1].copy()
        self._places = np.array([_log_places(row[v + 1 :], theta) for v, row in enumerate(margins)])
        self._heads = -np.cumsum(self._entry.diagonal())
        """A lower bound on log F(first k + 1)."""
        self._beam = self._raise_heads()

    def _raise_heads(self) -> Iterator[None]:
        """Raise the bounds on F(first k), one k at a time, by summing over a few likely sets."""
        masks, logs = np.zeros(1, np.int64), np.zeros(1)
        for depth in range(self._m):
            firsts = np.ones((len(logs), 1))
            masks, logs, *_ = self._step(depth, masks, logs, firsts, 1e-4, _MAX_SETS, narrow=True)
            self._heads[depth:] += logs[0] - self._heads[depth]
            # The set of the first k has mask 0, and stays in front.
            keep = np.append(0, 1 + np.argsort(-logs[1:], kind="stable")[:_BEAM])
            masks, logs = masks[keep], logs[keep]
            yield

    def run(self, threshold: float, tolerance: float, to_the_end: bool, seats: int = 1) -> Shares:
        masks, logs, firsts = np.zeros(1, np.int64), np.zeros(1), np.ones((1, 1))
        error, work = 0.0, 0
        for depth in range(self._m):
            self._budget.check()
            for _ in range(1 if depth else _AHEAD):
                next(self._beam, None)
            each = self._m - depth + _SET_STEPS
            widest = int(min(_MAX_SETS, self._steps_allowed / (_WIDE_LAYERS * each)))
            layer = self._step(depth, masks, logs, firsts, threshold, widest)
            masks, logs, firsts, bounds, dropped = layer
            error += dropped
            work += len(masks) * (self._m - depth)
            self._steps += (len(masks) + _LAYER_SETS) * each
            if len(masks) > _MAX_SETS or work > _MAX_WORK:
                raise TooDiffuse
            if len(masks) > widest or self._steps > self._steps_allowed:
                raise TooSlow
            if depth < seats - 1:
                continue
            if depth == seats - 1:
                tops = self._members(masks, seats)
                events = np.hstack([tops, ~tops]) if seats > 1 else tops
                varied = (events != events[0]).any(axis=0)
                probability, firsts = (
                    events[0].astype(float),
                    events[:, varied].astype(float, order="C"),
                )
            # The answer is a mixture of the sets' own shares, so it lies as near as they do.
            spread = np.abs(firsts - firsts[0]).max(axis=1, initial=0)
            doubt = min(spread.max(), float(spread @ np.minimum(bounds, 1)))
            if doubt < tolerance / 100 and not to_the_end:
                break
        probability[varied] = firsts[0]
        return Shares(probability, min(1.0, error + doubt), float(logs[0]), self._steps)

    def _members(self, masks: Ints, size: int) -> np.ndarray:
        """members[i, c] says whether set i, of this size, holds c."""
        members = np.empty((len(masks), self._m), bool)
        bases = size - np.bitwise_count(masks).astype(np.int64)
        members[:] = np.arange(self._m) < size
        for c in range(bases.min(), min(self._m, size + _WINDOW)):  # Where the sets can differ.
            members[:, c] = (c < bases) | (masks >> np.clip(c - bases, 0, _WINDOW) & 1 == 1)
        return members

    def _step(
        self,
        depth: int,
        masks: Ints,
        logs: Floats,
        firsts: Floats,
        threshold: float,
        widest: int,
        narrow: bool = False,
    ) -> tuple[Ints, Floats, Floats, Floats, float]:
        tables = self._penalty, self._entry, self._places, self._heads
        return _extend(depth, masks, logs, firsts, tables, math.log(threshold), widest, narrow)


def _log_places(row: Ints, theta: float) -> float:
    """log u[v]: the jth place on either side of the best goes against j margins at least."""
    sides = np.sort(row[row >= 0]), np.sort(-row[row < 0])
    return float(log_sum(-theta * np.concatenate([[0], *map(np.cumsum, sides)])))


@kernel
def _extend(
    depth: int,
    masks: Ints,
    logs: Floats,
    firsts: Floats,
    tables: tuple[Floats, Floats, Floats, Floats],
    log_threshold: float,
    widest: int,
    narrow: bool,
) -> tuple[Ints, Floats, Floats, Floats, float]:
    """The next layer's masks, log F, shares of each first and bounds, and the mass dropped.

    A `narrow` pass judges each step against the best from the same set, with no bound. The layer is
    left unfinished once it has more sets than `widest`.
    """
    penalty, entry, places, heads = tables
    m = len(places)
    slots = {0: 0}
    room = 4 * len(masks) + _WINDOW
    new_masks, new_logs = np.zeros(room, np.int64), np.full(room, -np.inf)
    new_firsts, bounds = np.zeros((room, firsts.shape[1])), np.zeros(room)
    dropped, faint, faint_bound = 0.0, 0, -700.0
    members, costs = np.empty(_WINDOW, np.int64), np.empty(m)
    for state, mask in enumerate(masks):
        if len(slots) > widest:
            break
        held = 0
        for bit in range(_WINDOW):
            members[held] = bit
            held += mask >> bit & 1
        base, last = depth - held, members[held - 1] if held else 0
        steps, row = costs[base:], entry[base, base:]
        for c in range(m - base):
            steps[c] = row[c]
        for i in range(held):
            row = penalty[base + members[i], base:]
            for c in range(m - base):
                steps[c] -= row[c]
        missing = 0.0  # Σ log u[v] over the v outside the set, up to the last member.
        for bit in range(last + 1):
            missing += 0.0 if mask >> bit & 1 else places[base + bit]
        for bit in range(m - base):
            if bit < _WINDOW and mask >> bit & 1:
                continue
            missing += places[base + bit] if bit > last else 0.0
            weight = logs[state] - steps[bit]
            bound = weight + missing - places[base + bit] - heads[base + max(bit, last)]
            judged = steps[0] - steps[bit] if narrow else bound
            if bit >= _WINDOW or (judged < log_threshold and (bit or mask)):
                if bound < log_threshold - _FAINT:
                    faint, faint_bound = faint + 1, max(faint_bound, bound)
                else:
                    dropped += math.exp(min(bound, 0.0))
                continue
            grown = mask | 1 << bit
            while grown & 1:
                grown >>= 1
            slot = slots.setdefault(grown, len(slots))
            if slot == len(new_masks):
                new_masks = np.concatenate((new_masks, np.zeros_like(new_masks)))
                new_logs = np.concatenate((new_logs, np.full(len(new_logs), -np.inf)))
                new_firsts = np.concatenate((new_firsts, np.zeros_like(new_firsts)))
                bounds = np.concatenate((bounds, np.zeros_like(bounds)))
            ratio = math.exp(-abs(weight - new_logs[slot]))
            total = max(weight, new_logs[slot]) + math.log1p(ratio)
            kept, part = 1 / (1 + ratio), ratio / (1 + ratio)
            if weight > new_logs[slot]:
                kept, part = part, kept
            for c in range(firsts.shape[1]):
                new_firsts[slot, c] = kept * new_firsts[slot, c] + part * firsts[state, c]
            new_masks[slot], new_logs[slot] = grown, total
            bounds[slot] += math.exp(min(bound, 0.0))
    size = len(slots)
    dropped += faint * math.exp(faint_bound)
    return new_masks[:size], new_logs[:size], new_firsts[:size], bounds[:size], dropped
