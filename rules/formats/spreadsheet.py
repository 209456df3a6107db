"""Writing CSV that a spreadsheet shows as it is."""

import csv
import io
from collections.abc import Iterable, Iterator

_BOM = "\ufeff"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def written(rows: Iterable[Iterable[object]]) -> str:
    """Text that would start a formula gets an apostrophe. The BOM tells Excel that it is UTF-8.

    >>> written([["=1+1", -2, "a;b"]])
    '\\ufeff"\\'=1+1",-2,"a;b"\\r\\n'
    """
    return "".join(pieces(rows))


def pieces(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """The same, a line at a time."""
    yield _BOM
    yield from map(line, rows)


def line(row: Iterable[object]) -> str:
    """One row, with its line end."""
    out = io.StringIO()
    # All text is quoted, or a spreadsheet that parts cells at semicolons could find a formula.
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerow(map(_inert, row))
    return out.getvalue()


def unguarded(cell: str) -> str:
    """A cell as it was before we wrote it, with no apostrophe in front of a formula's sign.

    >>> unguarded("'=1+1"), unguarded("'t Hart")
    ('=1+1', "'t Hart")
    """
    return cell.removeprefix("'") if _needs_a_guard(cell) else cell


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _needs_a_guard(cell) else cell


def _needs_a_guard(text: str) -> bool:
    """A text that looks guarded already gets one more, so that it comes back as it was."""
    return text.lstrip("'").startswith(_FORMULA_STARTS)
