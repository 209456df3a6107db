"""What is believed of the truth, before the ballots and after them."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from rules.arrays import Floats, Ints
from rules.budget import Budget
from rules.errors import InputError
from rules.solvers.numerics.interpolation import Interpolant
from rules.solvers.numerics.quadrature import integrate, log_sum

Order = tuple[str, ...]

_LOG_ZERO = -1e12
"""Stands for the log of 0, since the integral compares logs by their differences."""
_CONVERGED = 1e-12
"""A mean over φ is done when three more values in a row have each moved it by less than this."""


@dataclass(frozen=True)
class Prior:
    """A density for φ, and a weight for each true order. Neither need sum to 1. None is uniform."""

    phi: Callable[[float], float] | None = None
    order: Callable[[Order], float] | None = None

    def phi_weights(self, thetas: Floats) -> Floats:
        """The density at each φ = e^−θ."""
        phis = np.minimum(np.exp(-thetas), np.nextafter(1, 0)).tolist()
        return _weights(map(self.phi, phis)) if self.phi else np.ones(len(thetas))

    def order_weights(self, candidates: Order, orders: Ints) -> Floats:
        """The weight of each row of `orders`."""
        if self.order is None:
            return np.ones(len(orders))
        return _weights(self.order(tuple(candidates[c] for c in row)) for row in orders.tolist())


UNIFORM = Prior()


def _weights(values: Iterable[float]) -> Floats:
    weights = np.fromiter(values, float)
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError("A prior must give finite numbers, 0 or more.")
    return weights


def no_weight() -> InputError:
    """The error for a prior that rules out everything."""
    return InputError("The prior gives no weight to anything that these ballots make likely.")


@dataclass(frozen=True, eq=False)
class Noise:
    """The posterior of φ, as values of θ = −log φ with probabilities that sum to 1."""

    thetas: Floats
    probability: Floats

    @classmethod
    def of(
        cls, phi: float | None, log_weight: Callable[[Floats], Floats], prior: Prior, budget: Budget
    ) -> Self:
        """The given φ alone, or the nodes of the integral of the prior times e^`log_weight(θ)`."""
        if phi is not None:
            return cls(np.array([-math.log(phi)]), np.ones(1))

        def joint(thetas: Floats) -> Floats:
            density = prior.phi_weights(thetas)
            logs = np.log(density, where=density > 0, out=np.full(len(thetas), _LOG_ZERO))
            return log_weight(thetas) + logs

        found = integrate(lambda thetas: (joint(thetas), np.zeros((1, len(thetas)))), budget)
        logs = joint(found.thetas) + np.log(found.thetas * found.widths) - found.thetas
        if not prior.phi_weights(found.thetas[[logs.argmax()]]).any():
            raise no_weight()
        probability = np.exp(logs - log_sum(logs))
        return cls(found.thetas[probability > 1e-13], probability[probability > 1e-13])

    @property
    def mean(self) -> float:
        """The posterior mean of φ."""
        return float(np.exp(-self.thetas) @ self.probability)

    def mean_of(self, probabilities: Callable[[float], Floats]) -> Floats:
        """The posterior mean of a costly, smooth function of θ.

        It is interpolated through values that are each taken where the error would weigh most.
        """
        points, known, changes = np.log(self.thetas), dict[int, Floats](), list[float]()
        at = int(self.probability.argmax())
        mean = known[at] = probabilities(self.thetas[at])
        curve = Interpolant(mean.size)
        curve.add(points[at], mean.ravel())
        while 2 * len(known) < len(points):
            at = int((np.log(self.probability) + curve.log_reach(points)).argmax())
            known[at] = probabilities(self.thetas[at])
            curve.add(points[at], known[at].ravel())
            before, mean = mean, (curve(points) @ self.probability).reshape(mean.shape)
            changes.append(np.abs(mean - before).max())
            if len(changes) >= 3 and max(changes[-3:]) < _CONVERGED:
                return mean.clip(0, 1)
        each = [known[i] if i in known else probabilities(t) for i, t in enumerate(self.thetas)]
        return np.tensordot(self.probability, each, 1)

    @property
    def supported(self) -> tuple[float, float]:
        """The central 95% of the posterior of φ."""
        rising = np.argsort(-self.thetas)
        below = np.cumsum(self.probability[rising]) - self.probability[rising] / 2
        # Between nodes, the log odds of a tail are nearly a straight line.
        odds = np.log(np.maximum(below, 1e-15) / np.maximum(1 - below, 1e-15))
        edge = math.log(0.975 / 0.025)
        low, high = np.exp(-np.interp([-edge, edge], odds, self.thetas[rising])).tolist()
        return low, high


@dataclass(frozen=True, eq=False)
class Truths:
    """Orders, a row each, with their probabilities: all that there are if `exact`, or a sample."""

    orders: Ints
    probability: Floats
    exact: bool

    def places(self, among: Ints) -> Floats:
        """[i, r]: the probability that candidate `among[i]` is in place r."""
        size = self.orders.shape[1]
        return np.array([np.bincount(row, self.probability, size) for row in self._ranks(among)])

    def pairs(self, among: Ints, budget: Budget | None = None) -> Floats:
        """[i, j]: the probability that `among[i]` is above `among[j]`."""
        ranks, rows = self._ranks(among), []
        for row in ranks:
            if budget:
                budget.check()
            rows.append(np.einsum("ij,j->i", row < ranks, self.probability))
        return np.array(rows)

    def _ranks(self, among: Ints) -> np.ndarray:
        return np.argsort(self.orders, axis=1).T[among].astype(np.int16)


@dataclass(frozen=True, eq=False)
class Belief:
    """A model's posterior. `error` is 0 if it is exact, and otherwise a 99% sampling bound."""

    candidates: Order
    places: Floats = field(repr=False)
    """[c, r]: the probability that exactly r others are truly above c."""
    pairs: Floats = field(repr=False)
    """[a, b]: the probability that a is truly above b."""
    noise: Noise = field(repr=False)
    error: float = 0.0
    truths: Callable[[], Truths] | None = field(default=None, repr=False)
    """Gives the true orders themselves, in a model whose truth is an order."""
    on_top: Callable[[int], Floats] | None = field(default=None, repr=False)
    """Gives `among_best`, in a model that knows it more closely than `places` does."""

    def among_best(self, seats: int) -> Floats:
        """The probability that each candidate is truly in one of the first so many places."""
        return self.on_top(seats) if self.on_top else self.places[:, :seats].sum(axis=1)
