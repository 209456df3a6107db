"""Made-up juries and pairwise polls with a known truth: how much of it each method finds."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import astuple, dataclass
from functools import partial
from itertools import count
from multiprocessing import get_context
from statistics import fmean
from typing import Literal, get_args

import numpy as np

from rules.arrays import Floats
from rules.experiments.crowd_bt import CrowdBT
from rules.judging.jury import Jury, Pairing
from rules.kernels import THREADS

ENTRIES, SEATS, OPTIONS = 100, 5, 40
NOISE = 0.7
NOISES = (NOISE,) * 17 + (3.0,) * 3
"""Of the judges, who take turns."""

Flaw = Literal["", "heavy tails", "faulty memory", "one backwards"]
_PAIRINGS: dict[str, Pairing] = {
    "Credence": "posterior",
    "Three-draw urn": "urn",
    "Random pairs": "random",
}

_JURY_MARKS = {
    "Credence": (200, 300, 400, 800),
    "Dealt evenly": (200, 300, 400, 800),
    "Crowd-BT": (200, 300, 400, 800, 1600),
}
_FLAWED_MARKS = dict.fromkeys(("Credence", "Crowd-BT"), (200, 400))
_POLL_MARKS = {
    "Credence": (100, 200, 400, 800),
    "Three-draw urn": (100, 200, 400, 800),
    "Random pairs": (100, 200, 400, 800, 3200),
}
_FEW_RUNS = 8
"""So few are not worth starting processes for."""
_MOST = 1600
_ASK_ADVICE = 100
"""The looks or answers between one reading of the advice and the next."""


@dataclass(frozen=True)
class Score:
    """After so much `work`, the share of the true winners that was `found`, and that `claimed`."""

    work: float
    found: float
    claimed: float = np.nan


@dataclass(frozen=True)
class Series:
    """A method's score at each of some marks, and where its advice said to `stop`."""

    name: str
    scores: list[Score]
    stop: Score | None = None


def measure(juries: int, polls: int, seed: int = 0) -> tuple[list[Series], ...]:
    """Mean scores of sound juries, of flawed ones and of polls. Methods meet the same truths."""
    sound = [partial(jury_run, method, "", marks) for method, marks in _JURY_MARKS.items()]
    flawed = [
        partial(jury_run, method, flaw, marks)
        for flaw in get_args(Flaw)[1:]
        for method, marks in _FLAWED_MARKS.items()
    ]
    polled = [partial(pairs_run, method, marks) for method, marks in _POLL_MARKS.items()]
    with ExitStack() as stack:
        each: Callable[..., Iterator[Series]] = map
        if juries + polls > _FEW_RUNS:
            each = stack.enter_context(ProcessPoolExecutor(THREADS, get_context("spawn"))).map
        return tuple(
            [_mean(list(each(run, range(seed, seed + runs)))) for run in group if runs]
            for group, runs in ((sound, juries), (flawed, juries), (polled, polls))
        )


def _mean(runs: Sequence[Series]) -> Series:
    def mean(scores: Sequence[Score]) -> Score:
        return Score(*np.mean([astuple(each) for each in scores], axis=0).tolist())

    stops = [run.stop for run in runs if run.stop]
    at_marks = zip(*(run.scores for run in runs), strict=True)
    return Series(runs[0].name, list(map(mean, at_marks)), mean(stops) if stops else None)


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


def jury_run(method: str, flaw: Flaw, marks: Sequence[int], seed: int) -> Series:
    """One jury, scored after each of some numbers of looks."""
    panel, name = _Panel(flaw, seed), f"{method}, {flaw}" if flaw else method
    if method == "Crowd-BT":
        return Series(name, _crowd_bt_run(panel, marks, seed))
    least = len(NOISES) if method == "Dealt evenly" else 1
    jury = Jury(map(str, range(ENTRIES)), SEATS, seed, least_looks=least)

    def looks() -> Iterator[None]:
        rankings: list[list[int]] = [[] for _ in NOISES]
        for judge in (turn % len(NOISES) for turn in count()):
            entry, ranking = int(jury.next_entry(judge) or 0), rankings[judge]
            ranking.insert(panel.above(judge, entry, ranking), entry)
            jury.record(judge, ranking)
            yield

    return _scored(name, jury, looks(), panel.truth, marks)


def pairs_run(method: str, marks: Sequence[int], seed: int) -> Series:
    """One poll, with a fresh voter for each answer."""
    rng = np.random.default_rng(seed)
    truth = rng.standard_normal(OPTIONS)
    jury = Jury(map(str, range(OPTIONS)), 1, seed, pairing=_PAIRINGS[method])

    def answers() -> Iterator[None]:
        for voter in count():
            pair = jury.next_pair(voter) or ()
            jury.compare(voter, *sorted(pair, key=lambda c: -rng.normal(truth[int(c)], NOISE)))
            yield

    return _scored(method, jury, answers(), truth, marks)


def _scored(
    name: str, jury: Jury, steps: Iterator[None], truth: Floats, marks: Sequence[int]
) -> Series:
    """Credence goes on until it advises stopping, which it is asked every so often."""
    scores, stop = [], None
    for work, _ in enumerate(steps, 1):
        waits = name.startswith("Credence") and stop is None
        asks = waits and work % _ASK_ADVICE == 0
        if asks or work in marks:
            top = jury.standings()[: jury.seats]
            found = _found([int(each.name) for each in top], truth)
            score = Score(work, found, fmean(each.chance for each in top))
            scores += [score] * (work in marks)
            if asks and (work >= _MOST or jury.advice().verdict == "enough"):
                stop = score
        if work >= marks[-1] and not waits:
            break
    return Series(name, scores, stop)


def _crowd_bt_run(panel: _Panel, marks: Sequence[int], seed: int) -> list[Score]:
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
    return scores


def _found(top: list[int], truth: Floats) -> float:
    return float(np.isin(top, np.argsort(-truth)[: len(top)]).mean())
