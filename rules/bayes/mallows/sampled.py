"""The Mallows posterior by sampling, for any number of candidates."""

import itertools
import math
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from rules.arrays import Floats, Ints
from rules.ballots import majority
from rules.bayes import ties
from rules.bayes.mallows.likelihood import Mallows
from rules.bayes.mallows.starts import CHAINS, Starts
from rules.bayes.posterior import Posterior, Shortlist, log_odds_of, shortlist_for
from rules.budget import Budget, OutOfTime
from rules.kernels import THREADS
from rules.results.probabilities import TARGET_ERROR
from rules.solvers.kemeny import local_search
from rules.solvers.mallows import chains
from rules.solvers.mallows.spread import sampling_error, sure_leads

_WARM_UP = 2
"""Batches before the chains turn to the top places."""
_FIRST_LOOK = 8
"""Batches before the first estimate."""
_FIRST_GLANCE, _GLANCE_ERROR = 5, 0.015
"""A glance ends after so many batches if its error is this small by then."""
_TEMPER_AFTER = 1_000
"""If the chains still disagree after this many sweeps, they are given hotter copies."""
_MAX_RUNGS = 24
"""The most temperatures in a chain's ladder."""
_STEPS_PER_CALL = 30_000_000
"""The work in one kernel call. The time limit can be checked only between calls."""
_STEPS_BEFORE_ASKING = 600_000_000
"""The work, as sweeps times m² over all chains, after which another method gets its turn."""
_UPPER = 200
"""So many places at least are part of every sweep."""
_MAX_TIMES = 48
"""The most passes over the head in one sweep. By then the places below it are stale."""
_STEPS_FOR_DRAWS = 15_000_000
"""The work that `draws` gives each chain, as sweeps times m²: a few seconds in all."""


@dataclass
class _Chain:
    """A row for each rung of the ladder of temperatures, the posterior itself first."""

    orders: chains.Orders
    costs: Ints
    thetas: Floats


def sample(
    model: Mallows,
    order: Ints,
    phi: float | None,
    budget: Budget,
    seed: int = 0,
    separate: bool = True,
    seats: int = 1,
    otherwise: Callable[[], Posterior | None] | None = None,
    target: float = TARGET_ERROR,
) -> Posterior:
    """Sample until the error meets the `target` and the leaders are `separate`, or time runs out.

    Independent chains start from scattered orders and from the good one given. If they go on
    disagreeing, the posterior has several peaks, and each chain gets a ladder of hotter copies.
    If the run grows long, `otherwise` is asked once for a better answer.
    """
    sampler = _Sampler(model, _starts(model, order, seed, budget), phi, budget, seed, seats)
    posterior = None
    try:
        with ThreadPoolExecutor(THREADS) as pool:
            while True:
                posterior, mixed = sampler.look(pool, _FIRST_LOOK)
                if posterior.error <= target and (
                    not separate or ties.by_structure(model.margins, posterior.shortlist, budget)[1]
                ):
                    return posterior
                if otherwise and sampler.steps > _STEPS_BEFORE_ASKING:
                    if better := otherwise():
                        return better
                    otherwise = None
                _report(budget, posterior, seats)
                if not mixed and sampler.sweeps > _TEMPER_AFTER:
                    sampler.temper()
    except OutOfTime:
        if posterior is None:
            raise
        return posterior


def glances(
    model: Mallows, order: Ints, budget: Budget, seats: int
) -> Callable[[float], Posterior]:
    """A function from φ to the estimate of a short run, whatever its error."""
    starts = cache(partial(_starts, model, order, 0, budget))

    def glance(phi: float) -> Posterior:
        sampler = _Sampler(model, starts(), phi, budget, 0, seats)
        with ThreadPoolExecutor(THREADS) as pool:
            first = sampler.look(pool, _FIRST_GLANCE)[0]
            return first if first.error <= _GLANCE_ERROR else sampler.look(pool, _FIRST_LOOK)[0]

    return glance


def draws(model: Mallows, order: Ints, phi: float | None, budget: Budget) -> tuple[Ints, Floats]:
    """Whole orders and values of θ, by chain and then by sweep: fewer with many candidates."""
    sampler = _Sampler(model, _starts(model, order, 0, budget), phi, budget, 0, 1)
    sweeps = 2 * int(np.clip(_STEPS_FOR_DRAWS // 2 // len(order) ** 2, 12, 400))
    orders, thetas = np.empty((CHAINS, sweeps, len(order)), np.uint16), np.empty((CHAINS, sweeps))
    with ThreadPoolExecutor(THREADS) as pool:
        sampler.run(pool, sweeps // 3)
        sampler.run(pool, sweeps, (orders, thetas))
    return orders.astype(np.int64), thetas


def _starts(model: Mallows, order: Ints, seed: int, budget: Budget) -> Starts:
    budget.report("sampling")
    return Starts(model.margins, order, _seed_for(model, seed), budget)


def _seed_for(model: Mallows, seed: int) -> int:
    """The same whenever the margins are, so that a count repeats."""
    return int(np.random.default_rng([seed, zlib.crc32(model.margins.tobytes())]).integers(2**30))


def _batch_size(number: int) -> int:
    return round(6 * 1.12**number)


def _report(budget: Budget, posterior: Posterior, seats: int) -> None:
    second, first = np.sort(np.exp(posterior.log_probability))[[-seats - 1, -seats]]
    wanted = min(TARGET_ERROR, (first - second) / 2) if first > second else TARGET_ERROR
    close = posterior.error <= TARGET_ERROR
    stage = "separating-sample" if close else "sampling-to"
    # The work grows as the inverse square of the error.
    budget.report(stage, (wanted / posterior.error) ** 2, posterior.error)


class _Sampler:
    def __init__(
        self,
        model: Mallows,
        starts: Starts,
        phi: float | None,
        budget: Budget,
        seed: int,
        seats: int,
    ) -> None:
        self._model, self._order, self._phi, self._budget = model, starts.good, phi, budget
        self._margins, self._seats = model.margins, seats
        self._top_cycle = len(majority.tiers(model.margins)[0])
        self._seeds = itertools.count(_seed_for(model, seed))
        self._passes: chains.Passes = len(self._order), 0, 0
        self._batches: list[Floats] = []
        self._sizes: list[int] = []
        self.steps = 0
        """The work so far, as sweeps times m² over all chains and rungs."""
        theta = model.likeliest_theta(starts.cost) if phi is None else -math.log(phi)
        self.chains = [self._chain(start, theta) for start in starts.at(theta, seats)]

    def _chain(self, order: Ints, theta: float) -> _Chain:
        cost = local_search.cost_of(self._margins, order)
        return _Chain(order[None, :].astype(np.uint16), np.array([cost]), np.array([theta]))

    @property
    def sweeps(self) -> int:
        """Of each chain, since its ladder last changed."""
        return sum(self._sizes)

    def look(self, pool: ThreadPoolExecutor, batches: int) -> tuple[Posterior, bool]:
        """Run on, to so many `batches` at least. Gives an estimate, and if the chains mixed."""
        while True:
            sweeps = _batch_size(len(self._sizes))
            self._batches.append(self.run(pool, sweeps))
            self._sizes.append(sweeps)
            self.steps += sweeps * CHAINS * len(self.chains[0].thetas) * self._margins.size
            if len(self._sizes) == _WARM_UP:
                self._focus(self._batches[-1][:, :-1].mean(axis=0) / sweeps)
            if len(self._sizes) >= batches:
                return self._estimate()

    def _focus(self, shares: Floats) -> None:
        """Spend up to half of the work on a head that nearly always holds all who may take a seat.

        A pass over it is cheap. But it gives no chance to anyone below, so a head that is too
        short adds far more noise than it takes out.
        """
        m = len(shares)
        doubts = np.abs(shares * (1 - shares)) + 1e-12 * shares
        by_place = np.cumsum(doubts[[chain.orders[0] for chain in self.chains]].sum(axis=0))
        deepest = int(np.searchsorted(by_place, 0.95 * by_place[-1])) + 1
        head = self._seats + max(9, 2 * (deepest - self._seats) + 2)
        upper = min(m, max(_UPPER, 2 * head))
        times = min(_MAX_TIMES, upper**2 // (head * (head + 25))) if 2 * head <= m else 0
        self._passes = upper, head, times

    def run(
        self, pool: ThreadPoolExecutor, sweeps: int, records: chains.Record | None = None
    ) -> Floats:
        """Advance every chain. Each has a row in the sums that this gives, and in `records`."""
        rungs, m = self.chains[0].orders.shape
        stride, learned = max(1, _STEPS_PER_CALL // (rungs * m * m)), self._phi is None
        calls = range(0, sweeps, stride)
        seeds = [[next(self._seeds) for _ in calls] for _ in self.chains]
        sums = np.zeros((CHAINS, m + 1))

        def share(thread: int) -> None:
            for number in range(thread, CHAINS, THREADS):
                orders, thetas = (
                    (part[number] for part in records) if records else chains.UNRECORDED
                )
                for done, seed in zip(calls, seeds[number], strict=True):
                    some, record = min(stride, sweeps - done), (orders[done:], thetas[done:])
                    sums[number] += self._advance(self.chains[number], learned, some, seed, record)

        list(pool.map(share, range(THREADS)))
        return sums

    def _advance(
        self, chain: _Chain, learned: bool, sweeps: int, seed: int, record: chains.Record
    ) -> Floats:
        self._budget.check()
        likelihood = self._model.factors, self._model.powers, float(self._model.unavoidable)
        state = self._top_cycle, chain.orders, chain.costs, chain.thetas
        run = learned, sweeps, seed % 2**32, self._seats, self._passes, record
        arguments = self._margins, *state, likelihood, *run
        return chains.advance(*arguments)

    def _estimate(self) -> tuple[Posterior, bool]:
        """The posterior from all but the first fifth of the run, and whether the chains mixed."""
        batches, sizes = self._batches, self._sizes
        done = np.cumsum(sizes)
        start, middle = np.searchsorted(done, [done[-1] * 0.2, done[-1] * 0.55]) + 1
        early, late = (
            np.sum(batches[part], axis=0) / sum(sizes[part])
            for part in (slice(start, middle), slice(middle, None))
        )
        phi = self._phi or float((early + late)[:, -1].mean() / 2)
        early, late = early[:, :-1], late[:, :-1]
        shares = (early + late).mean(axis=0) / 2
        if self._seats == 1:
            # The estimates sum to 1 on average only. Dividing by their sum takes out some noise,
            # and this is that ratio's first-order expansion, chain by chain.
            scale, shares = shares.sum(), shares / shares.sum()
            early, late = (
                shares + (half - shares * half.sum(axis=1, keepdims=True)) / scale
                for half in (early, late)
            )
        error, mixed = sampling_error(early, late, sum(sizes[start:]))
        log_odds = self._log_odds(shares, phi)
        shortlist = shortlist_for(self._seats, log_odds, error=error)
        if shortlist.contenders and mixed:
            shortlist = self._narrowed(shortlist, early, late, sum(sizes[start:]))
        return Posterior(log_odds, phi, shortlist, None, "sampled", error), mixed

    def _narrowed(self, shortlist: Shortlist, early: Floats, late: Floats, n: int) -> Shortlist:
        """Compare the contenders chain by chain, from the two halves of `n` sweeps."""
        among, seats = np.array(shortlist.contenders), shortlist.seats
        among = among[np.argsort(-(early + late)[:, among].sum(axis=0), kind="stable")]
        leads = sure_leads(early[:, among], late[:, among], n, seats, self._most(among))
        is_decided = np.append(leads.all(axis=1), leads.all(axis=0))
        safe = among[:seats][is_decided[:seats]]
        return shortlist.narrowed(sorted(safe.tolist()), sorted(among[~is_decided].tolist()))

    def _most(self, among: Ints) -> float:
        """The greatest chance of a seat that any order of the others gives one of these.

        A learned θ is taken at twice the most that a chain now has.
        """
        if self._seats > 1:
            return 1.0
        theta = max(chain.thetas[0] for chain in self.chains) * (2 if self._phi is None else 1)
        best_first = -np.sort(-np.maximum(self._margins[among], 0))[:, :-1]
        return float(1 / (1 + np.exp(-theta * best_first.cumsum(axis=1)).sum(axis=1).min()))

    def _log_odds(self, shares: Floats, phi: float) -> Floats:
        """A share too small for the sums to hold gets a rough figure, which ranks the outsiders."""
        rough = self._model.rough_log_shares(self._order, -math.log(phi), self._seats)
        least = 1e-290
        if self._seats > 1:
            shares, least = np.append(shares, 1 - shares), 1e-12
        logs = np.log(np.maximum(shares, least))
        return log_odds_of(np.where(shares > least, logs, np.minimum(rough, logs)), self._seats)

    def temper(self) -> None:
        """Give each chain a ladder, unless it has one. Rungs are spaced so that swaps succeed."""
        first = self.chains[0]
        if len(first.thetas) > 1:
            return
        ladder = [float(np.median([chain.thetas[0] for chain in self.chains]))]
        scout = _Chain(first.orders.copy(), first.costs.copy(), np.array(ladder))
        molten = 1 / math.sqrt(max(1.0, (self._margins.astype(float) ** 2).sum(axis=1).mean()))
        while len(ladder) < 2 or (ladder[-1] > molten and len(ladder) < _MAX_RUNGS):
            scout.thetas[0], costs = ladder[-1], []
            for _ in range(60):
                self._advance(scout, False, 1, next(self._seeds), chains.UNRECORDED)
                costs.append(scout.costs[0])
            ladder.append(max(ladder[-1] / 3, ladder[-1] - 1.5 / (np.std(costs[20:]) + 1e-9)))
        for chain in self.chains:
            chain.orders = np.repeat(chain.orders, len(ladder), axis=0)
            chain.costs = np.repeat(chain.costs, len(ladder))
            chain.thetas = np.array([chain.thetas[0], *ladder[1:]])
        self._batches, self._sizes = [], []
