"""The Mallows posterior by sampling, for any number of candidates."""

import itertools
import math
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from rules.arrays import Floats, Ints
from rules.ballots import majority
from rules.bayes import ties
from rules.bayes.mallows.likelihood import Mallows
from rules.bayes.posterior import Posterior, log_odds_of, shortlist_for
from rules.budget import Budget, OutOfTime
from rules.kernels import THREADS
from rules.results.probabilities import TARGET_ERROR
from rules.solvers.kemeny import local_search
from rules.solvers.kemeny.ordering import Search
from rules.solvers.mallows import chains
from rules.solvers.mallows.spread import sampling_error

_CHAINS = 32
_FIRST_LOOK = 8
"""Batches before the first estimate."""
_TEMPER_AFTER = 1_000
"""If the chains still disagree after this many sweeps, they are given hotter copies."""
_MAX_RUNGS = 24
"""The most temperatures in a chain's ladder."""
_STEPS_PER_CALL = 30_000_000
"""The work in one kernel call. The time limit can be checked only between calls."""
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
) -> Posterior:
    """Sample until the error is small and the leaders are `separate`, or time runs out.

    Independent chains start from scattered orders and from the good one given. If they go on
    disagreeing, the posterior has several peaks, and each chain gets a ladder of hotter copies.
    """
    sampler = _Sampler(model, order, phi, budget, seed, seats)
    posterior = None
    batches: list[Floats] = []
    sizes: list[int] = []
    try:
        with ThreadPoolExecutor(THREADS) as pool:
            while True:
                sizes.append(_batch_size(len(sizes)))
                batches.append(np.array(list(pool.map(sampler.batch(sizes[-1]), sampler.chains))))
                if len(sizes) < _FIRST_LOOK:
                    continue
                posterior, mixed = sampler.estimate(batches, sizes)
                apart = ties.by_structure(model.margins, posterior.shortlist, budget)[1]
                if (apart or not separate) and posterior.error <= TARGET_ERROR:
                    return posterior
                _report(budget, posterior, seats)
                if not mixed and sum(sizes) > _TEMPER_AFTER and sampler.temper():
                    batches, sizes = [], []
    except OutOfTime:
        if posterior is None:
            raise
        return posterior


def glance(model: Mallows, order: Ints, phi: float, budget: Budget, seats: int) -> Posterior:
    """The first estimate that `sample` would make, whatever its error."""
    sampler = _Sampler(model, order, phi, budget, 0, seats)
    sizes = [_batch_size(number) for number in range(_FIRST_LOOK)]
    with ThreadPoolExecutor(THREADS) as pool:
        batches = [np.array(list(pool.map(sampler.batch(n), sampler.chains))) for n in sizes]
    return sampler.estimate(batches, sizes)[0]


def draws(model: Mallows, order: Ints, phi: float | None, budget: Budget) -> tuple[Ints, Floats]:
    """Whole orders and values of θ, by chain and then by sweep: fewer with many candidates."""
    sampler = _Sampler(model, order, phi, budget, 0, 1)
    sweeps = 2 * int(np.clip(_STEPS_FOR_DRAWS // 2 // len(order) ** 2, 12, 400))
    warm_up, steps = sampler.batch(sweeps // 3), [sampler.batch(1) for _ in range(sweeps)]

    def run(chain: _Chain) -> tuple[Ints, Floats]:
        orders, thetas = np.empty((sweeps, len(order)), np.int64), np.empty(sweeps)
        warm_up(chain)
        for sweep, step in enumerate(steps):
            step(chain)
            orders[sweep], thetas[sweep] = chain.orders[0], chain.thetas[0]
        return orders, thetas

    with ThreadPoolExecutor(THREADS) as pool:
        orders, thetas = zip(*pool.map(run, sampler.chains), strict=True)
    return np.array(orders), np.array(thetas)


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
        self, model: Mallows, order: Ints, phi: float | None, budget: Budget, seed: int, seats: int
    ) -> None:
        self._model, self._order, self._phi, self._budget = model, order, phi, budget
        self._margins, self._seats = model.margins, seats
        self._top_cycle = len(majority.tiers(model.margins)[0])
        self._random = np.random.default_rng([seed, zlib.crc32(model.margins.tobytes())])
        self._seeds = itertools.count(int(self._random.integers(2**30)))
        best = local_search.cost_of(self._margins, order)
        theta = model.likeliest_theta(best) if phi is None else -math.log(phi)
        budget.report("sampling")
        self.chains = [self._chain(start, theta) for start in self._starts(theta, best)]

    def _starts(self, theta: float, best: int) -> list[Ints]:
        """Scattered local optima, with the good order in place of a quarter and of the poor ones.

        A start so poor that m! orders like it would weigh nothing can only trap its chain. But
        if poor starts have other leaders and the good order cannot be proven, it may itself be a
        trap. They then stay, so that the chains' disagreement shows.
        """
        margins, good, m = self._margins, self._order, len(self._order)
        starts, rivals = [good] * _CHAINS, {}
        for number in range(_CHAINS):
            self._budget.check()
            if number % 4:
                start = local_search.improved(
                    margins, self._random.permutation(m), 0, 0, self._budget
                )
                if theta * (local_search.cost_of(margins, start) - best) < math.lgamma(m + 1) + 20:
                    starts[number] = start
                elif set(start[: self._seats]) != set(good[: self._seats]):
                    rivals[number] = start
        if not rivals:
            return starts
        search = Search(margins, self._budget, good)
        search.relax()
        kept = rivals if theta * (search.cost - search.bound) > 1 else {}
        starts = [search.order if start is good else start for start in starts]
        return [kept.get(number, start) for number, start in enumerate(starts)]

    def _chain(self, order: Ints, theta: float) -> _Chain:
        cost = local_search.cost_of(self._margins, order)
        return _Chain(order[None, :].astype(np.uint16), np.array([cost]), np.array([theta]))

    def batch(self, sweeps: int) -> Callable[[_Chain], Floats]:
        """A function that advances any chain by this many sweeps, and gives its sums."""
        rungs, m = self.chains[0].orders.shape
        stride = max(1, _STEPS_PER_CALL // (rungs * m * m))
        calls = [min(stride, sweeps - done) for done in range(0, sweeps, stride)]
        seeds = {id(chain): [next(self._seeds) for _ in calls] for chain in self.chains}

        def run(chain: _Chain) -> Floats:
            pairs = zip(calls, seeds[id(chain)], strict=True)
            return np.sum(
                [self._advance(chain, self._phi is None, *pair) for pair in pairs], axis=0
            )

        return run

    def _advance(self, chain: _Chain, learned: bool, sweeps: int, seed: int) -> Floats:
        self._budget.check()
        likelihood = self._model.factors, self._model.powers, float(self._model.unavoidable)
        state = self._top_cycle, chain.orders, chain.costs, chain.thetas
        return chains.advance(
            self._margins, *state, likelihood, learned, sweeps, seed % 2**32, self._seats
        )

    def estimate(self, batches: list[Floats], sizes: list[int]) -> tuple[Posterior, bool]:
        """The posterior from all but the first fifth of the run, and whether the chains mixed."""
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
        return Posterior(log_odds, phi, shortlist, None, "sampled", error), mixed

    def _log_odds(self, shares: Floats, phi: float) -> Floats:
        """A share too small for the sums to hold gets a rough figure, which ranks the outsiders."""
        rough = self._model.rough_log_shares(self._order, -math.log(phi), self._seats)
        least = 1e-290
        if self._seats > 1:
            shares, least = np.append(shares, 1 - shares), 1e-12
        logs = np.log(np.maximum(shares, least))
        return log_odds_of(np.where(shares > least, logs, np.minimum(rough, logs)), self._seats)

    def temper(self) -> bool:
        """Give each chain a ladder, unless it has one. Rungs are spaced so that swaps succeed."""
        first = self.chains[0]
        if len(first.thetas) > 1:
            return False
        ladder = [float(np.median([chain.thetas[0] for chain in self.chains]))]
        scout = _Chain(first.orders.copy(), first.costs.copy(), np.array(ladder))
        molten = 1 / math.sqrt(max(1.0, (self._margins.astype(float) ** 2).sum(axis=1).mean()))
        while len(ladder) < 2 or (ladder[-1] > molten and len(ladder) < _MAX_RUNGS):
            scout.thetas[0], costs = ladder[-1], []
            for _ in range(60):
                self._advance(scout, False, 1, next(self._seeds))
                costs.append(scout.costs[0])
            ladder.append(max(ladder[-1] / 3, ladder[-1] - 1.5 / (np.std(costs[20:]) + 1e-9)))
        for chain in self.chains:
            chain.orders = np.repeat(chain.orders, len(ladder), axis=0)
            chain.costs = np.repeat(chain.costs, len(ladder))
            chain.thetas = np.array([chain.thetas[0], *ladder[1:]])
        return True
