"""Read one workbook with calamine, as a process of its own that stops itself at the limits.

Calamine holds every cell between a sheet's first value and its last, so a file of a few kilobytes
can ask for gigabytes, and Rust ends the process if it cannot have them.

This script takes a path and the largest size of its output. It prints a line of JSON for each
worksheet's name and then for each of its rows that has something in it: the row's number, the
number of columns before the sheet's first value, and the cells from there on. Its exit status may
be a `Refusal`. It imports nothing of Credence, and so starts quickly.
"""

import json
import os
import sys
import threading
import time
import zipfile
from collections.abc import Iterator
from enum import IntEnum
from typing import cast

_MAX_MEMORY = 500_000_000
_MAX_SECONDS = 60
_MAX_CELLS = 50_000_000


class Refusal(IntEnum):
    """Exit statuses, apart from those that Python gives itself."""

    BROKEN = 10
    LOCKED = 11
    TOO_LARGE = 12


def _keep_to_limits() -> None:
    """Calamine lets other threads run. A limit set by `setrlimit` would not hold on macOS."""
    import psutil

    process = psutil.Process()

    def watch() -> None:
        while process.memory_info().rss < _MAX_MEMORY and time.process_time() < _MAX_SECONDS:
            time.sleep(0.01)
        os._exit(Refusal.TOO_LARGE)

    threading.Thread(target=watch, daemon=True).start()


def _contents(path: str) -> Iterator[str | tuple[int, int, list[str]]]:
    from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum

    def text(cell: object) -> str:
        if isinstance(cell, float):
            # A spreadsheet shows 15 digits, so that 0.1 × 30 is 3.
            return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
        return cell.value if isinstance(cell, CellError) else str(cell).strip()

    book, cells_seen = CalamineWorkbook.from_path(path), 0
    # Calamine stops reading a zipped sheet before its checksum, and would miss a changed byte.
    if not path.endswith(".xls") and zipfile.ZipFile(path).testzip():
        sys.exit(Refusal.BROKEN)
    for index, about in enumerate(book.sheets_metadata):
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        yield about.name
        sheet = book.get_sheet_by_index(index, load_merged_cells=False)
        if sheet.start and sheet.end:
            (_, first_column), (last_row, last_column) = sheet.start, sheet.end
            cells_seen += (last_row + 1) * (last_column + 1)
            if cells_seen > _MAX_CELLS:
                sys.exit(Refusal.TOO_LARGE)
            # The rows start at the top of the sheet, but at its first column with a value.
            rows = sheet.iter_rows(preserve_errors=True)
            for number, row in enumerate(cast(Iterator[list[object]], rows), 1):
                if row.count("") < len(row) and any(cells := list(map(text, row))):
                    yield number, first_column, cells
        del sheet  # Or it would be held while the next is read.


def _main(path: str, room: int) -> None:
    from python_calamine import PasswordError

    _keep_to_limits()
    as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    try:
        for item in _contents(path):
            line = f"{as_json(item)}\n".encode()
            if (room := room - len(line)) < 0:
                sys.exit(Refusal.TOO_LARGE)
            sys.stdout.buffer.write(line)
    except (SystemExit, KeyboardInterrupt):
        raise
    except PasswordError:
        sys.exit(Refusal.LOCKED)
    except BaseException as error:  # A panic in Rust is no `Exception`.
        too_large = "limit exceeded" in str(error)  # Calamine's own limits have no error class.
        sys.exit(Refusal.TOO_LARGE if too_large else Refusal.BROKEN)


if __name__ == "__main__":
    _main(sys.argv[1], int(sys.argv[2]))
