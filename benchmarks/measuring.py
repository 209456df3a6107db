"""Timing, test elections and tables."""

import multiprocessing
import os
import signal
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

import rules


def timed(work: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """The median seconds that some work takes, and its last answer."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        answer = work()
        seconds.append(time.perf_counter() - start)
    return float(np.median(seconds)), answer


def timed_if_quick(work: Callable[[], Any]) -> tuple[float, Any]:
    """One timing, or the median of five more if that was too short to trust."""
    first = timed(work)
    return timed(work, repeats=5) if first[0] < 0.3 else first


def timed_within(limit: float, work: Callable[[], Any]) -> tuple[float, Any] | None:
    """Time work that cannot be interrupted, in a fork of this warm process. None past the limit."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def run() -> None:
        os.setsid()  # So that any solver it starts ends with it.
        sender.send(timed_if_quick(work))

    process = context.Process(target=run)
    process.start()
    sender.close()  # A crash then raises here, and is not taken for slowness.
    answer = receiver.recv() if receiver.poll(limit) else None
    os.killpg(process.pid, signal.SIGKILL)
    process.join()
    return answer


def profiles(folder: Path, fewest: int, most: int) -> Iterator[tuple[str, rules.Profile]]:
    """The files with that many candidates."""
    for path in sorted(folder.glob("*.[st]o[ci]")):
        profile = rules.read(path).profile
        if fewest <= len(profile.candidates) <= most:
            yield path.name, profile


def made_up(orders: list[list[int]]) -> rules.Profile:
    """A profile of full rankings."""
    names = tuple(map(str, range(len(orders[0]))))
    return rules.Profile(names, Counter(tuple((c,) for c in order) for order in orders))


def blurred(m: int, ballots: int, noise: float) -> rules.Profile:
    """One order, with each position blurred by `noise` places on each ballot."""
    blur = noise * np.random.default_rng(m).standard_normal((ballots, m))
    return made_up(np.argsort(np.arange(m) + blur).tolist())


def row(*cells: object) -> None:
    """Print a row of a table."""
    shown = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(shown), "|", flush=True)


def heading(*cells: str) -> None:
    """Print a table's heading."""
    row(*cells)
    print("|" + "---|" * len(cells))
