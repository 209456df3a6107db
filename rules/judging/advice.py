"""Whether to stop: how much of the answer is right now, and what more work would add."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.random import Generator

from rules.arrays import Floats
from rules.judging.guide import Goal, Guide, doubt, last_seat
from rules.prose.words import counted

Verdict = Literal["starting", "continue", "enough", "exhausted"]

MORE = 100
"""The further looks, or answers on pairs, whose effect the advice states."""
SURE = 0.95
"""A share of the answer that is right, past which more work is not asked for."""
WORTH_DOUBLING = 0.03
"""Nor is it, if as much work again would add less than this share."""

_CELLS = 40_000
"""Imagined futures times entries."""
_ROUNDS = 5
_CONTENDERS = 150


@dataclass(frozen=True)
class Advice:
    """What is `expected` to be right now, and `expected_after` some `more` looks or answers.

    Both are numbers of the `seats`. If the `goal` is the order, they are shares of all pairs.
    `short` entries have fewer looks than the minimum, and could still get them.
    """

    verdict: Verdict
    expected: float
    expected_after: float
    more: int
    short: int
    seats: int
    goal: Goal
    pairs: bool

    @property
    def headline(self) -> str:
        return {
            "starting": "It is too early to tell",
            "continue": "Keep going",
            "enough": "You can stop now",
            "exhausted": "Every pair is answered"
            if self.pairs
            else "The judges have seen everything",
        }[self.verdict]

    @property
    def details(self) -> tuple[str, ...]:
        """The figures in sentences."""
        now, after = self._figure(self.expected), self._figure(self.expected_after)
        work = "answer" if self.pairs else "look"
        if self.goal == "order":
            found = [f"About {now} of all pairs are probably in the right order."]
        elif self.seats == 1:
            found = [f"The chance that the leader is truly the best is about {now}."]
        else:
            found = [f"About {now} of the top {self.seats:,} are probably right."]
        if self.more:
            effect = "hardly change that" if after == now else f"bring that to about {after}"
            found.append(f"{counted(self.more, f'more {work}')} would {effect}.")
        if self.short:
            some = counted(self.short, "option" if self.pairs else "entry")
            found.append(f"{some} {'has' if self.short == 1 else 'have'} too few {work}s so far.")
        elif self.verdict == "exhausted":
            found.append(f"Only more {'voters' if self.pairs else 'judges'} would make it surer.")
        elif self.verdict == "enough" and self.share < SURE:
            found.append("The rest is so close that twice the work would add little.")
        return tuple(found)

    @property
    def share(self) -> float:
        """Of the answer that is expected to be right."""
        return self.expected / (1 if self.goal == "order" else self.seats)

    def _figure(self, value: float) -> str:
        if self.goal == "best" and self.seats > 1:
            return f"{value:.1f}"
        return f"{min(value, 0.99):.0%}"


def advise(
    guide: Guide, share: float, room: Floats, short: int, seats: int, goal: Goal, pairs: bool
) -> Advice:
    """`share` of the answer is expected to be right, and each entry has `room` for more looks."""
    looks_in_one = 2 if pairs else 1
    more, whole = int(min(MORE, room.sum() / looks_in_one)), 1 if goal == "order" else seats
    verdict: Verdict = "enough"
    if more and guide.looks.sum() < 2 * len(room):
        verdict = "starting"
    elif short:
        verdict = "continue"
    elif share < SURE and not more:
        verdict = "exhausted"
    elif share < SURE:
        again = max(guide.looks.sum(), MORE * looks_in_one)
        if _gain(guide, share, room, again, seats, goal) >= WORTH_DOUBLING:
            verdict = "continue"
    after = share + _gain(guide, share, room, more * looks_in_one, seats, goal)
    return Advice(verdict, share * whole, after * whole, more, short, seats, goal, pairs)


def pairs_in_order(quality: Floats, truths: Floats, rng: Generator) -> float:
    """The share of pairs that the qualities order as the truths do. A level pair counts as half."""
    rows, m = truths.shape
    quality, row = np.broadcast_to(quality, truths.shape), np.arange(rows)[:, None]
    other = (np.arange(m) + rng.integers(1, m, (rows, m))) % m
    agree = np.sign((quality - quality[row, other]).round(9) * (truths - truths[row, other]))
    return float(1 + agree.mean()) / 2


def _gain(guide: Guide, share: float, room: Floats, looks: float, seats: int, goal: Goal) -> float:
    """What some more looks would add to the `share`, by playing them out in imagined futures.

    Each future draws a truth from what is known, and deals its looks much as the guide would.
    """
    if not looks or share >= 1 - 1e-9:
        return 0.0
    kept = np.arange(len(room))
    if goal == "best":
        hopes = guide.quality + 2 * guide.spread
        kept = np.argsort(-hopes, kind="stable")[: max(_CONTENDERS, 4 * seats)]
    size = max(100, min(4000, _CELLS // len(kept))), len(kept)
    rng = np.random.default_rng(0)
    quality, spread, left = (
        np.tile(a[kept], (size[0], 1)) for a in (guide.quality, guide.spread, room)
    )
    truths = quality + spread * rng.standard_normal(size)

    def right() -> float:
        if goal == "order":
            return pairs_in_order(quality, truths, np.random.default_rng(1))
        chosen = np.argpartition(-quality, seats - 1)[:, :seats]
        return float((np.take_along_axis(truths, chosen, 1) > last_seat(truths, seats)).mean())

    before = right()
    for _ in range(_ROUNDS):
        need = 4 * np.log(spread)
        if goal == "best":
            need = 2 * doubt(quality, spread, last_seat(quality, seats))
        weight = np.exp((need - need.max(axis=1, keepdims=True)).clip(-30))
        dealt = _shared_out(looks / _ROUNDS, weight, left)
        added, left = guide.worth * dealt, left - dealt
        pull = quality / spread**2 + added * truths + added**0.5 * rng.standard_normal(size)
        spread = (spread**-2 + added) ** -0.5
        quality = pull * spread**2
    # As a part of what is still wrong, since these futures treat the entries as independent.
    return (1 - share) * max(0.0, right() - before) / max(1 - before, 1e-9)


def _shared_out(looks: float, weight: Floats, room: Floats) -> Floats:
    """In each row, by weight. What an entry has no room for goes to the others."""
    dealt = np.zeros_like(weight)
    for _ in range(_ROUNDS):
        weight, spare = weight * (dealt < room), looks - dealt.sum(axis=1, keepdims=True)
        if spare.max() < 1e-6:
            break
        share = weight / weight.sum(axis=1, keepdims=True).clip(1e-300)
        dealt = np.minimum(dealt + spare * share, room)
    return dealt
