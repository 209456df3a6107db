"""A mapping: where a table's header ends, and what each of its columns holds."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, groupby
from typing import Literal, Self

from rules import limits
from rules.errors import InputError
from rules.formats.options import Ambiguous
from rules.formats.sheets import TextSheet
from rules.formats.tables.cells import word
from rules.formats.tables.top import Top
from rules.formats.text import quoted
from rules.prose.words import listed

UNUSED = "unused"
_RANGES = re.compile(r"\d{1,9}(?: ?- ?\d{1,9})?(?: ?, ?\d{1,9}(?: ?- ?\d{1,9})?)*")


@dataclass(frozen=True)
class Role:
    """What a column can hold. It may be for one rank, and may take a `detail` with this label."""

    label: str
    ranked: bool = False
    detail: str = ""


FILTERS = {
    "only": Role("Rows to keep", detail="Those with"),
    "except": Role("Rows to leave out", detail="Those with"),
}
"""The roles that choose rows, in any table."""


@dataclass(frozen=True)
class Column:
    """A role, with its rank and its detail where it has them: `tick:2:Ann`, `rank:1` or `count`."""

    role: str = UNUSED
    rank: int = 0
    detail: str = ""

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.role, self.rank, self.detail) if part)

    @classmethod
    def parse(cls, text: str, roles: Mapping[str, Role]) -> Self:
        """The inverse of `str`."""
        role, _, detail = text.partition(":")
        if (role := role.strip().lower()) not in roles:
            raise InputError(f"{quoted(role)} is not a role. Choose from {', '.join(roles)}.")
        ranked = re.match(r"(\d{1,4})(?::|$)", detail) if roles[role].ranked else None
        detail = detail[ranked.end() :] if ranked else detail
        if ranked and not int(ranked[1]):
            raise InputError("Ranks start at 1.")
        if detail and not roles[role].detail:
            raise InputError(f"{quoted(text)} has more after “{role}” than that role takes.")
        return cls(role, int(ranked[1]) if ranked else 0, detail.strip())


@dataclass(frozen=True, eq=False)
class TableMapping:
    """`columns` has the roles by position, from 0. Any other column is not used.

    A recogniser proposes one. It is not `sure` if other data could look the same, and it has a
    `doubt` if the user must confirm it.
    """

    top: Top
    columns: Mapping[int, Column] = field(default_factory=dict)
    title: str = ""
    best: Literal["lowest", "highest"] | None = None
    sure: bool = True
    doubt: Ambiguous | None = None
    given: frozenset[int] = frozenset()
    """The columns whose role the user has stated, and that are therefore not asked about."""

    def having(self, *roles: str) -> list[int]:
        """The columns with any of these roles, by rank and then from the left."""
        found = [at for at, column in self.columns.items() if column.role in roles]
        return sorted(found, key=lambda at: (self.columns[at].rank, at))

    @cached_property
    def own(self) -> set[int]:
        """The columns that say what a row holds, and not whose it is or how often it counts."""
        return set(self.columns).difference(self.having("count", "voter", *FILTERS))

    def unaccounted(self) -> list[int]:
        """The columns that are not used, though the user has not said so."""
        return [at for at in range(self.top.width) if not (at in self.columns or at in self.given)]

    def name_of(self, at: int) -> str:
        """The candidate or judge whom a column stands for."""
        given = self.columns[at].role in ("candidate", "tick") and self.columns[at].detail
        return given or self.top.headings[at] or f"Column {at + 1}"

    def changed(self, given: Mapping[int, Column]) -> Self:
        """With the user's roles. A rank or a detail that is left out stays, or else comes next."""
        columns = {at: column for at, column in self.columns.items() if at not in given}
        taken = {c.rank for c in (*columns.values(), *given.values()) if c.role == "rank"}
        free = (rank for rank in count(1) if rank not in taken)
        for at, column in given.items():
            old = self.columns.get(at, Column())
            if column.role == "rank":
                column = replace(column, rank=column.rank or next(free))
            elif column.role == old.role:
                column = Column(old.role, column.rank or old.rank, column.detail or old.detail)
            if column.role != UNUSED:
                columns[at] = column
        return replace(self, columns=columns, given=frozenset(given))

    def as_options(self) -> dict[str, object]:
        """The options that state this mapping whole."""
        roles = {str(at + 1): str(self.columns.get(at, Column())) for at in range(self.top.width)}
        sheet = self.top.sheet
        where = (
            {"separator": sheet.separator}
            if isinstance(sheet, TextSheet)
            else {"sheet": str(sheet.number)}
        )
        return where | {"header_rows": self.top.header_rows, "columns": roles}


def given_roles(
    top: Top, columns: Mapping[str, str], roles: Mapping[str, Role]
) -> dict[int, Column]:
    """The option `columns` by position. Digits are a column's number, and never its heading."""
    headed: dict[str, dict[int, None]] = defaultdict(dict)
    for row in top.head if columns else []:
        for at, heading in enumerate(row[: top.width]):
            headed[word(heading)][at] = None
    given: dict[int, Column] = {}
    for which, role in columns.items():
        found = [n - 1 for n in numbers_in(which, limits.MAX_COLUMNS)] or [*headed[word(which)]]
        if not found or not 0 <= min(found) <= max(found) < limits.MAX_COLUMNS:
            raise InputError(f"There is no column {quoted(which)}. {each_named(top)}")
        column = Column.parse(role, roles)
        if max(found) >= top.width and column.role != UNUSED:
            raise InputError(f"There is no column {max(found) + 1}. {each_named(top)}")
        given |= dict.fromkeys(found, column)
    return given


def spans(text: str) -> list[range]:
    """The ranges that a text lists, or none if it is no such list.

    >>> spans("2, 5-7"), spans("wt")
    ([range(2, 3), range(5, 8)], [])
    """
    if not _RANGES.fullmatch(text.strip()):
        return []
    ends = ([int(end) for end in span.split("-")] for span in text.split(","))
    return [
        range(span[0], span[-1] + 1) if span[0] <= span[-1] else range(span[0], span[-1] - 1, -1)
        for span in ends
    ]


def numbers_in(text: str, most: int) -> list[int]:
    """The numbers in those ranges. Of a range that is longer than `most`, one more than that."""
    return list(dict.fromkeys(number for span in spans(text) for number in span[: most + 1]))


def as_ranges(positions: Iterable[int]) -> str:
    """Columns as the user writes them.

    >>> as_ranges([1, 4, 5, 6])
    '2,5-7'
    """
    runs = groupby(enumerate(sorted(positions)), key=lambda pair: pair[1] - pair[0])
    ends = ([at + 1 for _, at in run] for _, run in runs)
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in ends)


def named(top: Top, *positions: int) -> str:
    """Columns in a sentence: `column 4 (“wt”)`."""
    each = [
        f"{at + 1} ({quoted(top.headings[at])})" if any(top.headings[at : at + 1]) else str(at + 1)
        for at in positions
    ]
    return f"column{'s' if each[1:] else ''} {listed(each, most=12)}"


def each_named(top: Top) -> str:
    """A sentence that lists a table's columns."""
    return f"The table has {named(top, *range(top.width))}." if top.width else "The table is empty."


def ask(doubt: str, positions: Iterable[int], meanings: Mapping[str, str]) -> Ambiguous:
    """A question on what some columns hold. `meanings` describes each role that they may have."""
    which = as_ranges(positions)
    choices = {f"{which}={role}": meaning for role, meaning in meanings.items()}
    return Ambiguous(doubt[0].upper() + doubt[1:], "columns", choices)
