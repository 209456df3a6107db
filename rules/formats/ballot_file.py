"""One file of ballots, from its bytes to its reading."""

from dataclasses import replace
from itertools import islice

from rules import limits
from rules.errors import InputError
from rules.formats import abif, encodings, sheets, workbooks
from rules.formats.gathering import Gathering
from rules.formats.options import ReadOptions
from rules.formats.reading import Reading
from rules.formats.registry import FORMATS, TEXT_FORMATS
from rules.formats.remarks import Remark
from rules.formats.tables import Table
from rules.formats.text import lines

_START_LINES = 200
_START_LETTERS = 500


class BallotFile:
    """What `read` finds out on the way stays here, for a preview to show even if it fails."""

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        self._data, self.options = data, options
        self.encoding = ""
        self.table: Table | None = None

    def read(self) -> Reading:
        """The ballots. Raises `Ambiguous` where an option must settle what they are."""
        options = self.options
        limits.check_file_size(len(self._data))
        if options.format and options.format not in FORMATS:
            raise InputError(
                f"“{options.format}” is not a format. Choose from {', '.join(FORMATS)}."
            )
        reading = self._workbook() if workbooks.is_workbook(self._data) else self._text()
        remarks = encodings.assumed(self.encoding, reading.profile.candidates)
        if not reading.profile.counts:
            remarks.append(Remark("no-ballots"))
        if options.best == "highest" and "best" not in reading.mapping:
            remarks.append(Remark("no-numbers-to-reverse"))
        if options.first == "worst" and Remark("worst-is-first") not in reading.remarks:
            remarks.append(Remark("option-unused", name="first"))
        return replace(reading, remarks=(*reading.remarks, *remarks))

    def _workbook(self) -> Reading:
        if self.options.format in TEXT_FORMATS:
            raise InputError(
                f"A workbook is a table, and not in the format “{self.options.format}”."
            )
        if not (found := sheets.of_workbook(self._data, self.options)):
            raise InputError("The file is empty.", line=1)
        self.table = Table(found, self.options)
        return self.table.read()

    def _text(self) -> Reading:
        options = self.options
        text, self.encoding = encodings.text_of(self._data, options.encoding)
        start = [line[:_START_LETTERS] for _, line in islice(lines(text), _START_LINES)]
        if not start:
            raise InputError("The file is empty.", line=1)
        for id_, each in TEXT_FORMATS.items():
            is_own = not options.format and (each.recognises(start) or each.recognises_whole(text))
            if is_own or options.format == id_:
                return each.read(text, Gathering(options))
        sheet = sheets.of_text(text, options)
        table = Table([sheet], options)
        typed = not (options.format or options.columns) and abif.may_be_typed(start)
        # A lone column of “A > B” is typed text, which may have counts.
        if typed and (not table.is_recognised or all(not row[1:] for _, row in sheet.sample)):
            return abif.read(text, Gathering(options))
        self.table = table
        return table.read()
