"""An urn that a caller drives, one comparison at a time, with no tournament known in advance."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Self

import numpy as np

from rules import limits
from rules.errors import InputError
from rules.solvers.games.draws import MAX_BALLS, draw_rivals


@dataclass(frozen=True)
class Urn:
    """An urn that is waiting for a comparison. Answering gives the next urn.

    Draws of one option against itself are played without asking. For the shares to tend to the
    maximal lottery, put each comparison to a voter who is drawn afresh.

    >>> urn = Urn.start(["Ash", "Birch", "Cedar"], seed=1)
    >>> for _ in range(100):
    ...     urn = urn.answer(min(urn.pair))
    >>> Urn.resume(urn.save()).shares["Ash"] > 0.99
    True
    """

    options: tuple[str, ...]
    draws: int
    seed: int
    comparisons: int
    balls: tuple[int, ...]
    waiting: tuple[int, ...]
    """The holder, then the challengers who are left in this step."""

    def __post_init__(self) -> None:
        size = len(self.options)
        limits.check_candidates(size)
        if size < 2 or len(set(self.options)) < size:
            raise InputError("An urn needs two options or more, each with a name of its own.")
        if self.draws not in (2, 3):
            raise InputError(f"An urn makes 2 or 3 draws a step, not {self.draws}.")
        if not isinstance(self.seed, int) or self.seed < 0:
            raise InputError(f"The seed must be a whole number, 0 or more, not {self.seed}.")

    @classmethod
    def start(cls, options: Iterable[str], *, draws: int = 3, seed: int = 0) -> Self:
        """One ball for each option. Only three draws converge where preferences run in a cycle."""
        names = tuple(options)
        empty = cls(names, draws, seed, 0, (1,) * len(names), ())
        return empty._moved_on([], empty._rng())

    @property
    def pair(self) -> tuple[str, str]:
        """The options to compare next. Show them in a random order."""
        return self.options[self.waiting[0]], self.options[self.waiting[1]]

    @property
    def shares(self) -> dict[str, float]:
        """Each option's share of the balls."""
        total = sum(self.balls)
        return {name: n / total for name, n in zip(self.options, self.balls, strict=True)}

    def answer(self, winner: str | None) -> Self:
        """The urn after `winner` has won the comparison. For a tie, None tosses a coin."""
        if winner is not None and winner not in self.pair:
            raise InputError(f"The choice is “{self.pair[0]}” or “{self.pair[1]}”, not “{winner}”.")
        answered = replace(self, comparisons=self.comparisons + 1)
        rng = answered._rng()
        holder = self.waiting[rng.integers(2) if winner is None else self.pair.index(winner)]
        return answered._moved_on([holder, *self.waiting[2:]], rng)

    def save(self) -> str:
        """The whole state as JSON. A resumed urn asks just what this one would have asked."""
        return json.dumps(asdict(self))

    @classmethod
    def resume(cls, saved: str) -> Self:
        """The urn that `save` wrote."""
        try:
            state = json.loads(saved)
            urn = cls(**state | {key: tuple(state[key]) for key in ("options", "balls", "waiting")})
            whole = (
                all(isinstance(n, int) for n in (urn.draws, urn.comparisons, *urn.balls))
                and all(isinstance(name, str) for name in urn.options)
                and urn.comparisons >= 0
                and len(urn.balls) == len(urn.options)
                and all(0 < n <= MAX_BALLS for n in urn.balls)
                and all(isinstance(c, int) and 0 <= c < len(urn.options) for c in urn.waiting)
                and 2 <= len(urn.waiting) <= urn.draws
                and urn.waiting[0] != urn.waiting[1]
            )
        except (ValueError, TypeError, KeyError):
            whole = False
        if not whole:
            raise InputError("This is not a saved urn, or it has been damaged.")
        return urn

    def _rng(self) -> np.random.Generator:
        return np.random.default_rng([self.seed, self.comparisons])

    def _moved_on(self, waiting: list[int], rng: np.random.Generator) -> Self:
        balls = np.array(self.balls, np.int64)
        if len(set(waiting)) < 2:
            if waiting:
                balls[waiting[0]] = min(balls[waiting[0]] + 1, MAX_BALLS)
            drawn = np.zeros(self.draws, np.int64)
            draw_rivals(balls, drawn, rng)
            waiting = drawn.tolist()
        if waiting[0] == waiting[1]:
            del waiting[0]
        return replace(self, balls=tuple(balls.tolist()), waiting=tuple(waiting))
