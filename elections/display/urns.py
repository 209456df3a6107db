"""Two urns' runs, as charts, triangles, a table and sentences that are read off those runs."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from elections.display import chart
from rules.arrays import Ints
from rules.ballots import majority
from rules.prose import labels
from rules.prose.numbers import share
from rules.prose.words import listed
from rules.tournaments.games import Game
from rules.tournaments.urns import Trajectory

MAX_PLAYERS = 30
"""A run is done while the visitor waits, so it must be small."""

_CORNERS = np.array(
    [[220, 28], [220 - 110, 28 + 110 * math.sqrt(3)], [220 + 110, 28 + 110 * math.sqrt(3)]]
)
_POWERS = {1: "1", 10: "10", 100: "100", 1e3: "1k", 1e4: "10k", 1e5: "100k", 1e6: "1m"}
_CORNER_LETTERS = 18


def players(margins: Ints) -> list[int]:
    """Who gets a ball: the top cycle, and the next best. Nobody, if the top cycle is too large."""
    tiers = majority.tiers(margins)
    if len(tiers[0]) > MAX_PLAYERS:
        return []
    return sorted([c for tier in tiers for c in tier][:MAX_PLAYERS])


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
    names: list[str]
    """What each candidate is called on the page."""

    @property
    def ending(self) -> str:
        """Who has the most balls at the end."""
        balls = self.trajectory.balls[-1]
        most = [self.names[c] for c in np.flatnonzero(balls == balls.max())]
        each = " each" if most[1:] else ""
        part = share(self.trajectory.shares[-1].max())
        return f"It ends with the most balls for {listed(most)}: {part}%{each}."

    @property
    def miss(self) -> float:
        """How far it ends from the aim, in points and as the page rounds it.

        Where many lotteries are optimal, the distance from one of them means nothing. What they
        share is that no candidate beats them more than half the time.
        """
        run = self.trajectory
        if run.game.strategy.is_unique:
            return float(share(run.distance[-1]))
        return float(share(max(0.0, (run.game.chances @ run.shares[-1]).max() - 0.5)))

    @property
    def verdict(self) -> str:
        """The `miss` in words. Empty where every lottery is optimal."""
        game = self.trajectory.game
        if game.strategy.is_unique:
            if not self.miss:
                return "Every share is within 0.1 points of the optimal lottery."
            return f"Its shares are up to {self.miss:.1f} points from the optimal lottery."
        if not game.margins.any():
            return ""
        return f"The best challenger beats a ball drawn from it {50 + self.miss:.1f}% of the time."

    @property
    def chart(self) -> chart.Chart:
        run, game = self.trajectory, self.trajectory.game
        axis = chart.Axis(1, int(run.steps[-1]))
        shares = {self.names[c]: run.shares[:, c].tolist() for c in self.shown}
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
        three = [0, 1, 2] if len(game.candidates) == 3 else game.strategy.support
        if len(three) != 3:
            return None
        balls = self.trajectory.balls[:, three]
        path = (balls / balls.sum(axis=1, keepdims=True) @ _CORNERS).round(1).tolist()
        names = [game.candidates[c] for c in three]
        short = labels.short(names, _CORNER_LETTERS).values()
        corners = [
            (name, round(x), round(y) + offset)
            for name, (x, y), offset in zip(short, _CORNERS.tolist(), (-9, 20, 20), strict=True)
        ]
        optimum = (game.optimal[three] @ _CORNERS).round(1).tolist()
        return Triangle(
            _points(_CORNERS.round(1).tolist()), corners, _points(path), optimum, path[-1]
        )


class UrnRace:
    """The two-draw and the three-draw urn on one game. `short` has any names to abbreviate."""

    def __init__(self, two: Trajectory, three: Trajectory, short: Mapping[str, str]) -> None:
        self.game: Game = two.game
        self._both = two, three
        self._names = [short.get(name, name) for name in self.game.candidates]

    @cached_property
    def shown(self) -> list[int]:
        """Those who get a line: first any whom the sentences rest on, then the largest shares."""
        ends = [run.shares[-1] for run in self._both]
        largest = np.argsort(-np.max([self.game.optimal, *ends], axis=0), kind="stable").tolist()
        needed = [int(v.argmax()) for end in ends for v in (end, abs(end - self.game.optimal))]
        chosen = list(dict.fromkeys(needed + largest))[: chart.STYLES]
        return sorted(chosen, key=lambda c: (-self.game.optimal[c], c))

    @cached_property
    def runs(self) -> list[UrnRun]:
        return [UrnRun(run, self.shown, self._names) for run in self._both]

    @property
    def rows(self) -> list[tuple[str, list[str]]]:
        """For each line, its optimal share and its last in each urn."""
        shares = [self.game.optimal, *(run.shares[-1] for run in self._both)]
        return [(self._names[c], [f"{share(each[c])}%" for each in shares]) for c in self.shown]

    @property
    def finding(self) -> str:
        """Which urn did better."""
        if not self.game.margins.any():
            return "There is nothing to learn here."
        two, three = (run.miss for run in self.runs)
        if two == three:
            return "In this run, the two urns end equally near."
        return f"In this run, the {'two' if two < three else 'three'}-draw urn ends nearer."

    @property
    def aim(self) -> str:
        """What the urns are trying to learn."""
        strategy = self.game.strategy
        played = [self._names[c] for c in strategy.support]
        if not self.game.margins.any():
            return (
                "Every comparison is an even chance, so every lottery is optimal, "
                "and luck decides where each urn ends."
            )
        if not strategy.is_unique:
            return (
                "Many lotteries are optimal, and an urn may head for any of them. "
                "No challenger beats one of them more than 50% of the time."
            )
        if not played[1:]:
            return f"{played[0]} beats every rival, and so has all of the optimal lottery."
        return f"Majorities run in a circle, and the optimal lottery mixes {listed(played)}."


def _points(points: list[list[float]]) -> str:
    return " ".join(f"{x},{y}" for x, y in points)
