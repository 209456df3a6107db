"""The heat map of candidates against their true places."""

import math
from dataclasses import dataclass

from elections.display.noise import rough
from rules.wording.prose import ResultPart

_SHOWN = 10
_SHADES = 6


@dataclass(frozen=True)
class PlaceRow:
    """Each cell is a probability as text, and its shade from 0."""

    name: str
    cells: list[tuple[str, int]]
    average: str


def place_rows(truth: ResultPart) -> list[PlaceRow]:
    """The leaders, and as many places."""
    return [
        PlaceRow(
            name,
            [(rough(p), math.ceil(_SHADES * p) if p >= 0.01 else 0) for p in chances[:_SHOWN]],
            f"{truth['expected_rank'][name]:.1f}",
        )
        for name, chances in zip(truth["leaders"][:_SHOWN], truth["places"], strict=False)
    ]
