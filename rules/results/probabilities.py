"""Results with a probability for each candidate."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, Self

from rules.ballots.tally import Tally
from rules.documents import parse
from rules.prose import numbers
from rules.results.differences import ROUNDING, differs, out_of_order
from rules.results.result import Column, Result
from rules.settings import StatedSettings

Method = Literal["exact", "interpolated", "pruned", "sampled", "unfinished"]

TARGET_ERROR = 0.005
"""Given the time, no method stops with a larger error."""
ALWAYS_EXACT = 22
"""Given the time, a count of so many candidates or fewer has no error."""
_PHRASES = {
    "exact": "exact",
    "interpolated": "interpolated over φ, to {}",
    "pruned": "summed over the likely orders, to {}",
    "sampled": "sampled, to {} with 99% confidence",
}


@dataclass(frozen=True)
class ProbabilityResult(Result):
    """A probability for each candidate. The rule's model says what it is the probability of."""

    probability: dict[str, float]

    @property
    def error_bound(self) -> float:
        """How far any probability may be out. At 1, nothing is known."""
        return 0.0

    def chance(self, name: str) -> str:
        """A candidate's probability, as a percentage."""
        return numbers.percent(*self._logarithms(name), self.error_bound)

    def chance_against(self, name: str) -> str:
        """The rest, which is the risk of electing them."""
        log_probability, log_risk = self._logarithms(name)
        return numbers.percent(log_risk, log_probability, self.error_bound)

    def precise_risk(self, name: str) -> str:
        """The risk as a number, with its order of magnitude where that is known."""
        (log_probability, log_risk), error = self._logarithms(name), self.error_bound
        value = numbers.steady(math.exp(log_risk))
        if value < error:
            return "unknown" if value + error >= 1 else f"<{1.05 * (value + error):.2g}"
        if value > 0.999 and log_probability > -math.inf:
            return f">{min(0.999, math.floor(1000 * (value - error)) / 1000):g}"
        return numbers.scientific(log_risk)

    @property
    def columns(self) -> list[Column]:
        return [
            Column("probability", {name: self.chance(name) for name in self.ranking}),
            Column("risk", {name: self.precise_risk(name) for name in self.ranking}),
        ]

    def _logarithms(self, name: str) -> tuple[float, float]:
        """Of a candidate's probability, and of the rest."""
        value = self.probability[name]
        return _log(value), _log(1 - value)


def _log(value: float) -> float:
    return math.log(value) if value > 0 else -math.inf


class Logarithms(dict[str, float]):
    """Natural logarithms by name. In JSON, that of 0 is null."""

    @classmethod
    def from_json(cls, data: object) -> Self:
        given = parse(dict[str, float | None], data)
        return cls({name: -math.inf if value is None else value for name, value in given.items()})


@dataclass(frozen=True)
class BayesResult(ProbabilityResult):
    """Each candidate's posterior probability of being best, and the risk of electing them.

    The natural logarithms keep their precision where the plain values round to 0 or 1. `phi` is
    the given value or the posterior mean. `error` bounds the error of every probability, in the
    sense that `method` names.
    """

    phi: float
    method: Method
    error: float
    risk: dict[str, float]
    log_probability: Logarithms
    log_risk: Logarithms

    @property
    def final(self) -> bool:
        return self.settled and self.method != "unfinished"

    @property
    def stopped_short(self) -> bool:
        usual = TARGET_ERROR if len(self.ranking) > ALWAYS_EXACT else 0
        return not self.final or self.error > usual

    @property
    def error_bound(self) -> float:
        return self.error

    def _logarithms(self, name: str) -> tuple[float, float]:
        return self.log_probability[name], self.log_risk[name]

    def describe(self, settings: StatedSettings) -> str:
        if self.method == "unfinished":
            return "Out of time before any probability was known"
        # Rounded up, so that no more is claimed than is known.
        bound = f"±{min(1, 1.05 * max(self.error, 1e-12)):.2g}"
        return f"{self.noise(settings)}; {_PHRASES[self.method].format(bound)}"

    def noise(self, settings: StatedSettings) -> str:
        """The φ behind it."""
        learned = settings.phi == "auto"
        return f"φ ≈ {numbers.phi_value(self.phi)}, learned" if learned else f"φ = {self.phi}"

    def differences(self, found: Self, tally: Tally, seats: int) -> Iterator[str]:
        if contradiction := next(self._contradictions(seats), None):
            yield contradiction
        elif "unfinished" not in (self.method, found.method):
            error = self.error + found.error
            yield from differs("the probability", self.probability, found.probability, error)
            # An estimate of a learned φ has no stated error, and is good to a few hundredths.
            yield from differs("φ", self.phi, found.phi, 0.05 if error else 1e-6)
            if not error:
                yield from differs("the log odds", self._log_odds, found._log_odds, 1e-3)
            if len(self.ranking) <= ALWAYS_EXACT and not error:
                yield from differs("the method", self.method, found.method)

    @property
    def _log_odds(self) -> dict[str, float]:
        return {name: self.log_probability[name] - self.log_risk[name] for name in self.ranking}

    def _contradictions(self, seats: int) -> Iterator[str]:
        """Where its own fields cannot all be true."""
        errors = {"exact": (0, 0), "unfinished": (1, 1), "sampled": (1e-300, math.inf)}
        least, most = errors.get(self.method, (0, 1))
        if not least <= self.error <= most or not 0 < self.phi <= 1:
            yield f"the method “{self.method}” cannot give φ = {self.phi} with this error."
        for name in self.ranking:
            chance, (log_chance, log_risk) = self.probability[name], self._logarithms(name)
            same = math.exp(min(log_chance, 1)), 1 - self.risk[name], -math.expm1(min(log_risk, 1))
            if any(abs(chance - other) > ROUNDING for other in same):
                yield f"the probability of {name} does not fit their risk and the logarithms."
            if self.method == "unfinished" and abs(chance - seats / len(self.ranking)) > ROUNDING:
                yield "an unfinished count knows no probabilities, and this one claims some."
        for group in (self.outright, self.ranking[len(self.winners) :]):
            yield from out_of_order(group, self._log_odds, "probabilities")
