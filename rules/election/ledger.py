"""Who holds each contest's seats, as counts and declines follow one another."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from rules.ballots.names import as_seen
from rules.election import events
from rules.election.contest import FrozenContest, Terms
from rules.registry import RULES


@dataclass(frozen=True)
class Seat:
    """A seat that someone holds or gave up, with its contest's number and title.

    One that was taken away has the reason that its holder was `disqualified_for`.
    """

    name: str
    contest: int
    title: str
    disqualified_for: str = field(default="", compare=False)


@dataclass(frozen=True)
class Vacancy:
    """Why a `contest` is recounted.

    Usually one of its own seats was `declined`, or taken away. If that seat was in another contest,
    this is a refill: a seat here stood empty, and whoever held that one is now free to take it.
    """

    contest: int
    declined: Seat

    @property
    def is_refill(self) -> bool:
        return self.declined.contest != self.contest


class Ledger:
    """Contests go by their number, from 1. `holders` lacks those that are not yet decided."""

    def __init__(self, contests: Sequence[FrozenContest]) -> None:
        self.contests = {contest.number: contest for contest in contests}
        self.holders: dict[int, list[str]] = {}
        self.declined: list[Seat] = []
        self.passed_over: dict[Vacancy, tuple[Seat, ...]] = {}
        """For each recount so far, in order, those whom `barred` left out of it."""
        self._last_struck: dict[int, Sequence[str]] = {}

    @property
    def all_decided(self) -> bool:
        return len(self.holders) == len(self.contests)

    def seat(self, number: int, name: str, disqualified_for: str = "") -> Seat:
        return Seat(name, number, self.contests[number].title, disqualified_for)

    def first_terms(self, number: int) -> Terms | None:
        """For a contest's own count. None until the contests that it excludes are decided."""
        contest = self.contests[number]
        if not all(earlier in self.holders for earlier in contest.excludes):
            return None
        barred = [seat.name for seat in self._sitting_in(contest, contest.excludes)]
        return Terms(contest.seats, _in_order(contest, [*contest.withdrawn, *barred]))

    def reopen(self, vacancy: Vacancy) -> Terms:
        """Give up the declined seat, and say how to recount. A recount unseats nobody."""
        contest, holders = self.contests[vacancy.contest], self.holders[vacancy.contest]
        if not vacancy.is_refill:
            holders.remove(vacancy.declined.name)
            self.declined.append(vacancy.declined)
        seats = contest.seats - len(holders) if vacancy.is_refill else 1
        self.passed_over[vacancy] = self.barred(contest.number)
        out = [*self._gone(contest), *(seat.name for seat in self.passed_over[vacancy])]
        if RULES[contest.rule].proportional:
            # The sitting members stay in, or their voters would choose this seat as well.
            return Terms(len(holders) + seats, _in_order(contest, out), tuple(holders))
        return Terms(seats, _in_order(contest, [*out, *holders]), holders=tuple(holders))

    def fill(self, number: int, terms: Terms, elected: Iterable[str]) -> None:
        """Seat those whom a count under these terms elected."""
        self.holders.setdefault(number, []).extend(elected)
        self._last_struck[number] = terms.struck

    def barred(self, number: int) -> tuple[Seat, ...]:
        """Those who would stand in a recount, but hold a seat that may not go with this one."""
        contest = self.contests[number]
        gone = self._gone(contest)
        sitting = self._sitting_in(contest, self._linked(contest))
        return tuple(seat for seat in sitting if seat.name not in gone)

    def refill_due(self) -> Vacancy | None:
        """An empty seat for which someone has become free. Ask only while no count is pending."""
        for number, holders in sorted(self.holders.items()):
            contest = self.contests[number]
            if len(holders) >= contest.seats:
                continue
            unfree = {*self._gone(contest), *holders, *(s.name for s in self.barred(number))}
            freed = {as_seen(name) for name in self._last_struck[number] if name not in unfree}
            for seat in reversed(self.declined):
                if seat.contest in self._linked(contest) and as_seen(seat.name) in freed:
                    return Vacancy(number, seat)
        return None

    def cause_of(self, vacancy: Vacancy) -> events.Event:
        """What the log says when a recount begins."""
        number, declined = vacancy.contest, vacancy.declined
        title = self.contests[number].title
        if vacancy.is_refill:
            return events.Refilling(
                contest=number, title=title, candidate=declined.name, declined_in=declined.contest
            )
        if reason := declined.disqualified_for:
            return events.Disqualified(
                contest=number, title=title, candidate=declined.name, reason=reason
            )
        return events.Declined(contest=number, title=title, candidate=declined.name)

    def end_of(self, vacancy: Vacancy, elected: Iterable[str]) -> events.Recounted:
        """What the log says when it is decided."""
        return events.Recounted(
            contest=vacancy.contest,
            title=self.contests[vacancy.contest].title,
            elected=tuple(elected),
            passed_over=tuple(seat.name for seat in self.passed_over[vacancy]),
        )

    def _gone(self, contest: FrozenContest) -> list[str]:
        declined = [seat.name for seat in self.declined if seat.contest == contest.number]
        return [*contest.withdrawn, *declined]

    def _linked(self, contest: FrozenContest) -> list[int]:
        """The contests whose seats may not be held with this one's."""
        later = [n for n, other in self.contests.items() if contest.number in other.excludes]
        return [*contest.excludes, *later]

    def _sitting_in(self, contest: FrozenContest, others: Iterable[int]) -> list[Seat]:
        """A contest's candidates who hold a seat in other contests, by the names they have here."""
        held = {as_seen(name): n for n in others for name in self.holders.get(n, [])}
        names = [name for name in contest.candidates if as_seen(name) in held]
        return [self.seat(held[as_seen(name)], name) for name in names]


def _in_order(contest: FrozenContest, names: Iterable[str]) -> tuple[str, ...]:
    chosen = set(names)
    return tuple(name for name in contest.candidates if name in chosen)
