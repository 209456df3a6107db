"""The table of ballot formats. Adding one is a module and a row here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rules.formats import abif, blt, blt_csv, blt_text, cvotes, debian, preflib
from rules.formats.gathering import Gathering
from rules.formats.reading import Reading
from rules.formats.tables.layouts import LAYOUTS


@dataclass(frozen=True)
class TextFormat:
    """A format of its own, which `recognises` the first lines of its files."""

    name: str
    recognises: Callable[[Sequence[str]], bool]
    read: Callable[[str, Gathering], Reading]
    recognises_whole: Callable[[str], bool] = lambda text: False
    """For a layout whose first lines are not enough to tell it by."""


TEXT_FORMATS = {
    # They are tried in this order, and tables after them.
    "blt": TextFormat("BLT", blt_text.is_blt, blt.read, blt_csv.is_blt_csv),
    "preflib": TextFormat("PrefLib", preflib.is_current, preflib.read),
    "preflib-old": TextFormat("PrefLib, old layout", preflib.is_old, preflib.read_old),
    "debian": TextFormat("Debian tally sheet", debian.is_tally_sheet, debian.read),
    "cvotes": TextFormat("Condorcet Election Format", cvotes.is_cvotes, cvotes.read),
    "abif": TextFormat("ABIF or typed rankings", abif.is_abif, abif.read),
}
FORMATS = {id_: each.name for id_, each in TEXT_FORMATS.items()}
FORMATS |= {id_: layout.name for id_, layout in LAYOUTS.items()}
"""The name of every format and layout, by its id."""
