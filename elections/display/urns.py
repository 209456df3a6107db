"""An urn's run, as a chart, a triangle and a table."""

import math
from dataclasses import dataclass

import numpy as np

from elections.display import chart
from rules.tournaments.urns import Trajectory

_CORNERS = np.array(
    [[220, 28], [220 - 110, 28 + 110 * math.sqrt(3)], [220 + 110, 28 + 110 * math.sqrt(3)]]
)
_POWERS = {1: "1", 10: "10", 100: "100", 1e3: "1k", 1e4: "10k", 1e5: "100k", 1e6: "1m"}


@dataclass(frozen=True)
class Triangle:
    """Each corner is an urn that holds one colour only."""

    outline: str
    corners: list[tuple[str, int, int]]
    path: str
    optimum: list[float]
    end: list[float]


@dataclass(frozen=True)
class UrnRun:
    trajectory: Trajectory
    shown: list[int]
    """The candidates who get a line."""

    @property
    def gap(self) -> str:
        return f"{100 * self.trajectory.distance[-1]:.1f}"

    @property
    def chart(self) -> chart.Chart:
        run, game = self.trajectory, self.trajectory.game
        axis = chart.Axis(1, int(run.steps[-1]))
        shares = {game.candidates[c]: run.shares[:, c].tolist() for c in self.shown}
        return chart.Chart(
            f"The shares of the {run.urn} urn, step by step. The table below gives the last.",
            "Steps",
            axis.ticks(_POWERS),
            chart.lines([axis.x(step) for step in run.steps.tolist()], shares),
            targets=[(i, chart.y(float(game.optimal[c]))) for i, c in enumerate(self.shown)],
        )

    @property
    def triangle(self) -> Triangle | None:
        """Where there are three candidates, or the optimal strategy plays three."""
        game = self.trajectory.game
        three = [0, 1, 2] if len(game.candidates) == 3 else np.flatnonzero(game.optimal).tolist()
        if len(three) != 3:
            return None
        balls = self.trajectory.balls[:, three]
        path = (balls / balls.sum(axis=1, keepdims=True) @ _CORNERS).round(1).tolist()
        corners = [
            (game.candidates[c], round(x), round(y) + offset)
            for c, (x, y), offset in zip(three, _CORNERS.tolist(), (-9, 20, 20), strict=True)
        ]
        optimum = (game.optimal[three] @ _CORNERS).round(1).tolist()
        return Triangle(
            _points(_CORNERS.round(1).tolist()), corners, _points(path), optimum, path[-1]
        )


def _points(points: list[list[float]]) -> str:
    return " ".join(f"{x},{y}" for x, y in points)
