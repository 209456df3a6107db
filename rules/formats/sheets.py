"""A text or a workbook as sheets of rows."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from rules import limits
from rules.errors import InputError
from rules.formats import workbooks
from rules.formats.options import TableOptions
from rules.formats.text import FENCE, quoted, raw_lines
from rules.prose.words import listed

Row = tuple[int, list[str]]
"""A row's number as a spreadsheet shows it, and its cells."""

HEADER_ROWS = 25
"""A header is sought this far down."""
_SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|"}
_NO_SEPARATOR = "\x1f"
_SAMPLE_ROWS = 1_000
_SAMPLE_CELLS = 30_000


class Sheet:
    """The rows that have something in them. The `sample` is the first; `rest` can be read once."""

    def __init__(self, rows: Iterator[Row], number: int = 0) -> None:
        self.number, self.rest = number, rows
        self.book: dict[int, str] = {}
        """The name of each sheet in its workbook that has something on it, by number."""
        self.sample: list[Row] = []
        cells = 0
        for line, row in rows:
            limits.check_columns(len(row), line=line)
            self.sample.append((line, row))
            cells += len(row)
            if len(self.sample) >= (_SAMPLE_ROWS if cells < _SAMPLE_CELLS else HEADER_ROWS):
                break

    def rejoined(self, line: int) -> list[str] | None:
        """A row's cells if a separator before a space parts none. Only text has separators."""
        return None


class TextSheet(Sheet):
    """Unlike a workbook's, its cells can slip sideways where a separator is not quoted."""

    def __init__(self, text: str, separator: str) -> None:
        self.text, self.separator = text, separator
        self._mark = _SEPARATORS.get(separator, _NO_SEPARATOR)
        super().__init__(separated(text, self._mark))

    def rejoined(self, line: int) -> list[str]:
        cells: list[str] = []
        rows = csv.reader(raw_lines(self.text), delimiter=self._mark)
        for cell in next(islice(rows, line - 1, None)):
            cells.append(f"{cells.pop()}{self._mark}{cell}" if cells and cell[:1] == " " else cell)
        return [cell.strip() for cell in cells]


def of_text(text: str, options: TableOptions) -> TextSheet:
    """A text, parted at the separator that is given or else at the likeliest."""

    def evenness(separator: str) -> int:
        start = io.StringIO(text[:100_000], newline="")
        rows = csv.reader(
            start, delimiter=_SEPARATORS[separator], strict=True, skipinitialspace=True
        )
        widths = Counter[int]()
        for _ in range(200):
            with suppress(csv.Error):  # Under a wrong separator, quotes end in mid-cell.
                widths[len(next(rows, ()))] += 1
        del widths[0], widths[1]
        return widths.total() + max(widths.values(), default=0)

    return TextSheet(text, options.separator or max(_SEPARATORS, key=evenness))


def of_workbook(data: bytes, options: TableOptions) -> list[Sheet]:
    """The sheet that is asked for, or else all that have something on them."""
    filled = {
        number: (name, chain([first], rows))
        for number, (name, rows) in enumerate(workbooks.sheets(data), 1)
        for first in islice(rows, 1)
    }
    book = {number: name for number, (name, _) in filled.items()}
    numbers = {name.casefold(): n for n, name in book.items()} | {str(n): n for n in book}
    wanted = numbers.get((options.sheet or "").casefold())
    if options.sheet and not wanted:
        others = listed([f"{number} ({quoted(name)})" for number, name in book.items()])
        raise InputError(f"There is nothing on a sheet {quoted(options.sheet)}, only on {others}.")
    found = [Sheet(rows, n) for n, (_, rows) in filled.items() if wanted in (None, n)]
    for sheet in found:
        sheet.book = book
    return found


def separated(text: str, mark: str) -> Iterator[Row]:
    """The rows of a text whose cells are parted by this mark."""
    # An open quote swallows the rows after it, and so this last one too.
    lines = chain(raw_lines(text), ["\n", "\0"])
    number, cells = 0, [""]
    with suppress(csv.Error):
        for number, raw in enumerate(csv.reader(lines, delimiter=mark, skipinitialspace=True), 1):
            cells = list(map(str.strip, raw))
            unwanted = not any(cells) or cells == ["\0"] or cells[-1].endswith("\n\0")
            if not unwanted and not cells[0].startswith(FENCE):
                yield number, cells
    if cells != ["\0"]:
        raise InputError(
            "A quote is opened, here or just after, and never closed.", line=number or 1
        )
