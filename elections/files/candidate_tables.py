"""Adding and describing a draft's candidates from a table. All its rows are taken, or none."""

import csv
import io
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import NamedTuple

from elections.errors import Refused
from elections.files import candidate_headings as headings
from elections.lifecycle import about, plans
from elections.lifecycle.about import About
from elections.lifecycle.plans import ContestPlan
from elections.limits import MAX_CANDIDATES, MAX_ENTRIES
from rules import Ambiguous, InputError, limits
from rules.ballots.names import as_seen
from rules.formats import encodings, sheets, spreadsheet, workbooks
from rules.formats.options import TableOptions
from rules.formats.sheets import HEADER_ROWS, Row, Sheet, TextSheet
from rules.formats.tables.body import is_note
from rules.formats.tables.top import is_filler
from rules.formats.text import quoted
from rules.prose.words import counted, listed

_SEPARATORS = ("tab", "semicolon", "comma", "bar")
_START = 20_000
_MOST_ROWS = 2 * MAX_ENTRIES
"""Beyond the candidates, this leaves room for repeated headings and notes."""
_MOST_PROBLEMS = 10
_NO_LINK = ("-", "–", "—", "n/a", "none")
_NO_HEADER = (
    "No column is headed “Name”. Start the table with a row of headings: Name, and any of "
    "Statement, Affiliation and Link."
)


class BadTable(Exception):
    """`problems` has a sentence for each thing that is wrong."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        more = len(problems) - _MOST_PROBLEMS
        self.problems = list(problems[:_MOST_PROBLEMS])
        self.problems += [f"{counted(more, 'more row')} cannot be read."] * (more > 0)


@dataclass
class Table:
    """What a table says of each name. `applied_to` fills in `added` and `updated`."""

    rows: dict[str, About] = field(default_factory=dict)
    pictures: dict[str, str] = field(default_factory=dict)
    """By name, the file that a row gives as its picture."""
    notes: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)

    def applied_to(self, contest: ContestPlan) -> ContestPlan:
        """New names go at the end. An empty cell changes nothing, and nobody is removed."""
        if contest.is_motion:
            raise Refused("A motion has no candidates.", "contest")
        known = {as_seen(name): name for name in contest.names}
        self.added = [name for name in self.rows if as_seen(name) not in known]
        before = contest
        noun = {"jury": "entry", "pairs": "option"}.get(contest.kind, "candidate")
        names = plans.candidate_names([*contest.candidates, *self.added], noun, contest.is_judged)
        contest = replace(contest, candidates=names)
        for typed, said in self.rows.items():
            if (name := known.get(as_seen(typed), typed)) in contest.candidates:
                contest = contest.describing(name, **said.filled)
            elif said.filled:
                self.notes.append(f"“{name}” takes no description, so its row is left out.")
        self.updated = [n for n in before.candidates if contest.about(n) != before.about(n)]
        return contest


def read(data: bytes, with_pictures: bool = False) -> Table:
    """A spreadsheet, or text with any usual separator. Raises `BadTable`.

    A column of pictures is used only `with_pictures`, where their files can come too.
    """
    try:
        limits.check_file_size(len(data))
        if workbooks.is_workbook(data):
            return _table(_worksheet(data), with_pictures)
        text, encoding = encodings.text_of(data, None)
        table = _table(_separated(text), with_pictures)
    except Ambiguous as doubt:
        raise BadTable(f"{doubt.doubt} Save it as .xlsx, or as CSV in UTF-8.") from None
    except InputError as error:
        raise BadTable(str(error).replace("Line ", "Row ", bool(error.line))) from None
    table.notes += [remark.text for remark in encodings.assumed(encoding, table.rows)]
    return table


class _Header(NamedTuple):
    """A row of headings. Of two, the greater is the likelier."""

    kinds: int = 0
    filled: int = 0
    cells: int = 0
    place: int = 0
    """In its sheet's sample."""


def _header(sheet: Sheet) -> _Header:
    """The first row that names a column of names, unless it is a title such as “Candidates”."""
    found = [
        _Header(len(kinds), sum(map(bool, cells)), len(cells), place)
        for place, (_, cells) in enumerate(sheet.sample[:HEADER_ROWS])
        if (kinds := headings.columns(cells))
    ]
    return next(chain((each for each in found if each.filled > 1), found), _Header())


def _separated(text: str) -> Sheet:
    """The headings decide the separator, since statements are full of commas."""
    start = text[:_START].replace('"', "")  # A quote that is cut off must not hide them.
    header, separator = max((_header(TextSheet(start, each)), each) for each in _SEPARATORS)
    if not header.kinds:
        raise BadTable(_NO_HEADER)
    if separator == "tab" and header.cells > 1:
        text = _with_whole_quotes(text, header.cells)
    return TextSheet(text, separator if header.cells > 1 else "none")


def _with_whole_quotes(text: str, width: int) -> str:
    """Pasted cells are often not quoted, and then one that starts with a " would swallow rows."""
    rows = csv.reader(io.StringIO(text, newline=""), delimiter="\t", strict=True)
    try:
        deque(rows, maxlen=0)
    except csv.Error:
        lines = [line.split("\t") for line in io.StringIO(text, newline=None) if line.strip()]
        if any(len(cells) != width for cells in lines):
            raise BadTable(
                f"Line {rows.line_num}: a quotation mark here or above may have joined rows. "
                "Upload the spreadsheet itself."
            ) from None
        return "\n".join("\t".join('"' + c.replace('"', '""') + '"' for c in row) for row in lines)
    return text


def _worksheet(data: bytes) -> Sheet:
    found = {sheet: _header(sheet).kinds for sheet in sheets.of_workbook(data, TableOptions())}
    best = [sheet for sheet, kinds in found.items() if kinds > 1]
    best = best or [sheet for sheet, kinds in found.items() if kinds]
    if best[1:]:
        names = listed([quoted(sheet.book[sheet.number]) for sheet in best])
        raise BadTable(f"The sheets {names} each list names. Copy the right one, and paste it.")
    if not best:
        raise BadTable(_NO_HEADER)
    return best[0]


def _table(sheet: Sheet, with_pictures: bool) -> Table:
    kinds, *_, at = _header(sheet)
    if not kinds:
        raise BadTable(_NO_HEADER)
    header = sheet.sample[at][1]
    rows = list(islice(chain(sheet.sample[at + 1 :], sheet.rest), _MOST_ROWS))
    rows = [(line, cells) for line, cells in rows if cells != header and not is_filler(cells)]
    columns, table = headings.chosen(header), Table()
    if not with_pictures:
        columns.pop("picture", None)
    if at:
        table.notes.append(
            f"What stands above the headings in row {sheet.sample[at][0]} is not used."
        )
    while len(header) > 1 and rows and _is_footnote(rows[-1][1]):
        line, cells = rows.pop()
        table.notes.append(f"Row {line}, {quoted(cells[0])}, looks like a note and is left out.")
    if len(rows) > MAX_ENTRIES or next(sheet.rest, None):
        raise BadTable(
            f"The table has more rows than the {MAX_CANDIDATES} that a ballot holds, or the "
            f"{MAX_ENTRIES:,} of a jury or a pairwise poll."
        )
    if not rows:
        raise BadTable("There is nothing under the headings.")
    width = len(header) if isinstance(sheet, TextSheet) else limits.MAX_COLUMNS
    if problems := list(_fill(table, rows, columns, width)):
        raise BadTable(*problems)
    if unused := [quoted(h) for at, h in enumerate(header) if h and at not in columns.values()]:
        which = "columns {} are" if unused[1:] else "column {} is"
        table.notes.append(f"The {which.format(listed(unused))} not used.")
    return table


def _is_footnote(cells: list[str]) -> bool:
    return is_note(cells[0]) and not any(map(str.isalpha, "".join(cells[1:])))


def _fill(table: Table, rows: list[Row], columns: dict[str, int], width: int) -> Iterator[str]:
    """Give the table these rows. Yields what is wrong with each that cannot be taken."""
    lines: dict[str, int] = {}
    for line, cells in rows:
        try:
            if any(cells[width:]):
                raise Refused(
                    "It has more cells than there are headings. Put quotation marks around a text "
                    "that has commas or semicolons in it."
                )
            parts = {
                k: spreadsheet.unguarded(cells[at]) for k, at in columns.items() if at < len(cells)
            }
            name, said = _candidate(parts)
            if (first := lines.setdefault(as_seen(name), line)) != line:
                raise Refused(f"“{name}” is in row {first} too.")
            table.rows[name] = said
            if (file := parts.get("picture", "")) and file.casefold() not in _NO_LINK:
                table.pictures[name] = file
        except Refused as error:
            yield f"Row {line}: {error}"


def _candidate(cells: dict[str, str]) -> tuple[str, About]:
    typed = " ".join(cells.get(kind, "") for kind in ("first name", "name", "surname"))
    if not (names := plans.candidate_names([typed])):
        raise Refused("It has no name.")
    link = cells.get("link", "")
    return names[0], About(
        about.statement(cells.get("statement", "")),
        about.affiliation(cells.get("affiliation", "")),
        about.link("" if link.casefold() in _NO_LINK else link),
    )
