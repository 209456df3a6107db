"""Cells that hold numbers: what each is worth, and whether they are ranks or scores."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Literal

from rules.errors import InputError
from rules.formats.options import Ambiguous, ReadOptions, unknown
from rules.formats.tables import orders
from rules.formats.tables.cells import NO_OPINION, NOT_JUDGED, ORDINAL, UNRANKED, number, word
from rules.formats.tables.choices import given_marks
from rules.formats.tables.headings import RANKS, SCORES, WORST_FIRST
from rules.formats.tables.mapping import TableMapping
from rules.formats.text import quoted

_NO_NUMBER = {"empty": UNRANKED, "no-opinion": NOT_JUDGED}
_MEANS = r"( ?[-–=:(] ?| is | being | for )(the )?"
_SAYS_SCORE = re.compile(
    rf"\b([2-9]|\d\d+){_MEANS}(best|excellent|highest|most)"
    r"|^\d+ ?(%|/\d+$|stars?|points?|pts)"
    rf"|\b[01]{_MEANS}(worst|(very )?poor|lowest|least)"
)
_USUAL_SCALES = (3, 4, 5, 6, 7, 10)
_MOST_OFFERED = 10


class Scale:
    """The numbers of one table, in which so many `candidates` are judged."""

    def __init__(self, mapping: TableMapping, options: ReadOptions, candidates: int) -> None:
        self._mapping, self._options, self._candidates = mapping, options, candidates
        self._marks = given_marks(options)
        self.values: dict[str, float] = {}
        """Every cell that `value` has read."""
        self.best: Literal["lowest", "highest"] | None = options.best or mapping.best

    def value(self, cell: str, under: str) -> float:
        """A cell's number, `UNRANKED` or `NOT_JUDGED`."""
        if (value := self.values.get(cell)) is None:
            value = self._read(cell, under)
            if value == 0 and self._options.zero == "unranked":
                value = UNRANKED
            self.values[cell] = value
        return value

    def _read(self, cell: str, under: str) -> float:
        meaning = self._marks.get(word(cell))
        if meaning in _NO_NUMBER:
            return _NO_NUMBER[meaning]
        text = cell if meaning is None else meaning
        # Beside ranks, -1 or -99 is some program's mark for no answer.
        negative = text[:1] in ("-", "−") and text[1:2].isdecimal()
        if (
            negative
            and (meaning or self.best == "highest")
            and (size := number(text[1:])) is not None
        ):
            return -size
        if (value := number(text)) is not None:
            return value
        if meaning is not None:
            raise InputError(f"{quoted(meaning)} is no number, nor “empty” or “no-opinion”.")
        meanings = {"empty": "it means unranked", "no-opinion": f"it means “{NO_OPINION}”"}
        offered = range(1, min(max(self._candidates, 5), _MOST_OFFERED) + 1)
        meanings |= (
            {cell: "it is a score"} if negative else {str(n): f"it counts as {n}" for n in offered}
        )
        raise unknown(f"{quoted(cell)}, under {quoted(under)}, is not a rank.", cell, meanings)

    def settle(self, ballots: Iterable[Sequence[float]]) -> None:
        """Find which number is best from a sample of the ballots, or else ask."""
        rows = [row for each in ballots if (row := [n for n in each if math.isfinite(n)])]
        has_zero = 0 in self.values.values() and not self._options.zero
        if not self.best:
            if self._options.zero == "number" and 0 in self.values.values():
                from_zero = sum(orders.is_order([n + 1 for n in row]) for row in rows)
                are_scores = 2 * from_zero <= len(rows)
            else:
                are_scores = self._look_like_scores([[n for n in r if n] for r in rows if any(r)])
            if are_scores:
                raise Ambiguous("The numbers look more like scores than ranks.", "best")
            self.best = "lowest"
        if has_zero and self.best == "lowest":
            doubt = "Some cells hold 0, which may be a number like the others or mean unranked."
            raise Ambiguous(doubt, "zero")

    def _look_like_scores(self, rows: list[list[float]]) -> bool:
        """Ranks start at 1, stay within the number of candidates, and tie only in some ways."""
        title = self._mapping.title
        if WORST_FIRST.within(title):
            return True
        if any(re.search(ORDINAL, word(cell)) for cell in self.values) or not rows:
            return False
        if any(_SAYS_SCORE.search(word(text)) for text in (title, *self.values)):
            return True
        if SCORES.within(title) and not RANKS.within(title):
            return True

        def share(found: Iterable[bool]) -> float:
            return sum(found) / len(rows)

        top, candidates = max(map(max, rows)), self._candidates
        firsts = share(min(row) <= 1.5 for row in rows)
        tied = share(len(set(row)) < len(row) for row in rows)
        if min(map(min, rows)) < 1 or firsts < 0.5:
            return top > candidates or tied > 0 or len(rows) > 2 or top < 1
        if top == candidates and top not in _USUAL_SCALES:
            return firsts < 0.8 and tied > 0.5
        usual = share(orders.is_ranking(row, candidates) for row in rows)
        if top > candidates:
            return usual < 0.7 or firsts < 0.8
        if tied <= 0.5 or len(rows) < 3:
            return False
        # Voters who rank tie mostly for last. Those who score tie anywhere.
        above_last = share(len(set(row)) + row.count(max(row)) <= len(row) for row in rows)
        if top < candidates:
            return usual < 0.7 or (top > 2 and above_last > 0.5)
        if tied >= 0.8 and above_last >= 0.6 and len(rows) > 3:
            return True
        # The more candidates there are, the more ways voters find to write ties.
        return firsts < 0.8 or usual < {3: 0.7, 4: 0.7, 5: 0.7, 6: 0.4, 7: 0.4}.get(candidates, 0)
