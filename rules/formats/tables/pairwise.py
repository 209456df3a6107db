"""Logs of comparisons. A row is one ballot on two candidates, in which the others take no part."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

from rules.errors import InputError
from rules.formats.gathering import Gathering, Place
from rules.formats.reading import ReadOptions
from rules.formats.tables import ordinals
from rules.formats.tables.layout import NOTHING, Layout, Take, Top, named, word
from rules.formats.text import quoted

FORMAT = "pairwise"

_SIDES = (
    ("left", "right"),
    *((f"{kind} a", f"{kind} b") for kind in ("model", "item", "option")),
)
_WINNERS = ("winner", "won", "choice", "chosen", "preferred", "selected", "better")
_SAMPLE = 100
_TIES = ("tie", "draw", "equal", "tie (bothbad)")


def find(top: Top) -> Iterator[Layout]:
    """Columns headed `winner` and `loser`, or two columns of names and one that picks from them."""
    at = {word(heading): column for column, heading in enumerate(top.headings)}
    winner = next((at[heading] for heading in _WINNERS if heading in at), None)
    if winner is None:
        return
    known = [sides for sides in _SIDES if set(sides) <= at.keys()]
    if not known and {"winner", "loser"} <= at.keys():
        yield Layout("", [winner, at["loser"]], True, _winner_first, "ignored")
    elif sides := next(chain(known, _picked_from(top, at, winner)), None):
        columns = [at[sides[0]], at[sides[1]], winner]
        yield Layout("", columns, True, partial(_with_sides, sides=sides), "ignored")


def _picked_from(top: Top, at: dict[str, int], winner: int) -> Iterator[tuple[str, str]]:
    """Two columns, not headed as ranks, such that each row's winner is in one of them."""
    rows = [list(map(word, row)) for row in top.rows[:_SAMPLE] if len(row) >= len(top.headings)]
    rows = [row for row in rows if row[winner] not in (*_TIES, *NOTHING)]
    repeats = [
        heading
        for heading, column in at.items()
        if column != winner
        and any(row[column] == row[winner] for row in rows)
        and not ((rank := ordinals.in_heading(heading)) and rank.plain)
    ]
    # One side may never have won, so the other is sought by its heading too: “player 2”.
    stems = {heading[:-1] for heading in repeats}
    sides = [h for h in at if h in repeats or (h[:-1] in stems and h[-1:] in "12ab")]
    if len(sides) == 2 and all(
        row[winner] in (row[at[sides[0]]], row[at[sides[1]]]) for row in rows
    ):
        yield sides[0], sides[1]


def _pair(found: Gathering, cells: Sequence[str], times: int) -> list[Place]:
    pair = [named(found, [cell], times) for cell in cells[:2]]
    if any(pair) and not all(pair):
        raise InputError("A comparison needs two candidates, and one is missing.")
    return pair


def _winner_first(found: Gathering, options: ReadOptions) -> Take:
    return lambda cells, times: found.add(_pair(found, cells, times), times, ())


def _with_sides(found: Gathering, options: ReadOptions, sides: tuple[str, str]) -> Take:
    def take(cells: Sequence[str], times: int) -> None:
        left, right = _pair(found, cells, times)
        winner = word(cells[2])
        if winner in sides:
            places = [left, right] if winner == sides[0] else [right, left]
        elif winner in _TIES:
            places = [left + right]
        elif winner in NOTHING:
            places = []
            found.mend("no-winner", times)
        elif (chosen := found.find(cells[2])) in (left, right):
            places = [left, right] if chosen == left else [right, left]
        else:
            raise InputError(
                f"The winner is {quoted(cells[2])}. It must be “{sides[0]}”, “{sides[1]}”, “tie” "
                "or one of the two names."
            )
        found.add(places, times, ())

    return take
