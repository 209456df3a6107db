"""The layout of a chart of shares, as lines over a logarithmic axis."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

WIDTH, HEIGHT = 440, 250
LEFT, RIGHT, TOP, BOTTOM = 48, 425, 12, 208
STYLES = 8
"""The line styles in static/css/figures.css, which differ in dashes as well as in colour."""


@dataclass(frozen=True)
class Line:
    name: str
    style: int
    points: str


@dataclass(frozen=True)
class Axis:
    """From `start` at the left to `end` at the right, both above 0, evenly in the logarithm."""

    start: float
    end: float

    def x(self, value: float) -> float:
        share = math.log(max(value, 1e-300) / self.start) / math.log(self.end / self.start)
        return round(LEFT + (RIGHT - LEFT) * min(1, max(0, share)), 1)

    def ticks(self, labels: Mapping[float, str]) -> list[tuple[float, str]]:
        """The labels that fall on the axis and have room."""
        low, high = sorted((self.start, self.end))
        placed: list[tuple[float, str]] = []
        for value, text in labels.items():
            room = not placed or self.x(value) - placed[-1][0] > 4 * len(text + placed[-1][1]) + 6
            if low * 0.999 <= value <= high * 1.001 and room:
                placed.append((self.x(value), text))
        return placed


def y(share: float) -> float:
    """The height of a share."""
    return round(BOTTOM - (BOTTOM - TOP) * share, 1)


def lines(xs: Sequence[float], shares: Mapping[str, Iterable[float]]) -> list[Line]:
    """A line for each name."""
    return [
        Line(name, i % STYLES, " ".join(f"{x},{y(s)}" for x, s in zip(xs, series, strict=True)))
        for i, (name, series) in enumerate(shares.items())
    ]


@dataclass(frozen=True)
class Chart:
    """`band` is a shaded stretch's left edge and width. `marks` are upright lines, by x."""

    description: str
    x_label: str
    ticks: list[tuple[float, str]]
    lines: list[Line]
    band: tuple[float, float] | None = None
    marks: list[float] = field(default_factory=list)
    targets: list[tuple[int, float]] = field(default_factory=list)
    """Level lines, each a style and a height."""

    frame = {
        "width": WIDTH,
        "height": HEIGHT,
        "left": LEFT,
        "right": RIGHT,
        "top": TOP,
        "bottom": BOTTOM,
    }
    levels = [(y(share / 100), share) for share in range(0, 101, 25)]
