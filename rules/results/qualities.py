"""Results with a quality for each candidate."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal, Self

import numpy as np

from rules.ballots.tally import Tally
from rules.documents import field_names
from rules.prose import numbers
from rules.results.differences import differs
from rules.results.probabilities import ProbabilityResult
from rules.results.result import Column
from rules.settings import StatedSettings

INTERVAL = 0.9
"""The probability that a true quality lies between `low` and `high`."""
_DRIFT = 1e-3
"""More than two machines' rounding can grow to, over the rounds of a fit."""


@dataclass(frozen=True)
class QualityResult(ProbabilityResult):
    """Each candidate's probability of deserving a seat, and their quality with an interval.

    A quality of 0 is the candidates' average, and 1 is the usual spread between them. `noise` is
    how far a voter's impression usually strays, in the same units. `same_winners` is the
    probability that just these winners are the best. The `method` is `tally` where the ballots were
    too many and too long to read one by one. `error` bounds the sampling error of a probability.
    """

    risk: dict[str, float]
    quality: dict[str, float]
    low: dict[str, float]
    high: dict[str, float]
    noise: float
    same_winners: float
    method: Literal["ballots", "tally"]
    error: float

    @property
    def error_bound(self) -> float:
        return self.error

    def _logarithms(self, name: str) -> tuple[float, float]:
        """No sample shows that something cannot happen."""
        least = math.log(1e-15) if self.error else -math.inf
        log_probability, log_risk = super()._logarithms(name)
        return max(log_probability, least), max(log_risk, least)

    def interval(self, name: str) -> str:
        """Of a candidate's quality."""
        return f"{signed(self.low[name])} to {signed(self.high[name])}"

    @property
    def pairs_in_order(self) -> float:
        """The share of pairs that the qualities are expected to have the right way round.

        A result has no covariances. So the m errors are taken as independent but for summing to
        zero, which makes the variance of a difference m / (m − 1) times the sum of the two.
        """
        m = len(self.ranking)
        if m < 2:
            return 1.0
        mean = np.array([self.quality[name] for name in self.ranking])
        reach = np.array([self.high[name] for name in self.ranking]) - mean
        variance = (reach / NormalDist().inv_cdf((1 + INTERVAL) / 2)) ** 2 * m / (m - 1)
        a, b = np.triu_indices(m, 1)
        gaps = abs(mean[a] - mean[b]) / np.sqrt(2 * (variance[a] + variance[b]))
        return (1 + sum(map(math.erf, gaps.tolist())) / len(gaps)) / 2

    @property
    def columns(self) -> list[Column]:
        return [
            *super().columns,
            Column("quality", {name: signed(self.quality[name]) for name in self.ranking}),
            Column(
                f"{INTERVAL:.0%} interval", {name: self.interval(name) for name in self.ranking}
            ),
        ]

    def describe(self, settings: StatedSettings) -> str:
        source = "; from the pairwise counts alone" if self.method == "tally" else ""
        return f"noise ≈ {numbers.steady(self.noise):.2g} times the spread, learned{source}"

    def differences(self, found: Self, tally: Tally, seats: int) -> Iterator[str]:
        for name in field_names(QualityResult):
            if name not in ("winners", "tied"):
                yield from differs(f"“{name}”", getattr(self, name), getattr(found, name), _DRIFT)


def signed(quality: float) -> str:
    """
    >>> signed(0.5), signed(-1.234), signed(-1e-17)
    ('+0.50', '−1.23', '0.00')
    """
    rounded = round(numbers.steady(quality), 2)
    return numbers.local(f"{rounded:+.2f}" if rounded else "0.00").replace("-", "−")
