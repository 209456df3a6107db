"""A window on the matrix of margins."""

import math
from dataclasses import dataclass

from django.core.paginator import Page

from rules.counts.report import Report

_SHADES = 4


@dataclass(frozen=True)
class Cell:
    """The row's margin over the column. Its sign, not only its shade, says who wins.

    It has no text if no ballot compares the two.
    """

    text: str
    shade: str
    title: str


@dataclass(frozen=True)
class Row:
    """A candidate, with the number that heads their column."""

    number: int
    name: str
    cells: list[Cell | None]


@dataclass(frozen=True)
class Matrix:
    """Some rows and columns, with the pages of names that they are."""

    rows: list[Row]
    columns: list[tuple[int, str]]
    row_page: "Page[str]"
    column_page: "Page[str]"

    @property
    def has_gaps(self) -> bool:
        """Whether some pair was not compared."""
        return any(cell and not cell.text for row in self.rows for cell in row.cells)

    @property
    def numbered(self) -> bool:
        """Whether there are too many columns to head with names."""
        return len(self.columns) > 3


def window(report: Report, rows: "Page[str]", columns: "Page[str]") -> Matrix:
    """The margins of one page of candidates over another."""
    index = {name: i for i, name in enumerate(report.candidates)}
    margins, wins = report.margins, report.wins
    largest = max(1, *map(max, margins))

    def cell(a: str, b: str) -> Cell | None:
        if a == b:
            return None
        i, j = index[a], index[b]
        if not (wins[i][j] or wins[j][i]):
            return Cell(text="", shade="unknown", title="Not compared")
        margin = margins[i][j]
        shade = math.ceil(_SHADES * abs(margin) / largest)
        return Cell(
            text=f"{margin:+,}".replace("-", "−") if margin else "0",
            shade=f"{'won' if margin > 0 else 'lost'}-{shade}" if margin else "level",
            title=f"{a} {wins[i][j]:,}, {b} {wins[j][i]:,}",
        )

    return Matrix(
        [Row(n, a, [cell(a, b) for b in columns]) for n, a in enumerate(rows, rows.start_index())],
        list(enumerate(columns, columns.start_index())),
        rows,
        columns,
    )
