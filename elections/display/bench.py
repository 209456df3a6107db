"""A judge's ranking, arranged for their page."""

from dataclasses import dataclass
from typing import Self

from elections.display.markdown import excerpt
from elections.judging.judges import Desk
from elections.models import Candidate

_LONG = 15
"""Rows. A longer ranking does not fit a phone's screen, and gets links into it."""
_JUMPS = 5


@dataclass(eq=False)
class Row:
    """An entry, with what one judge has made of it."""

    entry: Candidate
    note: str = ""
    place: int | None = None
    """From 1, if it is ranked. Those in a tie, which only the API makes, share a place."""
    gap_above: bool = False
    gap_below: bool = False

    @property
    def reminder(self) -> str:
        """Stands in for a note."""
        return excerpt(self.entry.description) or self.entry.affiliation


@dataclass(frozen=True)
class Bench:
    """`hand` is the entry that is being placed or moved."""

    hand: Row | None
    rows: list[Row]
    skipped: list[Row]
    conflicts: list[Row]

    @classmethod
    def of(cls, desk: Desk, moving: str | None, is_open: bool) -> Self:
        """With the entry that was dealt in hand, unless `moving` names a ranked one."""
        ranked = [name for place in desk.ranking for name in place]
        dealt = desk.entry.name if desk.entry else None
        held = (moving if moving in ranked else dealt) if is_open else None
        shown = {*ranked, *desk.skipped, *desk.conflicts, *([held] if held else [])}
        own = Candidate.objects.filter(contest__election=desk.entries.election_id)
        entries = own.filter(index__in=[desk.entries.indexes[name] for name in shown])
        row = {entry.name: Row(entry, desk.notes.get(entry.name, "")) for entry in entries}
        hand = row[held] if held else None
        return cls(
            hand,
            _in_order([[row[name] for name in place] for place in desk.ranking], hand),
            [row[name] for name in desk.skipped],
            [row[name] for name in desk.conflicts],
        )

    @classmethod
    def specimen(cls, entries: list[Candidate]) -> Self:
        """With the first of these in hand, and the rest ranked."""
        hand = Row(entries[0]) if entries else None
        return cls(hand, _in_order([[Row(entry)] for entry in entries[1:]], hand), [], [])

    def find(self, name: str | None) -> Row | None:
        """An entry that is ranked, skipped or in conflict."""
        known = (*self.rows, *self.skipped, *self.conflicts)
        return next((row for row in known if row.entry.name == name), None)

    @property
    def jumps(self) -> list[Row]:
        """The first row, the last, and some evenly between."""
        last = len(self.rows) - 1
        if last < _LONG:
            return []
        return [self.rows[last * step // (_JUMPS - 1)] for step in range(_JUMPS)]


def _in_order(places: list[list[Row]], hand: Row | None) -> list[Row]:
    """Number the rows, and mark each gap at which the entry in hand would change the ranking."""
    rows: list[Row] = []
    for above, place in zip([None, *places], places, strict=False):
        place.sort(key=lambda row: row is hand)  # A gap is known by the row under it.
        place[0].gap_above = hand is not None and [hand] not in (above, place)
        for row in place:
            row.place = len(rows) + 1
        rows += place
    if rows:
        rows[-1].gap_below = hand is not None and places[-1] != [hand]
    return rows
