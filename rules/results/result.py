"""What every rule returns. Values are plain Python numbers, and candidates are names."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Self

from rules.ballots.tally import Tally
from rules.documents import field_names
from rules.prose import numbers
from rules.prose.values import Brief
from rules.prose.words import listed
from rules.results.differences import differs
from rules.settings import StatedSettings


@dataclass(frozen=True)
class Column:
    """A figure for each candidate, as text."""

    heading: str
    cells: Mapping[str, str]


@dataclass(frozen=True)
class Result(Brief):
    """What every rule gives. A subclass adds its figures, and may change how they are told.

    If `settled`, `winners` holds all who take a seat or tie for one, and `tied` holds those of
    them who share the seats that the others leave. If not, `winners` holds everyone who may still
    take a seat. `ranking` lists all candidates, best first.
    """

    winners: tuple[str, ...]
    settled: bool
    ranking: tuple[str, ...]
    tied: tuple[str, ...] = field(default=(), kw_only=True)

    @property
    def final(self) -> bool:
        """Whether more time would add nothing that matters."""
        return self.settled

    @property
    def stopped_short(self) -> bool:
        """Whether it is less sure or less precise than the rule makes it with time enough."""
        return not self.final

    @property
    def outright(self) -> tuple[str, ...]:
        """Those who take a seat with no tie."""
        return tuple(name for name in self.winners if self.settled and name not in self.tied)

    @property
    def verdict(self) -> str:
        """Who wins, ties or may still win.

        >>> Result(("A", "B", "C"), True, ("A", "B", "C"), tied=("B", "C")).verdict
        'A; then a tie: B and C'
        """
        if not self.settled:
            return f"Not settled: {listed(self.winners, 'or')}"
        clear = listed(self.outright, most=12)
        if not self.tied:
            return clear
        return f"{f'{clear}; then a tie' if clear else 'Tie'}: {listed(self.tied)}"

    def place_of(self, name: str) -> int:
        """A candidate's place in the ranking, from 1. The tied share one."""
        if name in self.tied:
            return len(self.winners) - len(self.tied) + 1
        return self.ranking.index(name) + 1

    @property
    def figures(self) -> dict[str, Mapping[str, float]]:
        """Each field that holds a number for every candidate, by the field's name."""
        fields = field_names(type(self))
        values = {name: getattr(self, name) for name, is_text in fields.items() if not is_text}
        return {name: value for name, value in values.items() if isinstance(value, Mapping)}

    @property
    def columns(self) -> list[Column]:
        """The figures that are worth showing."""
        return [
            Column(name.replace("_", " "), {c: numbers.decimal(n) for c, n in figure.items()})
            for name, figure in self.figures.items()
        ]

    def describe(self, settings: StatedSettings) -> str:
        """A phrase on how it was reached, and how exact it is."""
        return ""

    def leaders(self, seats: int) -> Collection[str]:
        """Those at the top of the ranking, who must all be among the `winners`."""
        return self.ranking[: len(self.winners)]

    def differences(self, found: Self, tally: Tally, seats: int) -> Iterator[str]:
        """How a record's ranking and figures differ from those that a recount has `found`.

        The winners are compared elsewhere. As it stands, this suits a rule that always gives the
        same answer.
        """
        if self.settled and found.settled:
            yield from self._fields_that_differ(found)

    def _fields_that_differ(self, found: Self, *skipped: str) -> Iterator[str]:
        for name, is_text in field_names(type(self)).items():
            if not is_text and name not in skipped:
                yield from differs(f"“{name}”", getattr(self, name), getattr(found, name))
