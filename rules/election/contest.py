"""A contest, and what each count of it is asked to do."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from rules.ballots.names import as_seen
from rules.election.settings import ContestSettings
from rules.registry import RULES


@dataclass(frozen=True)
class Race(ContestSettings):
    """A contest as it stood at the close."""

    number: int
    title: str
    candidates: Sequence[str]
    withdrawn: Sequence[str]


@dataclass(frozen=True)
class Terms:
    """Fill `seats` seats without the `struck`. The `seated` hold some of them already."""

    seats: int
    struck: Sequence[str] = ()
    seated: Sequence[str] = ()


@dataclass
class Ledger:
    """Who holds each contest's seats, as counts and declines follow one another."""

    races: Sequence[Race]
    holders: dict[int, list[str]] = field(default_factory=dict)
    """By contest number. A contest that is not yet decided is absent."""
    declined: dict[int, list[str]] = field(default_factory=dict)

    def first_terms(self, race: Race) -> Terms | None:
        """For a contest's own count. None until the contests that it excludes are decided."""
        if not all(number in self.holders for number in race.excludes):
            return None
        return Terms(race.seats, self._struck(race, race.excludes, race.withdrawn))

    def decline(self, race: Race, name: str) -> Terms:
        """Vacate a seat, and give the terms of the recount that fills it and unseats nobody.

        It passes over those who hold a seat that may not be held with this one.
        """
        self.holders[race.number].remove(name)
        self.declined.setdefault(race.number, []).append(name)
        sitting = tuple(self.holders[race.number])
        later = [other.number for other in self.races if race.number in other.excludes]
        linked, gone = [*race.excludes, *later], [*race.withdrawn, *self.declined[race.number]]
        if RULES[race.rule].proportional:
            # The sitting members stay in, or their voters would choose this seat as well.
            return Terms(len(sitting) + 1, self._struck(race, linked, gone), sitting)
        return Terms(1, self._struck(race, linked, [*gone, *sitting]))

    def fill(self, race: Race, elected: Iterable[str]) -> None:
        """Seat those whom a count elected."""
        self.holders.setdefault(race.number, []).extend(elected)

    def _struck(self, race: Race, linked: Iterable[int], gone: Iterable[str]) -> tuple[str, ...]:
        elsewhere = [name for number in linked for name in self.holders[number]]
        barred = set(map(as_seen, elsewhere))
        return tuple(name for name in race.candidates if name in gone or as_seen(name) in barred)
