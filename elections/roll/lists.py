"""Reading a list of voters: a table by its mapping, and anything else line by line."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Literal

from elections.roll import columns, lines
from elections.roll.entries import MAX_VOTERS, Entry, check_size
from rules import InputError, limits
from rules.formats import encodings, sheets, workbooks
from rules.formats.options import TableOptions
from rules.formats.remarks import Remark
from rules.formats.sheets import Sheet, TextSheet
from rules.formats.tables import top as tops
from rules.formats.tables.body import Body, is_note
from rules.formats.tables.cells import NOTHING, word
from rules.formats.tables.headings import Vocabulary
from rules.formats.tables.mapping import TableMapping, given_roles, spans
from rules.formats.tables.top import Top
from rules.formats.text import raw_lines

_NO_VOTER = Vocabulary(
    "members|voters|committee|attendees|delegates|contacts|list of"
    "|(mailing|member(ship)?|voter|electoral) (list|roll|register)"
)
_NOTE = "This looks like a total, a title or a note."


@dataclass(frozen=True)
class ListOptions(TableOptions):
    """How to read a list of voters. docs/tables.md describes each option."""

    lines: Literal["pairs", "apart"] | None = None


class VoterList:
    """What `read` finds out on the way stays here, for a preview to show even if it fails."""

    def __init__(self, data: bytes, options: ListOptions) -> None:
        self._data, self.options = data, options
        self.encoding = ""
        self.mapping: TableMapping | None = None
        self.remarks: list[Remark] = []

    def read(self) -> list[Entry]:
        """Everyone listed, and what may be no voter. Raises `Ambiguous` if an option is needed."""
        limits.check_file_size(len(self._data))
        if workbooks.is_workbook(self._data):
            found = sheets.of_workbook(self._data, self.options)
            with_addresses = (s for s in found if any("@" in "".join(row) for _, row in s.sample))
            listed = self._sheet(next(chain(with_addresses, found))) if found else iter(())
        else:
            text, self.encoding = encodings.text_of(self._data, self.options.encoding)
            listed = self._text(text)
        # Twice as many lines as voters may yet be paired.
        entries = list(map(self._unless_note, islice(listed, 2 * MAX_VOTERS + 1)))
        entries = lines.paired(entries, self.options.lines)
        check_size(len(entries))
        self.remarks += encodings.assumed(self.encoding, (entry.name for entry in entries))
        return entries

    def _text(self, text: str) -> Iterator[Entry]:
        try:
            sheet = sheets.of_text(text, self.options)
        except InputError:
            # A stray quote does no harm to lines, unless they were meant as a table.
            if self._top(sheets.of_text(text.replace('"', ""), self.options)).start:
                raise
            return self._lines(enumerate(raw_lines(text), 1))
        top, given = self._top(sheet), self.options.columns or self.options.separator
        if given or sum(map(bool, top.headings)) > 1 or _is_table(top):
            return self._table(top)
        return self._lines(islice(enumerate(raw_lines(text), 1), top.header_rows, None))

    def _sheet(self, sheet: Sheet) -> Iterator[Entry]:
        top = self._top(sheet)
        if sum(map(bool, top.filled)) > 1 or self.options.columns:
            return self._table(top)
        rows = chain(sheet.sample[top.start :], sheet.rest)
        return self._lines((line, "\t".join(cells)) for line, cells in rows)

    def _top(self, sheet: Sheet) -> Top:
        possible = tops.possible(sheet, self.options)
        if self.options.header_rows is not None:
            return next(possible)
        headers = list(filter(columns.is_header, possible))
        # “Members” alone is a title if a wider header follows, or if it is not at the top.
        wide = (top for top in headers if top.reaches_across)
        return next(chain(wide, (top for top in headers if top.start == 1)), Top(sheet, 0))

    def _lines(self, numbered: Iterable[tuple[int, str]]) -> Iterator[Entry]:
        unwanted = spans(self.options.leave_out or "")
        for row, line in numbered:
            if not any(row in span for span in unwanted):
                yield from (replace(entry, row=row) for entry in lines.voters_on(line))

    def _table(self, top: Top) -> Iterator[Entry]:
        options = self.options
        self.mapping = mapping = columns.proposal(top)
        given = given_roles(top, options.columns, columns.ROLES)
        if any(column.role == "email" for column in given.values()):
            # To name the voter's address is to replace the one that was proposed.
            kept = {at: c for at, c in mapping.columns.items() if c.role != "email" or c.rank > 1}
            mapping = replace(mapping, columns=kept)
        self.mapping = mapping = mapping.changed(given)
        for doubt in columns.doubts(mapping, options.header_rows is not None):
            raise doubt
        for line, cells in top.sheet.sample[: max(0, top.start - 1)]:
            if "@" in (text := " ".join(cells)):
                yield Entry(text, row=line, doubt="This is above the row of headings.")
        body = Body(mapping, replace(options, leave_out=options.leave_out or "none"))
        addresses = mapping.having("email")
        # With no header, what stands alone above the first full row is a title.
        full = (line for line, cells in top.sheet.sample if sum(map(bool, cells)) > 1)
        first_full = 0 if top.start or options.leave_out else next(full, 0)
        for line, cells in body.rows():
            cell = next((cells[at] for at in addresses if word(cells[at]) not in NOTHING), "")
            cell = cell.partition(" ::: ")[0]  # How Google lists one contact's several addresses.
            called, address = lines.name_and_address(cell)
            name = columns.name_in(mapping, cells) or (called if address else "")
            if not address and is_note(first := next(filter(None, cells))):
                name, cell = first, ""
            yield Entry(
                name, address or cell, line, _NOTE if line < first_full and not address else ""
            )
        self.remarks += body.remarks()

    def _unless_note(self, entry: Entry) -> Entry:
        text = entry.name
        noted = (
            is_note(text) or text.endswith(":") or text.startswith("# ") or _NO_VOTER.within(text)
        )
        return (
            replace(entry, doubt=_NOTE)
            if noted and not (entry.email or self.options.leave_out)
            else entry
        )


def _is_table(top: Top) -> bool:
    """Whether lines with no header are columns, and not voters typed with commas between them."""
    sheet, filled = top.sheet, [cells for cells in top.filled if cells]
    addresses = [sum("@" in cell for cell in cells) / len(cells) for cells in filled]
    if (
        not isinstance(sheet, TextSheet)
        or sum(share < 0.5 for share in addresses) < 1
        or len(filled) < 2
    ):
        return False
    typed = sheet.separator != "tab" and re.search(
        r"<[^<>]*@|(?m:^[^\"\n]*[,;] )", sheet.text[:100_000]
    )
    return not typed and all(share == 0 or share > 0.5 for share in addresses)
