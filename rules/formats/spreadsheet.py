"""Writing CSV that a spreadsheet shows as it is."""

import csv
import io
from collections.abc import Iterable

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def written(rows: Iterable[Iterable[object]]) -> str:
    """Text that would start a formula gets an apostrophe. The BOM tells Excel that it is UTF-8.

    >>> written([["=1+1", -2, "a;b"]])
    '\\ufeff"\\'=1+1",-2,"a;b"\\r\\n'
    """
    out = io.StringIO("\ufeff")
    out.seek(1)
    # All text is quoted, or a spreadsheet that parts cells at semicolons could find a formula.
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_inert, row) for row in rows)
    return out.getvalue()


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
