"""Made-up juries and pairwise polls with a known truth: how much of it each method finds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Literal

import numpy as np

from rules.arrays import Floats
from rules.experiments.crowd_bt import CrowdBT
from rules.judging.jury import Jury, Pairing

ENTRIES, SEATS, OPTIONS = 100, 5, 40
NOISE = 0.7
NOISES = (NOISE,) * 17 + (3.0,) * 3
"""Of the judges, who take turns."""

Flaw = Literal["none", "heavy tails", "faulty memory", "one backwards"]
JuryMethod = Literal["Credence", "Dealt evenly", "Crowd-BT"]
PAIRINGS: dict[str, Pairing] = {
    "Credence": "posterior",
    "Three-draw urn": "urn",
    "Random pairs": "random",
}

_ASK_ADVICE = 50
"""The looks or answers between one reading of the advice and the next."""


@dataclass(frozen=True)
class Score:
    """After so much `work`, the share of the true winners that was `found`, and that `claimed`.

    The advice had `promised` that share for 100 looks or answers later.
    """

    work: float
    found: float
    claimed: float = np.nan
    promised: float = np.nan


@dataclass(frozen=True)
class Run:
    """A score at each of the marks, and one where the advice said to stop, or at the last mark."""

    scores: list[Score]
    stop: Score | None = None


def mean_of(scores: Sequence[Score]) -> Score:
    return Score(*np.mean([list(vars(each).values()) for each in scores], axis=0).tolist())


class _Panel:
    """Each judge forms one impression of an entry, and recalls it when placing later ones."""

    def __init__(self, flaw: Flaw, seed: int) -> None:
        self._rng, self._flaw, size = np.random.default_rng(seed), flaw, (len(NOISES), ENTRIES)
        self.truth = self._rng.standard_normal(ENTRIES)
        self._noises = self._rng.permutation(NOISES)
        errors = (
            self._rng.standard_t(2, size) if flaw == "heavy tails" else self._rng.normal(size=size)
        )
        self._impressions = self.truth + self._noises[:, None] * errors
        if flaw == "one backwards":
            self._impressions[self._noises.argmin()] *= -1

    def above(self, judge: int, entry: int, earlier: list[int]) -> int:
        """How many of the earlier entries the judge thinks better than this one."""
        recalled = self._impressions[judge, earlier]
        if self._flaw == "faulty memory":  # Each time, as far out again as at first sight.
            recalled = recalled + self._noises[judge] * self._rng.normal(size=len(earlier))
        return int((recalled > self._impressions[judge, entry]).sum())


def jury_run(method: JuryMethod, flaw: Flaw, marks: Sequence[int], seed: int) -> Run:
    """One jury, scored after each of some numbers of looks."""
    panel = _Panel(flaw, seed)
    if method == "Crowd-BT":
        return _crowd_bt_run(panel, marks, seed)
    least = len(NOISES) if method == "Dealt evenly" else 1
    jury = Jury(map(str, range(ENTRIES)), SEATS, seed, least_looks=least)

    def looks() -> Iterator[None]:
        rankings: list[list[int]] = [[] for _ in NOISES]
        for judge in (turn % len(NOISES) for turn in count()):
            entry, ranking = int(jury.next_entry(judge) or 0), rankings[judge]
            ranking.insert(panel.above(judge, entry, ranking), entry)
            jury.record(judge, ranking)
            yield

    return _scored(jury, looks(), panel.truth, marks, advised=method == "Credence")


def pairs_run(method: str, marks: Sequence[int], seed: int) -> Run:
    """One poll, with a fresh voter for each answer."""
    rng = np.random.default_rng(seed)
    truth = rng.standard_normal(OPTIONS)
    jury = Jury(map(str, range(OPTIONS)), 1, seed, pairing=PAIRINGS[method])

    def answers() -> Iterator[None]:
        for voter in count():
            pair = jury.next_pair(voter) or ()
            jury.compare(voter, *sorted(pair, key=lambda c: -rng.normal(truth[int(c)], NOISE)))
            yield

    return _scored(jury, answers(), truth, marks, advised=method == "Credence")


def _scored(
    jury: Jury, steps: Iterator[None], truth: Floats, marks: Sequence[int], advised: bool
) -> Run:
    scores, stop = [], None
    for work, _ in zip(range(1, marks[-1] + 1), steps, strict=False):
        asks = advised and stop is None and (work % _ASK_ADVICE == 0 or work == marks[-1])
        if asks or work in marks:
            advice, top = jury.advice(), [int(each.name) for each in jury.standings()[: jury.seats]]
            score = Score(work, _found(top, truth), advice.share, advice.expected_after / len(top))
            if work in marks:
                scores.append(score)
            if asks and (advice.verdict == "enough" or work == marks[-1]):
                stop = score
    return Run(scores, stop)


def _crowd_bt_run(panel: _Panel, marks: Sequence[int], seed: int) -> Run:
    model = CrowdBT(ENTRIES, len(NOISES), np.random.default_rng([seed, 1]))
    lasts: list[int | None] = [None] * len(NOISES)
    scores = []
    for work in range(1, marks[-1] + 1):
        judge = (work - 1) % len(NOISES)
        last = lasts[judge]
        lasts[judge] = entry = model.next_entry(judge, last)
        if last is not None:
            pair = (last, entry) if panel.above(judge, entry, [last]) else (entry, last)
            model.compare(judge, *pair)
        if work in marks:
            top = np.argsort(-model.scores[:, 0])[:SEATS].tolist()
            scores.append(Score(work, _found(top, panel.truth)))
    return Run(scores)


def _found(top: list[int], truth: Floats) -> float:
    return float(np.isin(top, np.argsort(-truth)[: len(top)]).mean())
