"""The heat map of candidates against their true places."""

import math
from dataclasses import dataclass

from rules.models.truth import Truth
from rules.prose.numbers import rough, steady

_SHOWN = 10
_SHADES = 6


@dataclass(frozen=True)
class PlaceRow:
    """Each cell is a probability as text, and its shade from 0."""

    name: str
    cells: list[tuple[str, int]]
    average: str


def place_rows(truth: Truth) -> list[PlaceRow]:
    """The leaders, and as many places."""
    return [
        PlaceRow(
            name,
            [(rough(p), _shade(p)) for p in chances[:_SHOWN]],
            f"{steady(truth.expected_rank[name]):.1f}",
        )
        for name, chances in zip(truth.leaders[:_SHOWN], truth.places, strict=False)
    ]


def _shade(probability: float) -> int:
    return math.ceil(steady(_SHADES * probability)) if steady(probability) >= 0.01 else 0
