"""The live standings of a jury or a pairwise poll, arranged for templates."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from elections.display.panel import Judge, panel
from elections.judging import standings
from elections.judging.standings import Standing
from elections.models import Election
from rules.exports.intervals import Axis, Mark
from rules.prose import numbers
from rules.prose.words import counted
from rules.results.qualities import signed

_RUNNERS_UP = 5
_FEWEST_LEADERS, _MOST_LEADERS = 10, 30
_FIRST_JUDGES = 30


@dataclass(frozen=True)
class Row:
    """`place` is None until the entry has figures."""

    entry: Standing
    place: int | None
    wins: bool
    is_last_winner: bool
    is_behind: bool
    """Whether it is below the line at the last seat, if there is one."""

    @property
    def chance(self) -> str:
        return numbers.nearest(self.entry.chance or 0)

    @property
    def length(self) -> str:
        """Of the chance's bar."""
        return numbers.length(self.entry.chance or 0)

    @property
    def figures(self) -> dict[str, str]:
        """The quality and the ends of its interval, to read."""
        return {name: signed(getattr(self.entry, name)) for name in ("low", "quality", "high")}


def on_one_axis(rows: Sequence[Row]) -> list[tuple[Row, Mark | None]]:
    """Each row with its interval to draw, on an axis that just holds them all."""
    spans = {
        row: (row.entry.quality or 0, row.entry.low or 0, row.entry.high or 0)
        for row in rows
        if row.place
    }
    axis = Axis.over((low for _, low, _ in spans.values()), (high for *_, high in spans.values()))
    return [(row, axis.mark(*spans[row]) if row.place else None) for row in rows]


class Live:
    def __init__(self, election: Election) -> None:
        self.election, self.read = election, standings.read(election)
        self.unit = unit_of(election)
        self.amount = self.read.looks if election.is_jury else self.read.looks // 2

    @cached_property
    def seeks_order(self) -> bool:
        """Whether all are to be put in order. Otherwise the best few are sought."""
        return self.election.is_pairs and self._goal == "order"

    @property
    def _goal(self) -> str:
        advice = self.read.advice
        return advice.goal if advice else self.election.contests.get().settings.goal

    @property
    def work(self) -> str:
        """All that has been done, as in “12 looks”."""
        return counted(self.amount, self.unit)

    @property
    def has_figures(self) -> bool:
        """Before the first look, a fit has only its prior to show."""
        return any(row.place for row in self.rows)

    @property
    def may_stop(self) -> bool:
        advice = self.read.advice
        return bool(self.has_figures and advice and advice.verdict in ("enough", "exhausted"))

    @cached_property
    def rows(self) -> list[Row]:
        """Best first, and then those that nobody has seen or that no fit has.

        Equal entries share a place. There is no line under the last winner while a lot would
        decide a seat, or an entry that nobody has seen would take one.
        """
        entries, seats = self.read.standings, 0 if self.seeks_order else self.read.seats
        fitted = [each for each in entries if each.quality is not None]
        first_out = [_level(each) for each in fitted[seats : seats + 1]]
        winners = {e.name for e in fitted[:seats] if e.looks and _level(e) not in first_out}
        rows: list[Row] = []
        for n, each in enumerate((each for each in fitted if each.looks), 1):
            place = rows[-1].place if rows and _level(rows[-1].entry) == _level(each) else n
            is_last, is_behind = n == seats == len(winners), (place or n) > seats > 0
            rows.append(Row(each, place, each.name in winners, is_last, is_behind))
        rest = [each for each in entries if not each.looks or each.quality is None]
        return [*rows, *(Row(each, None, False, False, True) for each in rest)]

    @property
    def leaders(self) -> list[Row]:
        number = min(max(self.read.seats + _RUNNERS_UP, _FEWEST_LEADERS), _MOST_LEADERS)
        return self.rows[:number]

    @cached_property
    def in_need(self) -> list[Row]:
        """Those that need another look."""
        return [row for row in self.rows if row.entry.needs_look]

    @property
    def seen(self) -> int:
        """How many entries have had a look."""
        return sum(bool(row.entry.looks) for row in self.rows)

    @property
    def unseen(self) -> list[str]:
        """The names of the rest."""
        return [row.entry.name for row in self.rows if not row.entry.looks]

    @property
    def begun(self) -> int:
        """How many judges have. One who is set aside counts, since they are not told of it."""
        return sum(bool(judge.looks) for judge in self.read.judges)

    @cached_property
    def judges(self) -> list[Judge]:
        return panel(self.read.judges)

    @property
    def first_judges(self) -> list[Judge]:
        return self.judges[:_FIRST_JUDGES]

    def row(self, name: str) -> Row | None:
        """None if it has been withdrawn, or is no entry."""
        return self._by_name.get(name)

    @cached_property
    def _by_name(self) -> dict[str, Row]:
        return {row.entry.name: row for row in self.rows}


def _level(entry: Standing) -> tuple[float, ...]:
    """What equal entries have in common."""
    return tuple(round(figure or 0, 9) for figure in (entry.quality, entry.chance))


def unit_of(election: Election) -> str:
    """The reader's word for one piece of work."""
    return "look" if election.is_jury else "answer"


def live_standings(election: Election) -> Live | None:
    """None unless it is a jury or a pairwise poll that has opened."""
    return Live(election) if election.is_judged and election.opened_at else None
