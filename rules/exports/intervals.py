"""Where qualities and their intervals stand on a shared axis, for pages and drawings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from rules.prose import numbers
from rules.results.qualities import QualityResult

_MARGIN = 0.02
"""The share of the axis that is left free at each end, so that no dot is cut off."""


@dataclass(frozen=True)
class Mark:
    """Positions in hundredths of the axis, written for markup. `zero` is the average's."""

    quality: str
    low: str
    high: str
    zero: str


@dataclass(frozen=True)
class Axis:
    low: float
    high: float

    @classmethod
    def over(cls, lows: Iterable[float], highs: Iterable[float]) -> Self:
        """One that holds these intervals, and the average."""
        return cls(min(0, *lows, -1e-9), max(0, *highs, 1e-9))

    def mark(self, quality: float, low: float, high: float) -> Mark:
        """
        >>> Axis.over([-1], [3]).mark(1, -1, 3)
        Mark(quality='50.0', low='2.0', high='98.0', zero='26.0')
        """
        shares = ((value - self.low) / (self.high - self.low) for value in (quality, low, high, 0))
        return Mark(*(numbers.length(_MARGIN + (1 - 2 * _MARGIN) * share) for share in shares))


def marks_of(result: QualityResult, names: Sequence[str]) -> dict[str, Mark]:
    """Of some candidates, on an axis that just holds them."""
    axis = Axis.over((result.low[name] for name in names), (result.high[name] for name in names))
    return {n: axis.mark(result.quality[n], result.low[n], result.high[n]) for n in names}
