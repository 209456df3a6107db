"""Whether every rule and analysis keeps to the limits of time and memory, on extreme elections."""

import multiprocessing
import resource
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

import rules
from benchmarks.extremes import EXTREMES
from benchmarks.measuring import blurred, heading, row

LIMIT = 2.0
"""Seconds. An overrun is a step that was under way, so a longer limit has a smaller ratio."""
_SEATS = 5
_EXPLAINED = {"fb1": 1, "fb2": 1, "stv": _SEATS}
"""The rules whose results are analysed, with their seats."""
_GIVE_UP = 10 * LIMIT

Work = Callable[[], object]


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float
    case: str


class _Cancelled(Exception):
    pass


def sweep(folder: Path) -> None:
    """The worst of each kind of work. Every run is listed on standard error. Needs no files."""
    _warm_up()
    costs: dict[str, list[Cost]] = defaultdict(list)
    for name in EXTREMES:
        for kind, cost in _in_a_fork(partial(_costs_of, name)):
            costs[kind].append(cost)
    heading("Work", "Runs", "Worst time ÷ limit", "On", "Worst MiB", "On")
    for kind, found in costs.items():
        slowest = max(found, key=lambda cost: cost.seconds)
        largest = max(found, key=lambda cost: cost.mebibytes)
        ratio, memory = f"{slowest.seconds / LIMIT:.2f}", round(largest.mebibytes)
        row(kind, len(found), ratio, slowest.case, memory, largest.case)


def _warm_up() -> None:
    """Load every kernel, since the time limit does not count that."""
    for m, phi, seats in product((12, 40), (None, 0.9), (1, 2)):
        chosen = [rule.id for rule in rules.RULES.values() if rule.can_fill(seats)]
        outcome = rules.count(blurred(m, 9, 5), chosen, phi=phi, seats=seats, time_limit=0.5)
        rules.explain(outcome, "fb1", time_limit=0.5)


def _costs_of(name: str) -> list[tuple[str, Cost]]:
    costs = []
    for kind, options, work in _works(EXTREMES[name]()):
        cost = Cost(*(_in_a_fork(partial(_measured, work), _GIVE_UP) or (np.inf, 0)), name)
        figures = f"{cost.seconds:5.2f} s {cost.mebibytes:5.0f} MiB"
        print(figures, kind, name, options, sep="  ", file=sys.stderr, flush=True)
        costs.append((kind, cost))
    return costs


def _works(profile: rules.Profile) -> Iterator[tuple[str, dict[str, Any], Work]]:
    """Each rule alone under four settings, all at once, and then the analyses."""
    m = len(profile.candidates)
    all_ranked = all(sum(map(len, ranking)) == m for ranking in profile.counts)
    settings = (
        ("last", 1, None),
        ("ignored", 1, 0.9),
        ("ignored", _SEATS, None),
        ("last", m // 2, 0.9),
    )
    for rule, (unranked, seats, phi) in product(rules.RULES.values(), settings):
        reads_them = rule.reads("phi") or not (all_ranked or rule.with_lot)
        if rule.can_fill(seats) and (reads_them or (seats, phi) != (1, 0.9)):
            options = {"unranked": unranked, "seats": seats, "phi": phi}
            yield f"`{rule.id}`", options, partial(_count, profile, [rule.id], **options)
    yield "All rules at once", {}, partial(_count, profile, rules.RULES)
    cancelled = partial(_count, profile, rules.RULES, time_limit=60, watch=_cancel)
    yield "The same, cancelled at once", {}, cancelled
    for explained, seats in _EXPLAINED.items():
        outcome = rules.count(profile, [explained], seats=seats, time_limit=LIMIT)
        explain = partial(rules.explain, outcome, explained, time_limit=LIMIT)
        yield "`explain`", {"rule": explained}, explain


def _count(profile: rules.Profile, chosen: Any, **options: Any) -> object:
    """With the warnings, which are worked out on demand."""
    return rules.count(profile, chosen, **{"time_limit": LIMIT} | options).warnings


def _cancel(progress: rules.Progress) -> None:
    raise _Cancelled


def _measured(work: Work) -> tuple[float, float]:
    """The seconds, and the peak of this process added to that of its largest child, in MiB."""
    start = time.perf_counter()
    with suppress(_Cancelled):
        work()
    seconds = time.perf_counter() - start
    whose = resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN
    return seconds, sum(resource.getrusage(who).ru_maxrss for who in whose) / 1024


def _in_a_fork(work: Callable[[], Any], patience: float | None = None) -> Any:
    """The work's answer from a copy of this warm process, or None if it takes too long."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=lambda: sender.send(work()))
    process.start()
    sender.close()
    answer = receiver.recv() if receiver.poll(patience) else None
    process.kill()
    process.join()
    return answer
