"""Ballots in CSV, TSV and XLSX: finding the header and the question, and then reading the rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from rules import limits
from rules.errors import InputError
from rules.formats import sheets
from rules.formats.gathering import Gathering
from rules.formats.reading import Ambiguous, Reading, ReadOptions
from rules.formats.remarks import Remark
from rules.formats.sheets import Row
from rules.formats.tables import body, by_candidate, by_rank, pairwise
from rules.formats.tables.layout import Finder, Layout, Top, word
from rules.formats.text import FENCE, feed, quoted

_HEADER_ROWS = 25
_HEADER_CELLS = 10_000
_SAMPLE_ROWS = 1_000
_SAMPLE_CELLS = 30_000


class _Sheet:
    """A table's first rows, which are looked at, and the rest."""

    def __init__(self, rows: Iterator[Row], name: str = "") -> None:
        self.name, self.rest = name, rows
        self.sample: list[Row] = []
        cells = 0
        for number, row in rows:
            limits.check_columns(len(row), line=number)
            if not row[0].startswith(FENCE):
                self.sample.append((number, row))
            cells += len(row)
            if len(self.sample) >= (_SAMPLE_ROWS if cells < _SAMPLE_CELLS else _HEADER_ROWS):
                break

    def questions(self, shapes: Mapping[str, Finder], headed: bool = True) -> list["_Question"]:
        """The questions under the first row that any shape accepts as its header."""
        rows = [cells for _, cells in self.sample]
        tried = min(_HEADER_ROWS, len(rows), 2 + _HEADER_CELLS // max(map(len, rows), default=1))
        for start in range(1, tried + 1) if headed else [0]:
            if start > 1 and _is_data(*rows[start - 2 : start + 1]):
                break
            top = Top(_aligned(rows[start - 1], rows[start:]) if start else [], rows[start:])
            found = [
                _Question(format, layout, self, top.headings, start)
                for format, find in shapes.items()
                for layout in find(top)
            ]
            if found:
                return sorted(found, key=lambda question: min(question.layout.columns))
            if len(top.headings) > 1 and all(map(str.isdecimal, top.headings)):
                break  # This is a ballot, and no title to pass over.
        return []


@dataclass(frozen=True)
class _Question:
    format: str
    layout: Layout
    sheet: _Sheet
    headings: list[str]
    start: int

    @property
    def line(self) -> int:
        return self.sheet.sample[max(0, self.start - 1)][0]

    @property
    def label(self) -> str:
        columns = [quoted(self.headings[c]) for c in self.layout.columns[:3] if self.headings]
        return (self.layout.title and quoted(self.layout.title)) or ", ".join(columns)

    def read(self, options: ReadOptions, ragged: bool) -> Reading:
        found, layout = Gathering(), self.layout
        if self.start > 1:
            found.remarks.append(Remark("rows-above-header", number=self.start - 1))
        rows: Iterator[Row] = chain(self.sheet.sample[self.start :], self.sheet.rest)
        if not (ragged and self.headings):
            rows = body.within(len(self.headings) or len(layout.columns), rows)

        def add(rows: Iterator[Row]) -> None:
            take = layout.reader(found, options)
            body.add_rows(found, take, self.headings, layout.columns, rows)

        feed([(self.line, rows)], add)
        return found.reading(self.format, layout.title, unranked=layout.unranked)


def read_workbook(
    data: bytes, shapes: Mapping[str, Finder], options: ReadOptions
) -> Reading | None:
    """The ballots on whichever sheet has them. None if none has."""
    every = [_Sheet(rows, f"sheet {n}") for n, rows in enumerate(sheets.sheets(data), 1)]
    for headed in (True, False):
        if found := [question for sheet in every for question in sheet.questions(shapes, headed)]:
            return _chosen(found, options).read(options, ragged=True)
    return None


def read_text(text: str, shapes: Mapping[str, Finder], options: ReadOptions) -> Reading | None:
    """The ballots under the likeliest separator that gives any. None if none does."""
    separators = sheets.likeliest_first(text, f"{sheets.SEPARATORS}|")
    broken = None
    for headed in (True, False):
        for separator in separators:
            try:
                found = _Sheet(sheets.separated(text, separator)).questions(shapes, headed)
            except InputError as error:
                broken = broken or (error if separator == separators[0] else None)
                continue
            if found and not broken:
                return _chosen(found, options).read(options, ragged=False)
    if broken:
        raise broken
    return None


def _is_data(above: list[str], row: list[str], below: Sequence[str] = ()) -> bool:
    """Whether `row` is no header: it has numbers just where the next row has, and the row above
    is at least as full."""
    kinds = [cell.isdecimal() for cell in row]
    full = sum(map(bool, above)) >= sum(map(bool, row)) > 1
    return full and any(kinds) and kinds == [cell.isdecimal() for cell in below]


def _aligned(headings: list[str], rows: list[list[str]]) -> list[str]:
    """R writes row numbers with no heading, not even an empty one."""
    numbered = all(
        len(row) == len(headings) + 1 and row[0] == str(n) for n, row in enumerate(rows, 1)
    )
    return ["", *headings] if len(rows) > 1 and numbered else headings


def _chosen(found: list[_Question], options: ReadOptions) -> _Question:
    found = [question for question in found if question.layout.sure] or found
    # “Player 1” and “Player 2” look like ranks, unless a third column says who won.
    found = [question for question in found if question.format == pairwise.FORMAT] or found
    ranks = {(q.sheet, c) for q in found if q.format == by_rank.FORMAT for c in q.layout.columns}
    shared = [q for q in found if ranks.intersection((q.sheet, c) for c in q.layout.columns)]
    # Names under a rank may hold a semicolon, and so look like a ranking in one cell.
    found = [q for q in found if q.format == by_rank.FORMAT or q not in shared]
    if any(question.format == by_candidate.FORMAT for question in shared):
        raise Ambiguous(
            "Both the headings and the cells are numbers, so either may be the candidates.",
            "format",
            {
                by_rank.FORMAT: "the headings are ranks, and the cells are candidates",
                by_candidate.FORMAT: "the headings are candidates, and the cells are ranks",
            },
            line=found[0].line,
        )
    on_several = len({question.sheet.name for question in found}) > 1
    labels = {
        str(n): f"{question.label}, on {question.sheet.name}" if on_several else question.label
        for n, question in enumerate(found, 1)
    }
    if not options.question:
        if len(found) == 1:
            return found[0]
        doubt = f"There are {len(found)} ranking questions."
    elif options.question in labels:
        return found[int(options.question) - 1]
    else:
        wanted = word(options.question)
        matching = [q for q in found if word(q.layout.title) == wanted] or [
            q for q in found if wanted in word(q.layout.title)
        ]
        if len(matching) == 1:
            return matching[0]
        doubt = f"{quoted(options.question)} does not pick out one of the ranking questions."
    raise Ambiguous(doubt, "question", labels, line=found[0].line)
