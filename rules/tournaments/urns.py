"""The three urns. Each step adds a ball drawn from p[2], p[3] or p[∞] of the present shares."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rules.arrays import Floats, Ints
from rules.errors import InputError
from rules.solvers.games import draws
from rules.tournaments.chain import recurrent
from rules.tournaments.games import Game

URNS = ("two-draw", "three-draw", "fast")
_MAX_WORK = 10**10
"""The limit on a run's steps times the cost of each."""


@dataclass(frozen=True, eq=False)
class Trajectory:
    """An urn's `balls`, with a row for each number of `steps` and a column for each candidate."""

    game: Game
    urn: str
    seed: int
    steps: Ints
    balls: Ints

    @property
    def shares(self) -> Floats:
        """Each candidate's share of the balls."""
        return self.balls / self.balls.sum(axis=1, keepdims=True)

    @property
    def distance(self) -> Floats:
        """The largest gap between a share and its weight in the optimal strategy."""
        return np.abs(self.shares - self.game.optimal).max(axis=1)

    def document(self) -> dict[str, Any]:
        """The trajectory, ready for `json.dumps`."""
        return {
            "urn": self.urn,
            "seed": self.seed,
            "candidates": list(self.game.candidates),
            "optimal": self.game.optimal.tolist(),
            "steps": self.steps.tolist(),
            "shares": self.shares.tolist(),
            "distance": self.distance.tolist(),
        }


def most_steps(game: Game, urn: str) -> int:
    """The longest run that is accepted. A step costs about m, or for the fast urn m³."""
    if urn not in URNS:
        raise InputError(f"“{urn}” is not an urn. Choose from {', '.join(URNS)}.")
    cost = len(recurrent(game.chances)) ** 3 if urn == "fast" else len(game.candidates)
    return _MAX_WORK // max(cost, 100)


def run(game: Game, urn: str, steps: int, *, seed: int = 0, density: int = 60) -> Trajectory:
    """Run an urn from one ball each, and keep up to `density` states for each tenfold growth.

    They are evenly spaced in the logarithm of time, as the two-draw urn's circuits are.

    >>> from rules.tournaments.games import CYCLES
    >>> run(CYCLES["three"].game, "three-draw", 1000, density=1).steps.tolist()
    [0, 1, 10, 100, 1000]
    """
    most = most_steps(game, urn)
    if not 1 <= steps <= most:
        raise InputError(f"The {urn} urn can run 1 to {most:,} steps here, not {steps:,}.")
    if seed < 0 or density < 1:
        raise InputError("The seed must be 0 or more, and the density 1 or more.")
    powers = np.arange(0, np.log10(steps) * density) / density
    stops = np.unique([0, *(10**powers).round(), steps]).astype(np.int64)
    chances, rng = game.chances, np.random.default_rng(seed)
    start = np.ones(len(chances), np.int64)
    if urn == "fast":
        top, balls = recurrent(chances), np.tile(start, (len(stops), 1))
        balls[:, top] = draws.run_fast(chances[np.ix_(top, top)], start[top], stops, rng)
    else:
        balls = draws.run_drawing(chances, start, 2 if urn == "two-draw" else 3, stops, rng)
    return Trajectory(game, urn, seed, stops, balls)
