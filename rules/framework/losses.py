"""Losses. Each turns a belief into the choices of least expected loss, which is their risk."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import numpy as np

from rules.arrays import Floats, descending
from rules.budget import Budget
from rules.errors import InputError
from rules.framework.beliefs import Belief, Order
from rules.solvers.kemeny.ordering import good_order
from rules.solvers.mallows.subsets import Subsets

Choice = TypeVar("Choice", bound=Hashable)

_ROUNDING = 1e-9
"""Risks this close, relative to the largest, count as equal."""
_PROVEN_CANDIDATES = 20
"""The most candidates for which the best ranking is found exactly."""


@dataclass(frozen=True)
class Decision(Generic[Choice]):
    """The `choices` of least risk, any within 10⁻⁹ of them included, and the risk of each choice.

    Unless it is `exact`, it rests on a sample or on a search with no proof.
    """

    choices: tuple[Choice, ...]
    risk: dict[Choice, float]
    exact: bool


class Loss(Protocol[Choice]):
    """Anything that decides from a belief."""

    def decide(self, belief: Belief) -> Decision[Choice]:
        """The choices of least expected loss."""


def least(
    choices: Sequence[Choice], risks: Floats, exact: bool, seats: int = 1
) -> Decision[Choice]:
    """The decision that takes the `seats` choices of least risk."""
    rising = np.array(descending(-risks / (np.abs(risks).max() or 1)))
    last = risks[rising[seats - 1]]
    taken = rising[risks[rising] <= last + _ROUNDING * np.abs(risks).max()]
    risk = dict(zip(choices, risks.tolist(), strict=True))
    return Decision(tuple(choices[i] for i in taken), risk, exact)


@dataclass(frozen=True)
class PlaceLoss:
    """Elects candidates, at a `cost` for each that depends on their true place, from 1."""

    cost: Callable[[int], float]
    seats: int = 1

    def decide(self, belief: Belief) -> Decision[str]:
        """The candidates of least expected cost."""
        m = len(belief.candidates)
        if not 1 <= self.seats <= m:
            raise InputError(f"Seats must be from 1 to {m:,}, not {self.seats}.")
        return least(belief.candidates, self._risks(belief), not belief.error, self.seats)

    def _risks(self, belief: Belief) -> Floats:
        places = range(1, len(belief.candidates) + 1)
        return belief.places @ np.array([self.cost(place) for place in places], float)


class _TopLoss(PlaceLoss):
    def _risks(self, belief: Belief) -> Floats:
        return 1 - belief.on_top(self.seats) if belief.on_top else super()._risks(belief)


def top(seats: int) -> PlaceLoss:
    """Elects this many, at a loss of 1 for each who is not truly among that many best."""
    return _TopLoss(lambda place: place > seats, seats)


BEST = top(1)
"""Gives f_B¹ in Mallows' model, f_B² in Condorcet's, and the rule `thurstone` in Thurstone's."""

RANK = PlaceLoss(float)
"""Elects the candidate of least expected true place."""


class KendallLoss:
    """Chooses a whole ranking, at a loss of 1 for each pair that it has the wrong way round."""

    def decide(self, belief: Belief, budget: Budget | None = None) -> Decision[Order]:
        """One best ranking: Kemeny's rule on the pair probabilities. Proven up to 20 candidates."""
        margins = np.round((belief.pairs - belief.pairs.T) / _ROUNDING).astype(np.int64)
        budget = budget or Budget()
        proven = len(margins) <= _PROVEN_CANDIDATES
        if proven:
            recursion = Subsets(margins, budget)
            order = recursion.best_order(recursion.least_costs())[0]
        else:
            order = good_order(margins, budget).tolist()
            budget.check()
        ranking = tuple(belief.candidates[c] for c in order)
        risk = float(np.tril(belief.pairs[np.ix_(order, order)]).sum())
        return Decision((ranking,), {ranking: risk}, proven and not belief.error)


KENDALL = KendallLoss()


@dataclass(frozen=True)
class OrderLoss(Generic[Choice]):
    """Any `choices` at all, each with a `cost(choice, true_order)`."""

    choices: Collection[Choice]
    cost: Callable[[Choice, Order], float]

    def decide(self, belief: Belief) -> Decision[Choice]:
        """Averages over every order up to 8 candidates, and over a sample beyond."""
        if belief.truths is None:
            raise InputError("This loss needs a model whose truth is an order, such as Mallows'.")
        truths, choices = belief.truths(), list(self.choices)
        risks = np.zeros(len(choices))
        for row, probability in zip(truths.orders, truths.probability, strict=True):
            order = tuple(belief.candidates[c] for c in row.tolist())
            risks += probability * np.array([self.cost(choice, order) for choice in choices])
        return least(choices, risks, truths.exact)


def minimax_regret(beliefs: Iterable[Belief], loss: Loss[Choice]) -> Decision[Choice]:
    """The one choice whose risk is never far above the least, such as over beliefs at many φ.

    The decision's `risk` is each choice's largest regret.
    """
    decisions = [loss.decide(belief) for belief in beliefs]
    if not decisions or any(d.risk.keys() != decisions[0].risk.keys() for d in decisions):
        raise InputError("Regret needs some beliefs, and a risk for every choice under each.")
    choices = list(decisions[0].risk)
    risks = np.array([[decision.risk[choice] for choice in choices] for decision in decisions])
    return least_regret(choices, risks, all(decision.exact for decision in decisions))


def least_regret(choices: Sequence[Choice], risks: Floats, exact: bool) -> Decision[Choice]:
    """Minimax regret from a row of risks for each belief."""
    return least(choices, (risks - risks.min(axis=1, keepdims=True)).max(axis=0), exact)
