"""What to ask next. It goes by the last fit, however old, and by the looks that have come since."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from rules.arrays import Floats, Ints

Goal = Literal["best", "order"]
Mask = NDArray[np.bool_]
_Wanted = tuple[Ints, Callable[[int], Ints]]
"""Every entry, the most wanted first, and for each of them every rival in the same way."""


@dataclass(frozen=True, eq=False)
class Guide:
    """Each entry's `quality`, `spread` and `looks` at the last fit, and a look's `worth`.

    That is the precision that one more look adds. An entry that came after the fit is unknown.
    """

    quality: Floats
    spread: Floats
    looks: Floats
    worth: float

    @classmethod
    def blank(cls) -> Self:
        """Before any fit. It shares the looks out evenly."""
        return cls(np.zeros(0), np.zeros(0), np.zeros(0), 1.0)

    def to_bytes(self) -> bytes:
        rows = [np.array([self.worth]), self.quality, self.spread, self.looks]
        return np.concatenate(rows).astype("<f8").tobytes()

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> Self:
        """No bytes are a blank guide."""
        if not len(data):
            return cls.blank()
        values = np.frombuffer(data, "<f8")
        quality, spread, looks = values[1:].reshape(3, -1)
        return cls(quality, spread, looks, float(values[0]))

    def next_entry(
        self,
        seats: int,
        looks: Ints,
        standing: Mask,
        allowed: Mask,
        busy: Ints,
        rng: Generator,
        least_looks: int = 1,
    ) -> int | None:
        """One that is short of looks, or else the one whose seat a look is likeliest to settle.

        It is `standing` and `allowed` for this judge, and if possible no other is `busy` with it.
        """
        open_to = np.flatnonzero(standing & allowed)
        if not len(open_to):
            return None
        promised = looks + busy
        if len(short := open_to[promised[open_to] < least_looks]):
            return _any_least(short, promised, rng)
        quality, spread = self._now(promised)
        need = doubt(quality, spread, last_seat(quality[standing], seats))
        free = open_to[busy[open_to] == busy[open_to].min()]
        return _any_least(free, -need, rng)

    def next_pair(
        self,
        seats: int,
        looks: Ints,
        standing: Mask,
        asked: Collection[tuple[int, int]],
        rng: Generator,
        goal: Goal = "best",
        least_looks: int = 1,
    ) -> tuple[int, int] | None:
        """Two that are `standing`, in a random order. `asked` has pairs with the lower first."""
        entries = np.flatnonzero(standing)
        if len(entries) < 2:
            return None
        quality, spread = (each[entries] for each in self._now(looks))
        if goal == "order" or seats >= len(entries):
            firsts, rivals_of = _for_the_order(quality, spread, rng)
        else:
            firsts, rivals_of = _for_the_seats(quality, spread, seats, rng)
        own = looks[entries]
        is_short = own < least_looks
        if is_short.any():
            firsts = np.lexsort((rng.random(len(own)), own))
        for first in firsts.tolist():
            rivals, a = rivals_of(first), int(entries[first])
            for b in entries[rivals[np.argsort(~is_short[rivals], kind="stable")]].tolist():
                if a != b and (min(a, b), max(a, b)) not in asked:
                    return (a, b) if rng.random() < 0.5 else (b, a)
        return None

    def _now(self, looks: Ints) -> tuple[Floats, Floats]:
        """Each quality, and its spread once the looks since the fit are known."""
        quality, spread, since = np.zeros(len(looks)), np.ones(len(looks)), looks.astype(float)
        known = len(self.quality)
        quality[:known], spread[:known] = self.quality, self.spread
        since[:known] -= self.looks
        return quality, spread / np.sqrt(1 + self.worth * since.clip(0) * spread**2)


def last_seat(quality: Floats, seats: int) -> Floats:
    """The quality that parts the winners from the rest, in each row."""
    ranked, m = np.sort(quality), quality.shape[-1]
    return (ranked[..., max(m - seats, 0), None] + ranked[..., max(m - seats - 1, 0), None]) / 2


def doubt(quality: Floats, spread: Floats, bar: Floats) -> Floats:
    """The log of how much another look would tell about which side of the `bar` a quality is on."""
    return 2 * np.log(spread) - (quality - bar) ** 2 / (2 * spread**2)


def _any_least(among: Ints, values: Floats | Ints, rng: Generator) -> int:
    least = among[values[among] == values[among].min()]
    return int(least[rng.integers(len(least))])


def _for_the_seats(quality: Floats, spread: Floats, seats: int, rng: Generator) -> _Wanted:
    """Draw the qualities twice. A winner of the first draw meets one of its losers.

    They are the worst winner and the best loser by the second, which so disagrees if it can.
    """
    one, other = quality + spread * rng.standard_normal((2, len(quality)))
    wins = one >= np.sort(one)[-seats]
    firsts, rivals = np.lexsort((np.where(wins, other, -other), ~wins)), np.lexsort((-other, wins))
    return firsts, lambda _: rivals


def _for_the_order(quality: Floats, spread: Floats, rng: Generator) -> _Wanted:
    """An entry that is unsure and has close neighbours meets its nearest in a draw."""
    drawn = quality + spread * rng.standard_normal(len(quality))
    need = 4 * np.log(spread) - quality**2 / 2 + rng.gumbel(size=len(quality))
    return np.argsort(-need), lambda first: np.argsort(abs(drawn - drawn[first]))
