"""The top of a sheet, split into a header and the first rows under it."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, zip_longest

from rules import limits
from rules.errors import InputError
from rules.formats.options import TableOptions
from rules.formats.sheets import HEADER_ROWS, Sheet, TextSheet
from rules.formats.tables.cells import NOTHING, UNRANKED, is_number, number, word

_HEADER_CELLS = 10_000
_LOOKED_AHEAD = 20
_ADDRESS_OR_TIME = re.compile(r"^\S+@\S+$|^\d+[-/.]\d+[-/.]\d+")


@dataclass(frozen=True, eq=False)
class Top:
    """A sheet whose header is taken to be its first `start` rows that have something in them."""

    sheet: Sheet
    start: int
    rejoins: bool = False
    """Whether to mend headings that an unquoted separator has split."""

    @property
    def header_rows(self) -> int:
        """The number of the header's last row, or 0."""
        return self.sheet.sample[self.start - 1][0] if self.start else 0

    @cached_property
    def head(self) -> list[list[str]]:
        """The header's rows, without any that only underline it."""
        rows = [cells for _, cells in self.sheet.sample[: self.start] if not is_filler(cells)]
        if rows and self.rejoins:
            rows[-1] = self.sheet.rejoined(self.header_rows) or rows[-1]
        if rows and self.is_shifted:
            rows[-1] = ["", *rows[-1]]
        return rows

    @cached_property
    def is_shifted(self) -> bool:
        """Whether the rows are numbered under no heading, not even an empty one, as in R."""
        body, width = self.sheet.sample[self.start :], len(self.sheet.sample[self.start - 1][1])
        numbered = (
            len(row) == width + 1 and row[0] == str(n) for n, (_, row) in enumerate(body, 1)
        )
        return len(body) > 1 and all(numbered)

    @cached_property
    def rows(self) -> list[list[str]]:
        """The first rows under the header, each as wide as the table."""
        last = self.head[-1] if self.head else None
        rows = [cells for _, cells in self.sheet.sample[self.start :]]
        rows = [cells for cells in rows if cells != last or cells[0].isdecimal()]
        width = max(map(len, rows + self.head[-1:]), default=0)
        return [cells + [""] * (width - len(cells)) for cells in rows]

    @cached_property
    def width(self) -> int:
        """The number of columns."""
        return max(map(len, self.rows[:1] + self.head[-1:]), default=0)

    @cached_property
    def headed_width(self) -> int:
        """How far the header reaches. Past it, a text's cells may have slipped sideways."""
        if not (self.head and isinstance(self.sheet, TextSheet)):
            return limits.MAX_COLUMNS if self.head else self.width
        is_title = len(self.head[-1]) == 1 and 2 * sum(any(row[1:]) for row in self.rows) > len(
            self.rows
        )
        return self.width if is_title else len(self.head[-1])

    @cached_property
    def headings(self) -> list[str]:
        """Each column's heading: in the last row, or else in the one above unless it is a title."""
        rows = [row for row in self.head[-2:-1] if sum(map(bool, row)) > 1] + self.head[-1:]
        lowest = [next(filter(None, cells[::-1]), "") for cells in zip_longest(*rows)]
        return (lowest + [""] * self.width)[: self.width]

    @cached_property
    def filled(self) -> list[list[str]]:
        """Each column's cells that are not empty."""
        columns = zip(*self.rows, strict=True) if self.rows else [()] * self.width
        return [list(filter(None, column)) for column in columns]

    @cached_property
    def words(self) -> list[Counter[str]]:
        """How often each column holds each text, leaving out what stands for nothing."""
        found = [Counter[str]() for _ in self.filled]
        for counts, cells in zip(found, self.filled, strict=True):
            for cell, times in Counter(cells).items():
                if (text := word(cell)) not in NOTHING:
                    counts[text] += times
        return found

    @cached_property
    def numbers(self) -> dict[int, list[float | None]]:
        """For each column that holds mostly numbers, its number in each row."""
        found = {}
        for column, cells in enumerate(self.filled):
            if _mostly_numbers(cells):
                marks = (number(row[column]) for row in self.rows)
                found[column] = [n if n is not None and math.isfinite(n) else None for n in marks]
        return found

    @property
    def starts_with_headings(self) -> bool:
        """Whether the first row has words over numbers, and no number, as a header would."""
        first = self.rows[0] if self.rows else []
        return any(number(first[at]) is None for at in self.numbers) and not any(
            map(is_number, first)
        )

    def is_serial(self, column: int) -> bool:
        """Whether a column numbers the rows, or gives each a long number of its own."""
        values = [n for n in self.numbers[column] if n is not None]
        if len(set(values)) < len(values) or len(values) < 2:
            return False
        steps = values == sorted(values) and values[-1] - values[0] < len(values)
        steps &= values[0] <= 1 or len(values) > 3
        return steps or (min(values) >= 1_000 and len({len(str(int(n))) for n in values}) == 1)

    def share_names(self, some: Iterable[int], others: Iterable[int]) -> bool:
        """Whether two sets of columns share a text, as ranks do and other data does not."""
        texts = {text for column in some for text in self.words[column]}
        return any(not texts.isdisjoint(self.words[column]) for column in others)

    @property
    def reaches_across(self) -> bool:
        """Whether most filled columns have a heading, as they do not under a title."""
        return 2 * sum(map(bool, self.headings)) > sum(map(bool, self.filled))

    @cached_property
    def is_headed_by_data(self) -> bool:
        """Whether most of what is taken for headings comes again below, or is plainly data."""
        texts = set[str]().union(*(w for c, w in enumerate(self.words) if c not in self.numbers))
        familiar = [
            _are_alike(cell, self.filled[column])
            if column in self.numbers
            else word(cell) in texts or bool(_ADDRESS_OR_TIME.search(cell))
            for column, cell in enumerate(self.head[-1] if self.head else [])
            if cell
        ]
        return 2 * sum(familiar) > len(familiar)


def possible(sheet: Sheet, options: TableOptions) -> Iterator[Top]:
    """Each way to end the header, from the top down, and lastly none. Or else the way given."""
    rejoins = options.long_header == "joined"
    if options.header_rows is not None:
        start = sum(line <= options.header_rows for line, _ in sheet.sample)
        if start == len(sheet.sample) and next(sheet.rest, None):
            raise InputError(f"A header must end within the first {start:,} rows.", line=1)
        yield Top(sheet, start, rejoins)
        return
    rows = [cells for _, cells in sheet.sample]
    starts = (
        start
        for start in range(1, min(HEADER_ROWS, len(rows)) + 1)
        if not (rows[start:] and _is_more_header(rows[start], rows[start + 1 :]))
    )
    for start in islice(starts, 2 + _HEADER_CELLS // max(map(len, rows), default=1)):
        yield Top(sheet, start, rejoins)
    yield Top(sheet, 0)


def likeliest(sheet: Sheet, options: TableOptions) -> Top:
    """For a table that nothing recognises, the first header that reaches over most of it.

    If the data starts before any does, the header is whatever stands above the data.
    """
    above = Top(sheet, 0)
    for top in possible(sheet, options):
        if options.header_rows is not None or (top.reaches_across and not top.is_headed_by_data):
            return top
        if top.is_headed_by_data or not top.start:
            break
        above = top
    return above


def is_filler(cells: list[str]) -> bool:
    """Whether a row underlines the header, or holds only Qualtrics's own ids or asides."""
    filled = list(filter(None, cells))
    rule = not "".join(filled).strip("-:=")
    asides = len(filled) > 1 and all(cell[0] + cell[-1] == "()" for cell in filled)
    return rule or asides or any(cell.startswith('{"ImportId"') for cell in filled)


def _is_more_header(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row has no number, but different words over columns that hold numbers."""
    if is_filler(row):
        return True
    if any(map(is_number, row)):
        return False
    columns = zip_longest(*(below[2:_LOOKED_AHEAD] or below[-1:]), fillvalue="")
    over = [cell for cell, under in zip(row, columns, strict=False) if _mostly_numbers(under)]
    return len({cell for cell in over if number(cell) is None}) > 1


def _are_alike(cell: str, numbers: list[str]) -> bool:
    """Whether a cell is a number written as these are. “Rank 1” over 3 and 7 is a heading."""
    return number(cell) is not None and (
        not is_number(cell) or any(cell.isdecimal() == each.isdecimal() for each in numbers)
    )


def _mostly_numbers(cells: Sequence[str]) -> bool:
    marks = Counter(map(number, filter(None, cells)))
    return 2 * marks[None] <= marks.total() - marks[UNRANKED] > 0
