"""Kemeny's rule: the top of the order that disagrees least with the ballots."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Self

from rules.ballots.tally import Tally
from rules.budget import Budget
from rules.prose.words import counted
from rules.results.differences import differs
from rules.results.result import Result
from rules.settings import Settings, StatedSettings
from rules.solvers.kemeny.best_orders import best_orders


@dataclass(frozen=True)
class KemenyResult(Result):
    """`ranking` has `distance` disagreements with the ballots; `proven` if no order has fewer."""

    distance: int
    proven: bool
    lower_bound: int

    @property
    def final(self) -> bool:
        return self.settled and self.proven

    def describe(self, settings: StatedSettings) -> str:
        bound = f"not proven least; no fewer than {self.lower_bound:,}"
        proof = "proven least" if self.proven else bound
        return f"{counted(self.distance, 'disagreement')}, {proof}"

    def differences(self, found: Self, tally: Tally, seats: int) -> Iterator[str]:
        """Several orders may be best, so check the ranking's distance and not the ranking."""
        distance = tally.distance([tally.candidates.index(name) for name in self.ranking])
        yield from differs("the distance of the ranking", self.distance, distance)
        if self.lower_bound > min(distance, found.distance):
            yield from differs("the least distance", self.lower_bound, found.distance)
        if self.proven != (self.lower_bound == self.distance):
            yield "“proven” does not fit the distance and its lower bound."

    def leaders(self, seats: int) -> Collection[str]:
        """Those who must be among the winners: the top of the ranking, if it is proven best.

        Other winners may tie with them, at the top of other best orders.
        """
        return self.ranking[:seats] if self.proven else ()


def kemeny(tally: Tally, settings: Settings, budget: Budget) -> KemenyResult:
    """Elect everyone who is in the top places of some order W that minimises K(W).

    NP-hard. Out of time, it gives the best order found and a lower bound. Kemeny (1959).
    """
    found = best_orders(tally.margins, budget, settings.seats)
    distance = tally.distance(found.order)
    return KemenyResult(
        winners=tally.names(found.tops),
        tied=tally.names(found.tied) if found.settled else (),
        settled=found.settled,
        ranking=tally.names(found.order),
        distance=distance,
        proven=found.gap == 0,
        lower_bound=distance - found.gap,
    )
