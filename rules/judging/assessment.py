"""Where judging stands: the entries, the judges, and whether to go on."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from rules.arrays import Floats, Ints
from rules.ballots.edits import renaming
from rules.ballots.profile import Profile
from rules.bayes.thurstone.chances import chances, quality_levels
from rules.bayes.thurstone.fit import Qualities, fit
from rules.judging import agreement
from rules.judging.advice import Advice, advise, pairs_in_order
from rules.judging.agreement import Judges
from rules.judging.guide import Goal, Guide, doubt, last_seat

_CONTESTED = 0.1
"""An entry needs another look while its chance is further than this from both 0 and 1."""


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
    withdrawn: Collection[str | int] = (),
    aside: Collection[int] = (),
    pairs: bool = False,
    goal: Goal = "best",
    least_looks: int = 1,
) -> tuple[Assessment, Guide]:
    """Fit every judgement so far. The figures are those that `thurstone` would give at a close now.

    `judges` has each one's ballots, by index into the `entries`. List those who have yet to begin
    too, since the advice allows for them. The `withdrawn` are names or indexes, and those set
    `aside` are indexes into `judges`.
    """
    kept = [c for c, name in enumerate(entries) if not (c in withdrawn or name in withdrawn)]
    names = [entries[c] for c in kept]
    everyone = list(map(renaming(entries, dict(zip(names, names, strict=True)), names), judges))
    counted = [j for j in range(len(everyone)) if j not in aside]
    heard = [j for j in counted if any(everyone[j])]
    profile = Profile.of_raters(names, (everyone[j] for j in heard))
    found, looks, seats = fit(profile, "ignored"), looks_in(profile), min(seats, len(names))
    guide = guide_from(found, looks, seats, pairs)
    room = np.full(len(names), np.inf) if pairs else (len(counted) - looks).astype(float)
    is_short = (looks < least_looks) & ((room > 0) | (not counted))
    seated, (low, high) = chances(found, seats, names), found.interval
    if goal == "order" and len(names) > 1:
        order, is_unsure = list(chain(*quality_levels(found))), _unsure(found)
        share = pairs_in_order(found.mean, found.draws(400), np.random.default_rng(0))
    else:
        order, is_unsure = seated.order, abs(seated.chance - 0.5) < 0.5 - _CONTESTED
        share = float(seated.chance[order[:seats]].mean())
    columns = seated.chance, found.mean, low, high, looks, is_short | (is_unsure & (room > 0))
    rows = list(zip(names, *(column.tolist() for column in columns), strict=True))
    advice = advise(guide, share, room, int(is_short.sum()), seats, goal, pairs)
    standings = tuple(Standing(*rows[c]) for c in order)
    reports = _reports(everyone, heard, found, pairs)
    return Assessment(standings, reports, advice), _over_all(guide, kept, len(entries))


def looks_in(profile: Profile) -> Ints:
    """How many ballots each candidate is on."""
    looks = [0] * len(profile.candidates)
    for ranking, times in profile.counts.items():
        for c in chain(*ranking):
            looks[c] += times
    return np.array(looks)


def guide_from(found: Qualities, looks: Ints, seats: int, pairs: bool) -> Guide:
    """A look is taken to be worth what those at the contested entries have been."""
    spread = found.spread.clip(1e-6)
    need = doubt(found.mean, spread, last_seat(found.mean, seats))
    weight = np.exp(need - need.max())
    # Until there are some, it is a guess: an answer on a pair tells about a third as much as a look.
    guess, guessed_looks = (0.25 if pairs else 0.8) / found.noise**2, 5
    gained = weight @ (spread**-2 - 1).clip(0) + guess * guessed_looks
    return Guide(found.mean, spread, looks.astype(float), gained / (weight @ looks + guessed_looks))


def _unsure(found: Qualities) -> np.ndarray:
    return found.spread > 1.25 * np.median(found.spread)


def _reports(
    everyone: Judges, heard: list[int], found: Qualities, pairs: bool
) -> tuple[JudgeReport, ...]:
    noises, trust = dict(zip(heard, found.noises.tolist(), strict=True)), np.zeros(len(everyone))
    trust[heard] = found.noises**-2
    if pairs:
        shares, work = (
            agreement.of_answers(everyone, found.mean),
            [sum(j.values()) for j in everyone],
        )
    else:
        shares = agreement.of_rankings(everyone, found.mean, trust)
        work = [sum(map(len, chain(*own))) for own in everyone]
    return tuple(JudgeReport(work[j], share, noises.get(j)) for j, share in enumerate(shares))


def _over_all(guide: Guide, kept: list[int], entries: int) -> Guide:
    """With a place for the withdrawn too."""

    def widened(values: Floats, otherwise: float) -> Floats:
        whole = np.full(entries, otherwise)
        whole[kept] = values
        return whole

    quality, spread = widened(guide.quality, 0.0), widened(guide.spread, 1.0)
    return Guide(quality, spread, widened(guide.looks, 0.0), guide.worth)
