"""Turning the rows under a header into ballots."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rules.errors import InputError
from rules.formats.gathering import Gathering
from rules.formats.remarks import MOST_KEPT, Remark, about_names
from rules.formats.sheets import Row
from rules.formats.tables.layout import Take, word
from rules.formats.text import FENCE, excerpt, feed, whole

COUNT = "Count"
_COUNTS = re.compile(r"count|weight|frequency|quantity|(number of )?(ballots|voters|votes)")
_TOTALS = ("total", "totals", "grand total", "sum", "average", "total:")
_HELD = 30_000
"""Equal rows are grouped and read once. This is the most cells that are held for grouping."""


def is_count(heading: str) -> bool:
    """Whether a column says how many ballots each row stands for."""
    return bool(_COUNTS.fullmatch(word(heading)))


def add_rows(
    found: Gathering, take: Take, headings: list[str], columns: Sequence[int], rows: Iterable[Row]
) -> None:
    """Read these columns of each row, and the count if there is one. No other cell is kept."""
    counts = [c for c, heading in enumerate(headings) if is_count(heading) and c not in columns][:1]
    for column in counts:
        found.remarks.append(Remark("count-column", name=excerpt(headings[column])))
    used = dict.fromkeys([*columns, *counts])
    if others := [excerpt(h) for c, h in enumerate(headings) if h and c not in used]:
        found.remarks.append(about_names("columns-unread", others))

    def add(alike: tuple[tuple[str, ...], int]) -> None:
        cells, times = alike
        weight = whole(cells[-1], f"a whole number under “{COUNT}”") if counts else 1
        take(cells[: len(columns)], times * weight)

    feed(_grouped(_ballot_rows(found, headings, rows), list(used)), add)


def _ballot_rows(found: Gathering, headings: list[str], rows: Iterable[Row]) -> Iterator[Row]:
    aside = []
    for index, (number, cells) in enumerate(rows):
        underline = index == 0 and not "".join(cells).strip("-:")
        first = cells[0].lstrip("\ufeff")
        again = headings and first == headings[0] and cells[1:] == headings[1:]
        if first == FENCE:
            continue
        # Where candidates are numbered, a ballot can look just like the header.
        if (again and not first.isdecimal()) or underline or first.lower() in _TOTALS:
            aside.append(number)
        else:
            yield number, cells
    if aside:
        lines = tuple(aside[:MOST_KEPT])
        found.remarks.append(Remark("rows-left-out", lines=lines, total=len(aside)))


def within(width: int, rows: Iterable[Row]) -> Iterator[Row]:
    """Refuse a row that is wider than the header, since its cells may have slipped sideways."""
    for number, cells in rows:
        if len(cells) > width and any(cells[width:]):
            raise InputError(
                "This row has more cells than the header. Put quotes round a name that holds the "
                "separator, or give the column a heading.",
                line=number,
            )
        yield number, cells


def _grouped(
    rows: Iterable[Row], columns: Sequence[int]
) -> Iterator[tuple[int, tuple[tuple[str, ...], int]]]:
    """Each different row's first line, cells and number of times."""
    width = max(columns) + 1
    alike: dict[tuple[str, ...], list[int]] = {}
    for number, cells in rows:
        if len(cells) < width:
            cells = cells + [""] * (width - len(cells))
        alike.setdefault(tuple([cells[c] for c in columns]), [number, 0])[1] += 1
        if len(alike) * len(columns) >= _HELD:
            yield from ((line, (key, times)) for key, (line, times) in alike.items())
            alike = {}
    yield from ((line, (key, times)) for key, (line, times) in alike.items())
