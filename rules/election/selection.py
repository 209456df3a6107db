"""Who takes the seats under None of the above and caps. docs/rules.md gives the procedure.

The rule counts everyone on the ballot. Seats are then offered down its order, and whoever may not
take one is passed over. A rule vouches for its order only at the last seat, so each further place
is found by counting the same ballots for another number of seats.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from rules.ballots.edits import without
from rules.ballots.tally import Tally
from rules.budget import Budget, OutOfTime
from rules.counts.outcome import Outcome
from rules.counts.restrictions import Restrictions
from rules.election.lot import Lot
from rules.registry import RULES
from rules.results.lottery import LotteryResult
from rules.results.result import Result
from rules.transfers.result import TransferResult

Names = tuple[str, ...]
Reason = Literal["cap", "did-not-beat-none", "after-none", "unsupported"]


@dataclass(frozen=True)
class PassedOver:
    """Someone to whom a seat would have gone. Only a `cap` has an `affiliation`."""

    name: str
    reason: Reason
    affiliation: str = ""


@dataclass(frozen=True)
class Selection:
    """The `outright` take a seat whatever the lot, which decides among the `tied`.

    It has `drawn` some of them, unless this count has no lot. `none_wins` if None of the above
    keeps a seat vacant. Names are in their declared order.
    """

    restrictions: Restrictions
    settled: bool
    outright: Names = ()
    tied: Names = ()
    drawn: Names = ()
    passed_over: tuple[PassedOver, ...] = ()
    none_wins: bool = False

    def as_result(self, ranking: Sequence[str]) -> Result:
        """In the form of a rule's result.

        It keeps the rule's own `ranking`, except that those whom the offer reached come
        before those whom it did not.
        """
        reached = {*self.outright, *self.tied, *(each.name for each in self.passed_over)}
        end = max((at for at, name in enumerate(ranking, 1) if name in reached), default=0)
        reached.add(self.restrictions.none)
        order = (*sorted(ranking[:end], key=lambda name: name not in reached), *ranking[end:])
        winners = (name for name in order if name in self.outright or name in self.tied)
        tied = tuple(name for name in order if name in self.tied)
        return Result(tuple(winners) if self.settled else order, self.settled, order, tied=tied)


def select(outcome: Outcome, decisive: Result, lot: Lot | None, budget: Budget) -> Selection:
    """Fill the seats of an outcome that has restrictions, from its rule's `decisive` result.

    Each further count has the outcome's time limit. The `budget` only stops them.
    """
    assert outcome.restrictions
    offer = _Offer(outcome, outcome.restrictions, lot, budget)
    try:
        return offer.selection(decisive)
    except OutOfTime:
        return Selection(outcome.restrictions, settled=False)


class _Offer:
    def __init__(
        self, outcome: Outcome, restrictions: Restrictions, lot: Lot | None, budget: Budget
    ) -> None:
        self._outcome, self._tally, self._lot, self._budget = outcome, outcome.tally, lot, budget
        self._rule, self._none = RULES[restrictions.rule], restrictions.none
        self._at_first = self._left = restrictions
        """What is left shrinks as seats are taken."""
        self._waiting = [n for n in self._tally.candidates if n not in outcome.settings.seated]
        self._beaten = set() if self._rule.with_lot else self._not_beating_none()
        self._unsupported = restrictions.unsupported(self._tally)
        self._barred = self._beaten.union(self._unsupported)
        self._by_seats = {outcome.settings.seats: outcome.results[restrictions.rule]}
        self._taken: list[str] = []
        self._tied: set[str] = set()
        self._passed: list[PassedOver] = []
        self._odds: dict[str, float] = {}
        self._is_stopped = False
        """Whether a transfer count has elected None of the above."""

    def selection(self, decisive: Result) -> Selection:
        if not decisive.settled:
            raise OutOfTime
        if isinstance(decisive, TransferResult):
            line = self._as_elected(decisive)
        else:
            line = self._in_order(decisive) if self._rule.many_seats else self._one_seat(decisive)
        for names in line:
            if names := self._declared(set(names).intersection(self._waiting)):
                self._offer_to(names)
        too_few = len(self._taken) < self._at_first.fillable_from(self._tally)
        if not self._lot:
            self._passed = [each for each in self._passed if each.name not in self._tied]
        return Selection(
            self._at_first,
            True,
            self._declared(set(self._taken) - self._tied),
            self._declared(self._tied),
            self._declared(self._tied.intersection(self._taken) if self._lot else ()),
            tuple(sorted(self._passed, key=lambda each: self._tally.candidates.index(each.name))),
            none_wins=self._is_stopped or bool(self._beaten and too_few),
        )

    def _offer_to(self, level: Names) -> None:
        """Give seats to some candidates who stand level, by lot if they cannot all have one."""
        self._waiting = [name for name in self._waiting if name not in level]
        able = self._able(level)
        self._pass_over(name for name in level if name not in able)
        is_crowded = self._left.most_of(able) > self._left.seats
        for name in able:
            group = self._left.groups.get(name)
            rivals = [other for other in able if group and self._left.groups.get(other) == group]
            has_none = self._none in able and len(able) > 1
            if is_crowded or has_none or self._left.most_of(rivals) < len(rivals):
                self._tied.add(name)
        for name in self._by_lot(able):
            if not self._left.seats:
                break
            if not self._able([name]):
                self._pass_over([name])
            elif name == self._none:
                self._is_stopped = True
            else:
                self._take(name)

    def _by_lot(self, names: Sequence[str]) -> Sequence[str]:
        """With no lot, any order will do: those whom it favours are only reported as tied."""
        if self._lot and self._odds:
            return [self._lot.draw_weighted({name: self._odds[name] for name in names})]
        return self._lot.draw(names, len(names)) if self._lot else names

    def _take(self, name: str) -> None:
        left, group = self._left, self._left.groups.get(name)
        room = left.room | ({group: left.room[group] - 1} if group else {})
        self._left = replace(left, seats=left.seats - 1, room=room)
        self._taken.append(name)

    def _able(self, names: Iterable[str]) -> list[str]:
        """Those who could take the next seat."""
        free = (name for name in names if name not in self._barred and not self._is_stopped)
        return [name for name in free if self._left.most_of([name])]

    def _pass_over(self, names: Iterable[str]) -> None:
        for name in names:
            if name == self._none:
                continue
            if self._is_stopped:
                self._passed.append(PassedOver(name, "after-none"))
            elif name in self._unsupported:
                self._passed.append(PassedOver(name, "unsupported"))
            elif name in self._beaten:
                self._passed.append(PassedOver(name, "did-not-beat-none"))
            else:
                self._passed.append(PassedOver(name, "cap", self._left.groups[name]))

    def _not_beating_none(self) -> set[str]:
        """It is among them itself."""
        if not self._none:
            return set()
        margins = self._tally.margins[:, self._tally.candidates.index(self._none)]
        return {
            name
            for name, margin in zip(self._tally.candidates, margins, strict=True)
            if margin <= 0
        }

    # The line, under each kind of rule. It is drawn out only as far as the offer needs it.

    def _in_order(self, result: Result) -> Iterator[Iterable[str]]:
        seats = self._outcome.settings.seats
        yield from self._parted(result.outright, 0, seats)
        yield result.tied
        rest = [name for name in result.ranking if name in self._waiting]
        yield from self._parted(rest, seats, len(self._tally.candidates))

    def _parted(self, names: Sequence[str], low: int, high: int) -> Iterator[Iterable[str]]:
        """Those who first win with more than `low` seats and at most `high`, in that order.

        Each count can be slow, so it halves the range, and only while the order matters.
        """
        able, left = self._able(names), self._left.seats
        if not (names and left):
            return
        if self._left.most_of(able) == len(able) and (len(able) < left or len(names) <= left):
            yield names
        elif high - low > 1:
            # The next in order are likely to be near, and a count for few seats is the quicker.
            reach = max(left, low - self._outcome.settings.seats)
            middle = min((low + high) // 2, low + reach)
            winners = self._for_seats(middle).winners
            yield from self._parted([name for name in winners if name in names], low, middle)
            yield from self._parted([name for name in names if name not in winners], middle, high)
        else:
            tied = self._for_seats(high).tied if high < len(self._tally.candidates) else ()
            for level in (*self._singly([name for name in names if name not in tied]), tied):
                if self._left.seats:
                    yield set(level).intersection(names)

    def _for_seats(self, seats: int) -> Result:
        if seats not in self._by_seats:
            self._by_seats[seats] = self._counted(self._tally, seats)
        return self._by_seats[seats]

    def _singly(self, ranked: Sequence[str]) -> Iterator[list[str]]:
        """One by one, but for those whom the ballots do not tell apart."""
        at = self._tally.candidates.index
        for _, alike in groupby(ranked, lambda name: self._tally.margins[at(name)].tolist()):
            yield list(alike)

    def _one_seat(self, result: Result) -> Iterator[Iterable[str]]:
        """Such a rule has no second place. If its choice is barred, it counts the rest alone."""
        if self._barred.intersection(result.winners):
            yield self._barred.intersection(result.winners)
            if not self._able(self._waiting)[1:]:
                yield self._able(self._waiting) or self._waiting
                return
            rest = without(self._tally.profile, self._barred, self._budget)
            result = self._counted(Tally.of(rest, self._outcome.settings.unranked), 1)
        if self._rule.lottery and isinstance(result, LotteryResult):
            self._odds = result.lottery
        yield result.winners

    def _as_elected(self, course: TransferResult) -> Iterator[Iterable[str]]:
        """In the order of their election. Within a round it goes by votes, then or earlier."""
        official = self._outcome.results[self._rule.id]
        reached = {
            name: number
            for number, each in enumerate(course.rounds)
            for step in each.steps
            if step.code == "quota"
            for name in step.candidates
        }

        def moment(name: str) -> tuple[float, ...]:
            number = reached.get(name, len(course.rounds))
            return number, *(-each.votes.get(name, 0) for each in course.rounds[number::-1])

        for _, level in groupby(sorted(course.outright, key=moment), moment):
            yield level
        yield course.tied
        if course is not official:  # Its lots are drawn already.
            certain = official.outright if official.settled else course.elected_before_lot
            self._tied.update(set(official.tied), set(course.winners) - set(certain))
            self._tied -= set(self._outcome.settings.seated)

    def _counted(self, tally: Tally, seats: int) -> Result:
        self._budget.check()
        settings = replace(self._outcome.settings, seats=seats)
        result = self._rule.decide(tally, settings, self._budget.renewed(settings.time_limit))
        if not result.settled:
            raise OutOfTime
        return result

    def _declared(self, names: Iterable[str]) -> Names:
        return tuple(sorted(names, key=self._tally.candidates.index))
