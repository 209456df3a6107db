"""Where a table holds its rankings."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from rules.ballots.names import as_seen
from rules.errors import InputError
from rules.formats.gathering import Gathering, Place
from rules.formats.reading import ReadOptions
from rules.formats.text import quoted
from rules.settings import Unranked

Take = Callable[[Sequence[str], int], None]
"""Adds a row's cells, from the layout's columns only, as so many ballots."""

NOTHING = frozenset(["", "-", "–", "—", "n/a", "blank", "skipped", "unranked", "not ranked"])
"""What people and programs write for an empty cell."""
MISSING = ("NA", "NaN", "nan", "NULL")
"""The same from R, pandas and databases. In other letter case they may be names."""
_ERRORS = ("#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#ERROR!")
_ABOUT_VOTERS = re.compile(
    r"(#|n[or]|n°|unnamed: \d+|(.* )?(id|e-?mail( address)?|timestamp|comments?|notes?|remarks?)"
    r"|((voter|ballot|member(ship)?|respondent|response|record|row|serial|student|user|vote|cvr"
    r"|precinct|ward|district|batch|phone|first|last|full|your|ip|start|end|completion"
    r"|last modified|zip|post(al)?|submission|submitted|judge|index) ?)?"
    r"(id|no|nr|number|#|name|code|key|time|date|at|address)?"
    r"|age|year|gender|total( points)?|points|score|duration|status|feedback|signature)( \d)?"
)


@dataclass(frozen=True)
class Top:
    """A row that may be the header, and the first rows under it. `headings` is empty for none."""

    headings: list[str]
    rows: list[list[str]]

    @cached_property
    def _columns(self) -> list[list[str]]:
        rows = [row for row in self.rows if row != self.headings]
        return [list(filter(None, column)) for column in zip_longest(*rows)]

    @property
    def width(self) -> int:
        """The number of columns."""
        return max(len(self.headings), len(self._columns))

    def filled(self, column: int) -> list[str]:
        """The cells of a column that are not empty."""
        return self._columns[column] if column < len(self._columns) else []

    def next_row(self, columns: Sequence[int]) -> list[str]:
        """The filled cells, among these columns, of the row straight under the header."""
        return [row[c] for row in self.rows[:1] for c in columns if c < len(row) and row[c]]


@dataclass(frozen=True)
class Layout:
    """One ranking question. One that is not `sure` gives way to any that is."""

    title: str
    columns: Sequence[int]
    sure: bool
    reader: Callable[[Gathering, ReadOptions], Take]
    unranked: Unranked | None = None


Finder = Callable[[Top], Iterator[Layout]]


def named(found: Gathering, names: Iterable[str], times: int) -> Place:
    """The candidates whom a cell names."""
    place: list[int] = []
    for name in names:
        if name in _ERRORS:
            raise InputError(f"{quoted(name)} is a spreadsheet's error, and no candidate.")
        place += found.meet(name, times)
    return tuple(place)


def word(cell: str) -> str:
    """A heading or a mark, in one spelling.

    >>> word(" No_Opinion. ")
    'no opinion'
    """
    return " ".join(as_seen(cell).replace("\0", "").replace("_", " ").split()).rstrip(".:")


def is_about_voter(heading: str) -> bool:
    """Whether a heading is one that forms and voting machines give to other data."""
    return len(heading) < 60 and bool(_ABOUT_VOTERS.fullmatch(word(heading)))
