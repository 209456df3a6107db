"""CSV, TSV and XLSX files as rows of text."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from rules import limits
from rules.errors import InputError
from rules.formats.text import decoded, raw_lines

Row = tuple[int, list[str]]
"""A row's number as a spreadsheet shows it, and its cells."""
_RawRow = tuple[int, Iterable[object]]

SEPARATORS = "\t;,"
_LAST_ROW = 1_048_576
_MAX_CELLS = 50_000_000


def sheets(data: bytes) -> list[Iterator[Row]]:
    """Each sheet's rows that have something in them. A text file is one sheet."""
    limits.check_file_size(len(data))
    return _workbook(data) if is_workbook(data) else [separated(decoded(data))]


def is_workbook(data: bytes) -> bool:
    """Whether a file is zipped, as a workbook is."""
    return data.startswith(b"PK\x03\x04")


def likeliest_first(text: str, separators: str) -> list[str]:
    """Separators by the number of the first rows that they part."""

    def parted(separator: str) -> int:
        start = csv.reader(io.StringIO(text[:100_000], newline=""), delimiter=separator)
        return sum(len(row) > 1 for row in islice(start, 200))

    return sorted(separators, key=parted, reverse=True)


def separated(text: str, separator: str = "") -> Iterator[Row]:
    """The rows of a text whose cells are parted by tabs, semicolons or commas, or as given."""
    separator = separator or likeliest_first(text, SEPARATORS)[0]
    # An open quote swallows the rows after it, and so this last one too.
    lines = chain(raw_lines(text), ["\n", "\0"])
    rows = _filled(enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True), 1))
    number, cells = 0, [""]
    with suppress(csv.Error):
        for number, cells in rows:
            if not cells[-1].endswith("\n\0") and cells != ["\0"]:
                yield number, cells
    if cells != ["\0"]:
        raise InputError(
            "A quote is opened, here or just after, and never closed.", line=number or 1
        )


def _filled(rows: Iterable[_RawRow]) -> Iterator[Row]:
    seen = 0
    for number, row in rows:
        cells = ["" if cell is None else str(cell).strip() for cell in row]
        if (seen := seen + len(cells) + 1) > _MAX_CELLS:
            raise InputError(f"The table has more cells than the limit of {_MAX_CELLS:,}.")
        if any(cells):
            yield number, cells


def _workbook(data: bytes) -> list[Iterator[Row]]:
    import openpyxl  # Slow to import, and most files are text.

    try:
        unzipped = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unzipped > limits.MAX_FILE_BYTES:
            raise InputError(
                f"Unzipped, it is larger than the limit of {limits.MAX_FILE_BYTES // 10**6} MB."
            )
        with warnings.catch_warnings(action="ignore"):  # About styles, which do not matter.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except InputError:
        raise
    except Exception as error:  # The library has no error of its own for a broken workbook.
        raise _broken() from error

    def rows(sheet: "openpyxl.worksheet.worksheet.Worksheet") -> Iterator[_RawRow]:
        sheet.reset_dimensions()  # Some programs state them wrongly, which would drop rows.
        try:
            # The library fills in empty rows up to any number that a row claims.
            for number, row in enumerate(sheet.values, 1):
                if number > _LAST_ROW:
                    raise OverflowError
                if row:
                    yield number, row
        except Exception as error:
            raise _broken() from error

    return [_filled(rows(sheet)) for sheet in book.worksheets]


def _broken() -> InputError:
    return InputError("This is not a readable .xlsx workbook. Save it again as .xlsx or .csv.")
