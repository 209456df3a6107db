"""The rows under a header: which of them count, and whether they line up with it."""

import re
from collections import deque
from collections.abc import Callable, Container, Iterator
from functools import cached_property, lru_cache
from itertools import chain

from rules.errors import InputError
from rules.formats.options import OPTIONS, Ambiguous, TableOptions
from rules.formats.remarks import MOST_KEPT, Remark, about_names
from rules.formats.sheets import Row, TextSheet
from rules.formats.tables.cells import number, word
from rules.formats.tables.mapping import FILTERS, UNUSED, TableMapping, ask, spans
from rules.formats.text import excerpt, quoted

_SUMS = ("total", "totals", "grand total", "sum", "average", "mean")
_TOTALS = frozenset(word + end for word in _SUMS for end in ("", ":"))
_NOTE = re.compile(
    r"((grand |sub-?)?totals?|sum|average|count|number of \w+|notes?|source|page)\b[^:]{0,30}"
    r"(:|\d)|(\w+ ){0,2}(exported|generated|printed|downloaded|updated)\b"
    r"|(created|end of|as (of|at))\b"
    r"|[\d,]+ (rows|records|responses|ballots|votes|voters|members|people|contacts)\b",
    re.IGNORECASE,
)
_LAST_ROWS = 3


def is_note(cell: str) -> bool:
    """Whether a cell reads like a total or a note at the foot of a table."""
    return cell.lower() in _TOTALS or bool(_NOTE.match(cell))


class StatedRows:
    """The option `rows`."""

    def __init__(self, options: TableOptions) -> None:
        self._spans: list[tuple[range, bool]] = []
        for which, use in options.rows.items():
            if not spans(which) or use not in OPTIONS["rows"].choices:
                found = quoted(f"{which}={use}")
                raise InputError(f"Expected rows as in “12,40-42=unused” or “5=used”, not {found}.")
            self._spans += [(span, use != UNUSED) for span in spans(which)]

    def uses(self, line: int) -> bool | None:
        """Whether the user wants a row. None if they have not said."""
        for span, is_used in reversed(self._spans):
            if line in span:
                return is_used
        return None


def ask_about_row(doubt: str, line: int) -> Ambiguous:
    """A question on whether a row counts."""
    choices = {f"{line}={UNUSED}": "leave it out", f"{line}=used": "it counts"}
    return Ambiguous(doubt, "rows", choices, line=line)


class Body:
    """The rows that count, each as wide as the table. They can be gone through once."""

    def __init__(self, mapping: TableMapping, options: TableOptions) -> None:
        self._mapping, self._top, self._stated = mapping, mapping.top, StatedRows(options)
        self._left_out: list[int] = []
        if isinstance(self._top.sheet, TextSheet) and not options.long_header:
            self._check_header()

    def rows(self, is_odd: Callable[[Row], bool] | None = None) -> Iterator[Row]:
        """With `is_odd`, totals and a closing note are left out too.

        It is called on the last rows only, once the others are taken. An odd row is asked about.
        """
        top, sheet, uses = self._top, self._top.sheet, self._stated.uses
        header = top.head[-1] if top.head and not top.head[-1][0].isdecimal() else [""]
        width, headed = top.width, top.headed_width
        totals = _TOTALS - self._names if is_odd else set()
        last: deque[Row] = deque()
        filters = list(map(self._filter, self._mapping.having(*FILTERS)))
        for row in chain(sheet.sample[top.start :], sheet.rest):
            line, cells = row
            first = cells[0].lstrip("\ufeff")
            aside = first.lower() in totals or (first == header[0] and cells[1:] == header[1:])
            if filters and not all(passes(cells) for passes in filters):
                aside = True
            if (use := uses(line)) is False or (aside and not use):
                self._left_out.append(line)
                continue
            if len(cells) > headed:
                self._check_row(row, headed)
            last.append(row if len(cells) >= width else (line, cells + [""] * (width - len(cells))))
            if len(last) > _LAST_ROWS:
                yield last.popleft()
        for row in last:
            if is_odd and not uses(row[0]) and self._is_footer(row, is_odd):
                self._left_out.append(row[0])
            else:
                yield row

    def _filter(self, at: int) -> Callable[[list[str]], bool]:
        """Whether a column lets a row count. Bars part the texts that its role names."""
        column = self._mapping.columns[at]
        texts, keeps = {column.detail, *column.detail.split("|")}, column.role == "only"
        words, spelt = set(map(word, texts)), lru_cache(word)
        return lambda cells: (spelt("".join(cells[at : at + 1])) in words) == keeps

    @cached_property
    def _names(self) -> set[str]:
        """A candidate may be called “Total”, but then stands among other names."""
        top, ranks = self._top, self._mapping.having("rank", "side", "winner", "loser")
        rows = ([row[at] for at in ranks if number(row[at]) is None] for row in top.rows)
        return {name.lower() for names in rows if names[1:] for name in names}

    def remarks(self, read_apart: Container[int] = ()) -> list[Remark]:
        """What was not read, by the mapping or otherwise."""
        top, found = self._top, []
        if self._left_out:
            lines = tuple(sorted(self._left_out)[:MOST_KEPT])
            found.append(Remark("rows-left-out", lines=lines, total=len(self._left_out)))
        if top.start > 1:
            found.append(Remark("rows-above-header", number=top.start - 1))
        unused = (at for at in range(top.width) if at not in self._mapping.columns)
        unread = [top.headings[at] for at in unused if top.headings[at] and at not in read_apart]
        if unread:
            found.append(about_names("columns-unread", list(map(excerpt, unread))))
        return found

    def _is_footer(self, row: Row, is_odd: Callable[[Row], bool]) -> bool:
        line, cells = row
        first = next(filter(None, cells))
        unique = sum(texts[word(first)] for texts in self._top.words) <= 1
        short = sum(map(bool, cells)) <= 2
        if unique and short and is_note(first) and first.lower() not in self._names:
            return True
        if is_odd(row):
            doubt = f"This row, which starts with {quoted(first)}, may be a total or a note."
            raise ask_about_row(doubt, line)
        return False

    def _check_header(self) -> None:
        """Ask if the header is longer than every row, since its headings may have slipped."""
        top, sheet = self._top, self._top.sheet
        lengths = {len(cells) for _, cells in sheet.sample[top.start :]}
        if len(lengths) != 1 or not top.head:
            return
        length, header = lengths.pop(), top.head[-1]
        spare = [at for at in range(length, len(header)) if header[at]]
        ranks = self._mapping.having("rank")
        if self._mapping.given.union(ranks).issuperset(spare):
            return
        choices = dict(OPTIONS["long_header"].choices)
        if len(sheet.rejoined(top.header_rows) or []) != length:
            del choices["joined"]
        raise Ambiguous(
            f"The header has {len(header)} cells and every row has {length}, so the headings may "
            "be over the wrong columns. If a heading has the separator in it, put quotes round it "
            "or name each column.",
            "long_header",
            choices,
            line=top.header_rows,
        )

    def _check_row(self, row: Row, width: int) -> None:
        """Ask about a row that is wider than the header, since its cells may have slipped."""
        line, cells = row
        spare = [at for at in range(width, len(cells)) if cells[at]]
        if not self._mapping.given.issuperset(spare):
            doubt = ask(
                "This row has more cells than the header. If a name holds the separator, put "
                "quotes round it.",
                spare,
                {UNUSED: "the extra cells are other data"},
            )
            raise Ambiguous(doubt.doubt, doubt.option, doubt.choices, line=line)
