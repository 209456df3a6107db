"""Taking apart BLT that is written as CSV, as MGGG publishes Scotland's council elections.

The rows are `candidates,seats`; then `count,first,second,…` with no final 0; then
`Candidate 1,name,party` and so on; and last the title.
"""

import re
from collections.abc import Iterator
from itertools import chain

from rules.errors import InputError
from rules.formats import sheets
from rules.formats.text import FENCE, OR_STOP, Line, quoted
from rules.prose.words import one_line

_NUMBER = r'"?\d++(?:\.0)?"?'
_NO_DATA = re.compile(rf"sep=|{FENCE}\w*+")
"""The start of Excel's line that names the separator, or the fence of text copied from a chat."""
_HEAD = re.compile(
    rf"(?:[\s,;]|{_NO_DATA.pattern}{OR_STOP})*+"
    rf'{_NUMBER} *+(?P<separator>[,;\t]) *+{_NUMBER}[ ,;\t"]*+[\r\n][\s,;"]*+\d'
)
_NAME_ROW = re.compile(r'[\r\n] *+"?candidate \d++ *+"? *+[,;\t] *+[^\s,;]', re.IGNORECASE)
_LABEL = re.compile(r"candidate \d+", re.IGNORECASE)


def is_blt_csv(text: str) -> bool:
    """Whether a row of two numbers comes first, then more numbers, and later `Candidate 1,name`.

    Only the names, at the end, tell such a file from a table of numbers.
    """
    return bool(_HEAD.match(text) and _NAME_ROW.search(text))


class Parts:
    """The same parts as `blt_text.Parts` gives, from a text for which `is_blt_csv` holds."""

    def __init__(self, text: str) -> None:
        head = _HEAD.match(text)
        rows = sheets.separated(text, head["separator"] if head else ",")
        self._rest: Iterator[sheets.Row] = (
            (n, _unpadded(cells)) for n, cells in rows if not _NO_DATA.fullmatch(cells[0])
        )
        self.line, cells = next(self._rest, (1, [""]))
        self.candidates, self.seats = cells[0], cells[-1]

    def statements(self) -> Iterator[Line]:
        """Each ballot as BLT has it. An empty cell is a skipped rank."""
        for number, cells in self._rest:
            self.line = number
            if _LABEL.fullmatch(one_line(cells[0])):
                self._rest = chain([(self.line, cells)], self._rest)
                return
            for cell in cells:
                if cell and not cell.replace("=", "").removesuffix(".0").isdecimal():
                    raise InputError(f"{quoted(cell)} is not a number.", line=self.line)
            if not cells[0]:
                raise InputError("The row's number of ballots is missing.", line=self.line)
            yield self.line, " ".join([*(cell.removesuffix(".0") or "-" for cell in cells), "0"])

    def names_and_title(self, candidates: int) -> tuple[list[str], str]:
        """The names, without their parties, and the title."""
        names = []
        for number in range(1, candidates + 1):
            self.line, cells = next(self._rest, (self.line, [""]))
            if one_line(cells[0]).lower() != f"candidate {number}" or len(cells) < 2:
                raise InputError(
                    f"Expected a row “Candidate {number}” with a name.", line=self.line
                )
            names.append(cells[1])
        self.line, cells = next(self._rest, (self.line, [""]))
        if _LABEL.fullmatch(cells[0]):
            raise InputError("There are more candidates than the first row says.", line=self.line)
        # Many files have `""Title""`, which CSV splits at its commas, keeping the last quotes.
        return names, ", ".join(cells).removesuffix('""')


def _unpadded(cells: list[str]) -> list[str]:
    while not cells[-1]:
        cells.pop()
    return cells
