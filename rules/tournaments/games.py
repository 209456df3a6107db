"""What an urn plays on: a tournament, or an election's margins."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from rules.arrays import Floats, Ints
from rules.errors import InputError
from rules.tournaments.strategy import Strategy, optimal_strategy


@dataclass(frozen=True, eq=False)
class Game:
    """x wins a comparison with y with probability (1 + margins[x,y] / ballots) / 2."""

    candidates: tuple[str, ...]
    margins: Ints
    ballots: int

    def __post_init__(self) -> None:
        size, margins = len(self.candidates), self.margins
        if not size or margins.shape != (size, size) or (margins != -margins.T).any():
            raise InputError("Margins need a row for each candidate, with w[a,b] = −w[b,a].")
        if margins.max() > self.ballots:
            raise InputError("A margin cannot be greater than the number of ballots.")

    @classmethod
    def of_majorities(cls, candidates: tuple[str, ...] | list[str], margins: ArrayLike) -> Self:
        """The majority always wins, and a coin decides a tie. The optimum is `bipartisan`'s."""
        return cls(tuple(candidates), np.sign(margins).astype(np.int64), 1)

    @classmethod
    def of_voters(
        cls, candidates: tuple[str, ...] | list[str], margins: ArrayLike, ballots: int
    ) -> Self:
        """A random voter decides each comparison. The optimum is `maximal-lottery`'s."""
        return cls(tuple(candidates), np.asarray(margins, np.int64), max(ballots, 1))

    @property
    def chances(self) -> Floats:
        """The probability that each wins against each."""
        return (1 + self.margins / self.ballots) / 2

    @cached_property
    def strategy(self) -> Strategy:
        """The optimal strategy, and where there are several, the one of greatest entropy."""
        return optimal_strategy(self.margins)

    @property
    def optimal(self) -> Floats:
        """Its weights, p*."""
        return self.strategy.weights


@dataclass(frozen=True)
class Cycle:
    """A ready-made game."""

    title: str
    game: Game


def _tournament(*beaten: str) -> Game:
    """A beats the first string's letters, B the second's, and so on."""
    names = list(ascii_uppercase[: len(beaten)])
    wins = np.array([[name in losers for name in names] for losers in beaten], np.int64)
    return Game.of_majorities(names, wins - wins.T)


_HANDS = ["Rock", "Paper", "Scissors"]
CYCLES: Mapping[str, Cycle] = {
    "three": Cycle(
        "Rock, paper, scissors",
        Game.of_majorities(_HANDS, [[0, -1, 1], [1, 0, -1], [-1, 1, 0]]),
    ),
    "uneven": Cycle(
        "Three in a cycle, with uneven margins",
        Game.of_voters(list("ABC"), [[0, 3, -5], [-3, 0, 7], [5, -7, 0]], ballots=9),
    ),
    "four": Cycle(
        "Four in the top cycle, three in the Bipartisan set", _tournament("BD", "C", "A", "BC")
    ),
    "five": Cycle("Five, each beating the next two", _tournament("BC", "CD", "DE", "EA", "AB")),
    "nested": Cycle("A cycle within a cycle", _tournament("B", "CDE", "AD", "AE", "AC")),
}
