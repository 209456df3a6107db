"""How a solver learns that it must stop, and says how far it has come."""

import math
from collections.abc import Iterable, Iterator, Sized
from dataclasses import dataclass
from itertools import chain, islice
from threading import Event
from typing import TypeVar

from rules.kernels import clock

Item = TypeVar("Item")

_PACE = 500
"""Items between checks in `Budget.paced`. So many of the longest ballots take a few hundredths."""


class OutOfTime(Exception):
    """Raised inside a solver, so that its rule can report what is known so far."""


@dataclass(frozen=True)
class Stage:
    """What a count is doing, or why it stopped. `rules.counts.progress` words each `code`."""

    code: str
    figure: float = 0
    rule: str = ""
    detail: str = ""


class Budget:
    """One rule's deadline and progress. Another thread may read the progress or stop the work."""

    def __init__(self, seconds: float = math.inf, stopped: Event | None = None) -> None:
        self._seconds = seconds
        self._deadline = clock() + seconds
        self._stopped = stopped or Event()
        self._done = 0.0
        self._is_firm = False
        self.stage = Stage("starting")

    @property
    def remaining(self) -> float:
        """Seconds left."""
        return 0.0 if self._stopped.is_set() else max(0.0, self._deadline - clock())

    @property
    def fraction(self) -> float:
        """The share of the work that is done or of the time that is spent, whichever is more."""
        timed = 0 < self._seconds < math.inf
        return max(self._done, 1 - self.remaining / self._seconds if timed else 0)

    def check(self) -> None:
        """Raise `OutOfTime` if the work must stop. Solvers call this between short steps."""
        if not self.remaining:
            raise OutOfTime

    def paced(self, items: Iterable[Item]) -> Iterator[Item]:
        """The items, with a `check` after every few hundred: for a loop of very short steps."""
        if isinstance(items, Sized) and len(items) < _PACE:
            return iter(items)

        def batches(rest: Iterator[Item]) -> Iterator[list[Item]]:
            while len(batch := list(islice(rest, _PACE))) == _PACE:
                yield batch
                self.check()
            yield batch

        return chain.from_iterable(batches(iter(items)))

    def stop(self) -> None:
        """Make the next `check` fail, here and in every extension."""
        self._stopped.set()

    def extended(self, seconds: float) -> "Budget":
        """A budget with some seconds more, which still stops with this one."""
        return self.renewed(self.remaining + seconds)

    def at_least(self, seconds: float) -> "Budget":
        """A budget with the time that is left or these seconds, which still stops with this one."""
        return self.renewed(max(self.remaining, seconds))

    def renewed(self, seconds: float) -> "Budget":
        """A budget with just these seconds, which still stops with this one."""
        budget = Budget(min(seconds, self.remaining) if self._is_firm else seconds, self._stopped)
        budget._is_firm = self._is_firm
        return budget

    def firm(self) -> "Budget":
        """The time that is left, which not even a rule that always decides can go past."""
        budget = self.share(1)
        budget._is_firm = True
        return budget

    def share(self, part: float) -> "Budget":
        """A budget with a part of the time that is left, which still stops with this one."""
        return self.renewed(self.remaining * part)

    def report(self, code: str, done: float = 0.0, figure: float = 0) -> None:
        """Say which stage the work is at."""
        self.stage = Stage(code, figure)
        self.advance(done)

    def advance(self, done: float) -> None:
        """Say what share of the work is done. It never goes back."""
        self._done = max(self._done, min(1.0, done))
