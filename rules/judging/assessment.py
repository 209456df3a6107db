"""Where judging stands: the entries, the judges, and whether to go on."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from rules.arrays import Floats, Ints
from rules.ballots.edits import renaming
from rules.ballots.profile import Profile, Ranking
from rules.bayes.thurstone.chances import Chances, chances, quality_levels
from rules.bayes.thurstone.fit import TOLERANCE, Qualities, fit
from rules.judging import agreement
from rules.judging.advice import Advice, advise, pairs_in_order
from rules.judging.agreement import Judges
from rules.judging.guide import Goal, Guide, Mask, doubt, last_seat

_CONTESTED = 0.1
"""An entry needs another look while its chance is further than this from both 0 and 1."""
_WIDE = 1.25
"""For the whole order, it does while its interval is so many times the usual one."""
_TOLD_BY_A_LOOK, _TOLD_BY_AN_ANSWER = 1.0, 0.1
"""About an entry, as a share of what the judge's impression would. From simulations."""


@dataclass(frozen=True)
class Standing:
    """An entry's `chance` of deserving a seat, and its `quality`, from `low` to `high` at 90%."""

    name: str
    chance: float
    quality: float
    low: float
    high: float
    looks: int
    needs_look: bool


@dataclass(frozen=True)
class JudgeReport:
    """`looks` are entries or answers. An `agreement` of a half is what guessing would give.

    `noise` is in units of the entries' spread. A judge who is set aside has none.
    """

    looks: int
    agreement: float | None
    noise: float | None


@dataclass(frozen=True)
class Assessment:
    standings: tuple[Standing, ...]
    judges: tuple[JudgeReport, ...]
    advice: Advice


def assess(
    entries: Sequence[str],
    judges: Judges,
    seats: int,
    *,
    withdrawn: Collection[str] = (),
    aside: Collection[int] = (),
    pairs: bool = False,
    goal: Goal = "best",
    least_looks: int = 1,
    room: Sequence[float] | None = None,
) -> tuple[Assessment, Guide]:
    """Fit every judgement so far. The figures are those that `thurstone` would give at a close now.

    `judges` has each one's ballots, by index into the `entries`. Those set `aside` are indexes into
    `judges`. `room` has the further looks that each entry could still get. Without it, each of the
    `judges` could see every entry, and a poll could always find more voters.
    """
    kept = [c for c, name in enumerate(entries) if name not in withdrawn]
    names = [entries[c] for c in kept]
    everyone = list(map(renaming(entries, dict(zip(names, names, strict=True)), names), judges))
    now = Assessor(names, everyone, min(seats, len(names)), aside, pairs, goal, least_looks)
    now = replace(now, room=None if room is None else [room[c] for c in kept])
    return Assessment(now.standings, now.reports, now.advice), _over_all(
        now.guide, kept, len(entries)
    )


@dataclass(frozen=True)
class Assessor:
    """Works each part of an assessment out when it is first asked for."""

    names: Sequence[str]
    judges: Judges
    seats: int
    aside: Collection[int]
    pairs: bool
    goal: Goal
    least_looks: int
    room: Sequence[float] | None = None
    tolerance: float = TOLERANCE

    @cached_property
    def standings(self) -> tuple[Standing, ...]:
        found, seated = self._found, self._seated
        if self._seeks_the_order:
            order = list(chain(*quality_levels(found)))
            is_unsure = found.spread > _WIDE * np.median(found.spread)
        else:
            order, is_unsure = seated.order, abs(seated.chance - 0.5) < 0.5 - _CONTESTED
        needs_look = self._is_short | (is_unsure & (self._room > 0))
        columns = seated.chance, found.mean, *found.interval, self._looks, needs_look
        rows = list(zip(self.names, *(column.tolist() for column in columns), strict=True))
        return tuple(Standing(*rows[c]) for c in order)

    @cached_property
    def advice(self) -> Advice:
        found, goal = self._found, self.goal if self._seeks_the_order else "best"
        if self._seeks_the_order:
            share = pairs_in_order(found.mean, found.draws(400), np.random.default_rng(0))
        else:
            share = float(self._seated.chance[self._seated.order[: self.seats]].mean())
        short = int(self._is_short.sum())
        return advise(self.guide, share, self._room, short, self.seats, goal, self.pairs)

    @cached_property
    def reports(self) -> tuple[JudgeReport, ...]:
        found, trust = self._found, np.zeros(len(self.judges))
        trust[self._heard] = found.noises**-2
        if self.pairs:
            shares = agreement.of_answers(self.judges, found.mean)
            work = [sum(own.values()) for own in self.judges]
        else:
            shares = agreement.of_rankings(self.judges, found.mean, trust)
            work = [sum(map(len, chain(*own))) for own in self.judges]
        noises = dict(zip(self._heard, found.noises.tolist(), strict=True))
        return tuple(JudgeReport(work[j], share, noises.get(j)) for j, share in enumerate(shares))

    @cached_property
    def guide(self) -> Guide:
        found, spread = self._found, self._found.spread.clip(1e-6)
        if not self._seeks_the_order and len(spread) > 1:
            need = doubt(found.mean, spread, last_seat(found.mean, self.seats))
            weight = np.exp((need - need.max()).clip(-10))
            weight[np.argsort(need, kind="stable")[-2:]] = 1  # It takes two to contest a seat.
            spread = _spread_among(found.gap_variance, weight)
        worth = (_TOLD_BY_AN_ANSWER if self.pairs else _TOLD_BY_A_LOOK) / found.noise**2
        return Guide(found.mean, spread, self._looks.astype(float), worth)

    @cached_property
    def profile(self) -> Profile:
        return Profile.of_raters(self.names, (self.judges[j] for j in self._heard))

    @property
    def _seeks_the_order(self) -> bool:
        return self.goal == "order" and len(self.names) > 1

    @cached_property
    def _heard(self) -> list[int]:
        return [j for j, own in enumerate(self.judges) if any(own) and j not in self.aside]

    @cached_property
    def _found(self) -> Qualities:
        return fit(self.profile, "ignored", tolerance=self.tolerance)

    @cached_property
    def _seated(self) -> Chances:
        return chances(self._found, self.seats, self.names)

    @cached_property
    def _looks(self) -> Ints:
        return looks_in([self.profile.counts], len(self.names))

    @cached_property
    def _room(self) -> Floats:
        if self.room is not None:
            return np.array(self.room, float)
        able = len(self.judges) - len(set(self.aside))
        if self.pairs or not able:
            return np.full(len(self.names), np.inf)
        # A judge with several ballots may have looked at an entry more than once.
        room = np.full(len(self.names), float(able))
        for j in self._heard:
            room -= looks_in([self.judges[j]], len(room)) > 0
        return room

    @property
    def _is_short(self) -> Mask:
        return (self._looks < self.least_looks) & (self._room > 0)


def looks_in(judges: Iterable[Mapping[Ranking, int]], entries: int) -> Ints:
    """How many of these judges' ballots each entry is on."""
    looks = [0] * entries
    for own in judges:
        for ranking, times in own.items():
            for c in chain(*ranking):
                looks[c] += times
    return np.array(looks, np.int64)


def _spread_among(gaps: Floats, weight: Floats) -> Floats:
    """Independent deviations that get each entry's gaps to the weighted ones right, on average.

    The leaders are compared mostly with one another. How far they all stand above the rest is then
    much less sure than their order, and is no reason for another look.
    """
    others = weight.sum() - weight
    mean_gap = gaps @ weight / others
    usual = (weight * others) @ mean_gap / (weight @ others)
    return np.sqrt(np.maximum(mean_gap - usual / 2, mean_gap / 4).clip(1e-12))


def _over_all(guide: Guide, kept: list[int], entries: int) -> Guide:
    """With a place for the withdrawn too."""

    def widened(values: Floats, otherwise: float) -> Floats:
        whole = np.full(entries, otherwise)
        whole[kept] = values
        return whole

    quality, spread = widened(guide.quality, 0.0), widened(guide.spread, 1.0)
    return Guide(quality, spread, widened(guide.looks, 0.0), guide.worth)
