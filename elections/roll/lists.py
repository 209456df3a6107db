"""Reading a list of voters: a table by its mapping, and anything else line by line."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Literal

from elections.roll import columns, lines, questions, recogniser
from elections.roll.entries import MAX_VOTERS, Entry, check_size
from rules import InputError, limits
from rules.formats import encodings, sheets, spreadsheet, workbooks
from rules.formats.options import Ambiguous, TableOptions
from rules.formats.remarks import Remark
from rules.formats.sheets import Sheet, TextSheet
from rules.formats.tables import top as tops
from rules.formats.tables.body import Body, StatedRows, is_note
from rules.formats.tables.cells import NOTHING, word
from rules.formats.tables.mapping import TableMapping, given_roles
from rules.formats.tables.top import Top
from rules.formats.text import quoted, raw_lines

_NO_VOTER = re.compile(
    r"\b(members|voters|committee|attendees|delegates|contacts|list of"
    r"|prepared by|vacant|tb[acd])\b"
    r"|(mailing|member(ship)?|voter|electoral) (list|roll|register)"
    r"|^# |=|:$| - |(\S+ +){5}"
    r"|^(phone|tel|mobile)\b|^[+(]?(?=.*\d[ )-])\d[\d ()-]{7,}$",
    re.IGNORECASE,
)
_TYPED = re.compile(r'<[^<>\n]{0,64}@|(?m:^[^"\n]*[,;] )')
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
        self.sheet: Sheet | None = None
        self.mapping: TableMapping | None = None
        self.remarks: list[Remark] = []

    def read(self) -> list[Entry]:
        """Everyone listed, and what may be no voter. Raises `Ambiguous` if an option is needed."""
        limits.check_file_size(len(self._data))
        stated = StatedRows(self.options)
        listed = self._workbook() if workbooks.is_workbook(self._data) else self._text()
        # Twice as many lines as voters may yet be paired.
        entries = list(islice(listed, 2 * MAX_VOTERS + 1))
        mailed = 2 * sum(bool(entry.email) for entry in entries) >= len(entries)
        entries = [
            replace(entry, doubt=_NOTE)
            if _is_note(entry, mailed) and not stated.uses(entry.row)
            else entry
            for entry in entries
            if stated.uses(entry.row) is not False
        ]
        entries = lines.paired(entries, self.options.lines)
        check_size(len(entries))
        self.remarks += encodings.assumed(self.encoding, (entry.name for entry in entries))
        return entries

    def _text(self) -> Iterator[Entry]:
        text, self.encoding = encodings.text_of(self._data, self.options.encoding)
        numbered = enumerate(raw_lines(text), 1)
        try:
            self.sheet = sheets.of_text(text, self.options)
        except InputError:
            # A stray quote does no harm to lines, unless they were meant as a table.
            if self._top(sheets.of_text(text.replace('"', ""), self.options)).start:
                raise
            return _by_line(numbered)
        top, separator = self._top(self.sheet), self.options.separator
        asked = self.options.columns or separator not in (None, "none")
        if asked or sum(map(bool, top.headings)) > 1 or _is_table(top):
            return self._table(top)
        return _by_line(islice(numbered, top.header_rows, None))

    def _workbook(self) -> Iterator[Entry]:
        if not (found := sheets.of_workbook(self._data, self.options)):
            return iter(())
        found = [s for s in found if any("@" in "".join(row) for _, row in s.sample)] or found
        self.sheet = sheet = found[0]
        if found[1:]:
            names = {str(each.number): quoted(sheet.book[each.number]) for each in found}
            raise Ambiguous("Which sheet lists the voters?", "sheet", names)
        top = self._top(sheet)
        if sum(map(bool, top.filled)) > 1 or self.options.columns:
            return self._table(top)
        rows = chain(sheet.sample[top.start :], sheet.rest)
        return _by_line((line, "\t".join(cells)) for line, cells in rows)

    def _top(self, sheet: Sheet) -> Top:
        possible = tops.possible(sheet, self.options)
        if self.options.header_rows is not None:
            return next(possible)
        headers = list(filter(recogniser.is_header, possible))
        # “Members” alone is a title if a wider header follows, or if it is not at the top.
        wide = (top for top in headers if top.reaches_across)
        return next(chain(wide, (top for top in headers if top.start == 1)), Top(sheet, 0))

    def _table(self, top: Top) -> Iterator[Entry]:
        self.mapping = mapping = recogniser.proposal(top)
        given = given_roles(top, self.options.columns, columns.ROLES)
        # To choose the voter's address, or one of rival names, is to replace the one proposed.
        roles = {column.role for column in given.values()}
        replaced = mapping.having("email")[:1] if "email" in roles else []
        replaced += recogniser.rival_names(mapping) if "name" in roles else []
        kept = {at: column for at, column in mapping.columns.items() if at not in replaced}
        self.mapping = mapping = replace(mapping, columns=kept).changed(given)
        for doubt in questions.doubts(mapping, self.options.header_rows is not None):
            raise doubt
        for line, cells in top.sheet.sample[: max(0, top.start - 1)]:
            if "@" in (text := " ".join(cells)):
                yield Entry(text, row=line, doubt="This is above the row of headings.")
        body, addresses = Body(mapping, self.options), mapping.having("email")
        name_in = columns.namer(mapping)
        # With no header, what stands alone above the first full row is a title.
        full = (line for line, cells in top.sheet.sample if sum(map(bool, cells)) > 1)
        first_full, stated = 0 if top.start else next(full, 0), StatedRows(self.options)
        for line, written in body.rows():
            cells = list(map(spreadsheet.unguarded, written))
            cell = next((cells[at] for at in addresses if word(cells[at]) not in NOTHING), "")
            cell = cell.partition(" ::: ")[0]  # How Google lists one contact's several addresses.
            called, address = lines.name_and_address(cell)
            name = name_in(cells) or (called if address else "")
            if not address and is_note(first := next(filter(None, cells))):
                name, cell = first, ""
            is_title = line < first_full and not address and not stated.uses(line)
            yield Entry(name, address or cell, line, _NOTE if is_title else "")
        self.remarks += body.remarks()


def _by_line(numbered: Iterable[tuple[int, str]]) -> Iterator[Entry]:
    return (replace(entry, row=row) for row, line in numbered for entry in lines.voters_on(line))


def _is_note(entry: Entry, among_mailed: bool) -> bool:
    """Where most have an address, a row with none that has a figure or a colon is no name."""
    if entry.email or entry.doubt:
        return False
    figures = among_mailed and re.search(r"[\d:©]", entry.name)
    return bool(figures or is_note(entry.name) or _NO_VOTER.search(entry.name))


def _is_table(top: Top) -> bool:
    """Whether lines with no header are columns, and not voters typed with commas between them."""
    sheet, filled = top.sheet, [cells for cells in top.filled if cells]
    addresses = [sum("@" in cell for cell in cells) / len(cells) for cells in filled]
    lined_up = all(share == 0 or share > 0.5 for share in addresses)
    if not (isinstance(sheet, TextSheet) and filled[1:] and lined_up and 0 in addresses):
        return False
    return sheet.separator == "tab" or not _TYPED.search(sheet.text[:100_000])
