"""The table of ballot formats. Adding one is a module and a row here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rules.formats import abif, blt, blt_csv, blt_text, cvotes, debian, preflib
from rules.formats.reading import Reading
from rules.formats.tables import by_candidate, by_rank, one_cell, pairwise
from rules.formats.tables.layout import Finder


@dataclass(frozen=True)
class TextFormat:
    """A format of its own, which `recognises` the first lines of its files."""

    name: str
    recognises: Callable[[Sequence[str]], bool]
    read: Callable[[str], Reading]
    recognises_whole: Callable[[str], bool] = lambda text: False
    """For a layout whose first lines are not enough to tell it by."""


@dataclass(frozen=True)
class TableFormat:
    """A shape of CSV, TSV or XLSX table, which `finds` its columns under a header."""

    name: str
    finds: Finder


FORMATS: dict[str, TextFormat | TableFormat] = {
    # Text formats are tried in this order, and tables after them.
    "blt": TextFormat("BLT", blt_text.is_blt, blt.read, blt_csv.is_blt_csv),
    "preflib": TextFormat("PrefLib", preflib.is_current, preflib.read),
    "preflib-old": TextFormat("PrefLib, old layout", preflib.is_old, preflib.read_old),
    "debian": TextFormat("Debian tally sheet", debian.is_tally_sheet, debian.read),
    "cvotes": TextFormat("Condorcet Election Format", cvotes.is_cvotes, cvotes.read),
    "abif": TextFormat("ABIF or typed rankings", abif.is_abif, abif.read),
    pairwise.FORMAT: TableFormat("Log of pairwise comparisons", pairwise.find),
    by_rank.FORMAT: TableFormat("Table with a column for each rank", by_rank.find),
    by_candidate.FORMAT: TableFormat("Table with a column for each candidate", by_candidate.find),
    "one-cell": TableFormat("Table with each ranking in one cell", one_cell.find),
}
