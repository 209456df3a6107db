"""Following a count through every way that its lots could fall."""

import hashlib
import marshal
from collections.abc import Callable, Iterator
from functools import cached_property

from rules.budget import Budget
from rules.transfers import shortcuts
from rules.transfers.backwards import may_win
from rules.transfers.endings import MAX_OUTCOMES, Ending, TooManyOutcomes
from rules.transfers.papers import merged
from rules.transfers.positions import Position
from rules.transfers.twins import Twins

_MAX_REMEMBERED = 2_000_000
"""The most forks remembered as already searched. This bounds the memory used."""
_SPARED_BEFORE_GIVING_UP = 3
"""Stop trying to rule contenders out once this many attempts have failed."""


class Branches:
    """The endings of a count. Deciding who can win is NP-hard, so the search may run out of time.

    Until it is done, `contenders` holds everyone who may still take a seat.
    """

    def __init__(self, first: Position, budget: Budget) -> None:
        self._first = first
        self._budget = budget
        self._overshot = False
        self.contenders = first.holders | first.continuing

    @cached_property
    def _twins(self) -> Twins:
        return Twins(self._first, self._budget)

    def endings(self) -> set[Ending]:
        """Every way that the count can end.

        The first search takes every shortcut (`shortcuts.Leap`). An inexact one may add endings
        that cannot happen, so if any was taken, a second search with only the exact ones confirms
        them.
        """
        self._budget.report("following-lots")
        found: set[Ending] = set()
        for ending in self._search(found, exact=False):
            found.add(ending)
            if len(found) > MAX_OUTCOMES:
                raise TooManyOutcomes
        self.contenders = frozenset().union(*(end.elected | end.pool for end in found))
        if not self._overshot or (len(found) == 1 and not next(iter(found)).pool):
            return found
        confirmed: set[Ending] = set()
        for ending in self._search(confirmed, exact=True):
            confirmed.add(ending)
            if confirmed >= found:
                break
        return confirmed

    def _search(self, found: set[Ending], exact: bool) -> Iterator[Ending]:
        """Depth first. A fork is left once it can only repeat what has been `found`."""
        seen: set[bytes] = set()
        forks: list[tuple[Position, Iterator[Position]]] = []
        position: Position | None = self._first
        patience = 1
        while position or forks:
            self._budget.check()
            if position is None:
                fork, branches = forks[-1]
                spent = fork.vacancies == 1 and not self._unfound(fork, found)
                if spent or not (position := next(branches, None)):
                    forks.pop()
                continue
            step = self._step(position, exact)
            if isinstance(step, Ending):
                if step not in found:
                    yield from self._budget.paced(self._twins.swapped(step))
            elif not isinstance(step, Position) and (mark := _fingerprint(position)) not in seen:
                if len(seen) == _MAX_REMEMBERED:
                    seen.clear()
                seen.add(mark)
                forks.append((position, step))
                if len(seen) == patience:
                    self._narrow(forks[0][0], found, effort=8 * patience)
                    patience *= 8
            position = step if isinstance(step, Position) else None

    def _unfound(self, fork: Position, found: set[Ending]) -> list[int]:
        """The contenders for a last seat whom no branch has given it to, the weakest first."""
        rivals = sorted(fork.hopefuls & self.contenders, key=fork.votes.__getitem__)
        return [c for c in rivals if Ending(fork.holders | {c}) not in found]

    def _narrow(self, fork: Position, found: set[Ending], effort: int) -> None:
        """Drop contenders who cannot win from the first fork, through which every branch runs."""
        self.contenders &= self._twins.with_theirs(fork.holders | fork.continuing)
        runoff = fork.vacancies == 1 and fork.hopefuls == fork.continuing
        if not found or not runoff or fork.largest_surplus():
            return
        spared = 0
        for candidate in self._twins.unlike(self._unfound(fork, found)):
            if not may_win(fork, candidate, effort, self._budget):
                self.contenders -= self._twins.with_theirs(frozenset([candidate]))
            elif (spared := spared + 1) == _SPARED_BEFORE_GIVING_UP:
                return

    def _step(self, position: Position, exact: bool) -> Ending | Position | Iterator[Position]:
        """What follows: the end, the next position, or one for each way that a lot falls."""
        if ending := position.ending():
            return ending
        if givers := position.largest_surplus():
            return self._each_way(givers, position.without_surplus)
        lowest = position.lowest()
        if not lowest[1:]:
            return position.without(lowest)
        if ending := shortcuts.deadlock(position, lowest) or shortcuts.shared_deadlock(
            position, lowest
        ):
            return ending
        for leap in self._leaps(position, lowest):
            if leap.exact or not exact:
                self._overshot |= not leap.exact
                return leap.position
        return self._each_way(lowest, lambda loser: position.without([loser]))

    def _each_way(
        self, level: list[int], after: Callable[[int], Position]
    ) -> Position | Iterator[Position]:
        """What follows a lot, which has only one way to fall if all in it are twins."""
        choices = self._twins.unlike(level)
        return map(after, choices) if choices[1:] else after(choices[0])

    def _leaps(self, position: Position, lowest: list[int]) -> Iterator[shortcuts.Leap]:
        """The leaps that can be taken. Where no ballot has a tie, there is only the plain one."""
        ties = position.setup.papers.widest_tie > 1
        for reach in [shortcuts.shared_reach] * ties + [shortcuts.plain_reach]:
            if leap := shortcuts.leap(position, lowest, self._budget, reach):
                yield leap if leap.exact else shortcuts.refined(position, leap)


def _fingerprint(position: Position) -> bytes:
    """A digest of all that the rest of the count depends on."""
    # A value can be a kilobyte long, and most papers have the same few. So each is numbered.
    numbers: dict[int, int] = {}
    places = sorted(position.piles)
    piles = [
        [
            (paper, numbers.setdefault(value, len(numbers)))
            for paper, value in sorted(merged(position.piles[place]).items())
        ]
        for place in position.setup.papers.paced(places)
    ]
    standing = sorted(position.standing.items())
    state = sorted(position.elected), standing, places, piles, list(numbers)
    return hashlib.blake2b(marshal.dumps(state, 2), digest_size=16).digest()
