"""Each leader's probability across φ, as a chart and in words."""

import math
from dataclasses import dataclass

from elections.display import chart
from rules import RULES
from rules.models.curve import Curve
from rules.prose.numbers import phi_value, rough
from rules.prose.words import listed

_TICKS = (0.01, 0.25, 0.5, 0.75, 0.9, 0.97, 0.99, 0.997, 0.999, 0.9999, 0.99999, 0.999999)
_ROWS = 8


def _theta(phi: float) -> float:
    return -math.log(min(max(phi, 1e-300), 1 - 1e-15))


@dataclass(frozen=True)
class AcrossNoise:
    curve: Curve

    @property
    def rule(self) -> str:
        return RULES[self.curve.rule].label

    @property
    def supported(self) -> str:
        low, high = self.curve.supported
        more = max(0, math.ceil(-math.log10(max(high - low, 1e-9))) + 1)
        ends = [phi_value(end) for end in (low, high)]
        return " to ".join(
            ends if ends[0] != ends[1] else (f"{end:.{more}f}" for end in (low, high))
        )

    @property
    def winners(self) -> str:
        """Who wins where."""
        stretches = self.curve.stretches
        if not stretches:
            return "The leaders are too close to tell apart."
        if not stretches[1:]:
            return f"At every φ shown, the choice is {listed(stretches[0].winners)}."
        parts = [
            f"{listed(part.winners)} for φ "
            + ("" if not part.low else f"from {phi_value(part.low)} ")
            + ("upwards" if part.high == 1 else f"up to {phi_value(part.high)}")
            for part in stretches
        ]
        return f"The choice changes: {'; '.join(parts)}."

    @property
    def chart(self) -> chart.Chart:
        thetas = list(map(_theta, self.curve.phi))
        axis = chart.Axis(thetas[0], thetas[-1])
        left, right = (axis.x(_theta(end)) for end in self.curve.supported)
        return chart.Chart(
            f"Each leader's probability as φ rises. {self.winners}",
            "φ: from reliable voters to guessing ones",
            axis.ticks({_theta(phi): str(phi) for phi in _TICKS}),
            chart.lines(list(map(axis.x, thetas)), self.curve.probability),
            band=(left, round(max(2, right - left), 1)),
            marks=[axis.x(_theta(part.low)) for part in self.curve.stretches[1:]],
        )

    @property
    def table(self) -> list[tuple[str, list[str]]]:
        """The chart's text equivalent."""
        phis, series = self.curve.phi, self.curve.probability.values()
        chosen = sorted({round(row * (len(phis) - 1) / (_ROWS - 1)) for row in range(_ROWS)})
        return [(phi_value(phis[i]), [rough(line[i]) for line in series]) for i in chosen]
