"""A table's rows, cut down to the columns that a mapping uses. Equal rows are read once."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from operator import itemgetter
from typing import NamedTuple
from unicodedata import normalize

from rules import limits
from rules.formats.gathering import NOBODY
from rules.formats.sheets import Row
from rules.formats.tables.body import Body
from rules.formats.tables.cells import MISSING, ballots_in, is_number, number, word
from rules.formats.tables.headings import COUNT
from rules.formats.tables.mapping import TableMapping
from rules.formats.text import feed

_MOST_SPELLINGS = 20 * limits.MAX_CANDIDATES


@dataclass(slots=True)
class Alike:
    """Rows with the same cells: the first one's line, how many they are, and whose."""

    line: int
    times: int
    voters: list[int] | None


class Counted(NamedTuple):
    """Cells that stand for so many ballots, from this line on."""

    line: int
    cells: Sequence[str]
    times: int
    voters: Sequence[int]


class Rows:
    """`alike` has the cells of `columns`, and then any count. A voter is only ever a number."""

    def __init__(self, mapping: TableMapping, body: Body, columns: Sequence[int]) -> None:
        self.columns, self._count = columns, mapping.having("count")
        self.alike: dict[tuple[str, ...], Alike] = {}
        self._texts: dict[str, str] = {}
        self._voters: dict[object, int] = {}
        self._taken = self._last_line = 0
        self._has_gaps = False
        self._group(mapping, body)

    def _group(self, mapping: TableMapping, body: Body) -> None:
        used, alike, texts = [*self.columns, *self._count], self.alike, self._texts
        cut = itemgetter(*used) if used[1:] else lambda cells: (cells[used[0]],)
        whose = itemgetter(*voters) if (voters := mapping.having("voter")) else None
        in_blocks = bool(mapping.having("entry"))
        voter_of, voter = cache(self._voter if in_blocks else self._voter_if_named), 0
        holds_names = bool(mapping.having("rank")) and not self._count
        for line, cells in body.rows(self._is_odd):
            if (same := alike.get(key := cut(cells))) is None:
                # Equal cells share one string, or a large table would take many times its size.
                key = tuple(map(texts.setdefault, key, key))
                same = alike[key] = Alike(line, 0, [] if whose else None)
                if holds_names and len(texts) > _MOST_SPELLINGS and self._are_mostly_new(texts):
                    limits.check_candidates(len(texts), line=line)
            same.times += 1
            if whose and same.voters is not None:
                # A sheet may name a judge on the first of their rows only.
                if any(named := whose(cells)) or not (in_blocks and self._taken):
                    voter = voter_of(named)
                same.voters.append(voter)
            self._has_gaps |= 0 < self._last_line < line - 1
            self._taken, self._last_line = self._taken + 1, line

    def _voter(self, cells: str | tuple[str, ...]) -> int:
        """“Jo” and “JO.” are one voter. In an id, letter case may matter."""
        parts = [cells] if isinstance(cells, str) else cells
        key = tuple(normalize("NFKC", p) if any(map(str.isdigit, p)) else word(p) for p in parts)
        return self._voters.setdefault(key, len(self._voters))

    def _voter_if_named(self, cells: str | tuple[str, ...]) -> int:
        """Rows that name nobody are not all one voter's."""
        parts = [cells] if isinstance(cells, str) else cells
        return self._voter(cells) if any(p and p not in MISSING for p in parts) else NOBODY

    def _are_mostly_new(self, texts: dict[str, str]) -> bool:
        """Ties make many texts of few names. Without ties, so many texts are too many names."""
        return len(texts) % 1_000 == 1 and not any("|" in text or "," in text for text in texts)

    def texts(self, first: int = 0, last: int | None = None) -> list[str]:
        """Every different cell of these `columns`, by their place among them."""
        if not (first or last or self._count):
            return list(self._texts)
        span = slice(first, last or len(self.columns))
        return list(dict.fromkeys(cell for cells in self.alike for cell in cells[span]))

    def line_of(self, text: str) -> int:
        """The first row that has this cell."""
        return next(same.line for cells, same in self.alike.items() if text in cells)

    def counted(self) -> list[Counted]:
        """Each different row."""
        if not self._count:
            return [
                Counted(s.line, cells, s.times, s.voters or ()) for cells, s in self.alike.items()
            ]
        found, meaning = [], f"a whole number under “{COUNT}”"
        for cells, same in self.alike.items():
            times = same.times * ballots_in(cells[-1], meaning, same.line)
            found.append(Counted(same.line, cells[:-1], times, same.voters or ()))
        return found

    def each(self, take: Callable[[Sequence[str], int, Sequence[int]], object]) -> None:
        """Call `take` with each different row's cells, its number of ballots and its voters."""
        feed(((row.line, row) for row in self.counted()), lambda row: take(*row[1:]))

    def _is_odd(self, row: Row) -> bool:
        """Whether one of the last rows is a note below a gap, or holds totals or averages."""
        line, cells = row
        filled = list(filter(None, cells))
        if line - 1 > self._last_line > 0 and not (self._has_gaps or filled[1:]):
            return any(map(str.isalpha, filled[0])) and word(filled[0]) not in map(
                word, self._texts
            )
        if self._taken < 3:
            return False
        own = [
            number(cells[at]) or 0 for at in (*self.columns, *self._count) if is_number(cells[at])
        ]
        if self._count and not any(cells[at] for at in self.columns):
            counts = (same.times * (number(key[-1]) or 0) for key, same in self.alike.items())
            return own == [sum(counts)]
        above = [number(text) or 0 for text in self._texts if is_number(text)] if own[1:] else []
        averaged = any(2 * n % 1 for n in own) and not any(n % 1 for n in above)
        return bool(above) and (averaged or min(own, default=-math.inf) > max(above))
