"""Logs of comparisons. A row is one ballot on two candidates, in which the others take no part."""

from collections.abc import Iterator, Sequence
from functools import partial

from rules.errors import InputError
from rules.formats.gathering import Gathering, Place
from rules.formats.reading import ReadOptions
from rules.formats.tables.layout import NOTHING, Layout, Take, Top, named, word
from rules.formats.text import quoted

_SIDES = (
    ("left", "right"),
    *((f"{kind} a", f"{kind} b") for kind in ("model", "item", "option")),
)
_TIES = ("tie", "draw", "equal", "tie (bothbad)")


def find(top: Top) -> Iterator[Layout]:
    """Columns headed `winner` and `loser`, or `left`, `right` and `winner`."""
    at = {word(heading): column for column, heading in enumerate(top.headings)}
    if "winner" not in at:
        return
    for sides in _SIDES:
        if set(sides) <= at.keys():
            columns = [at[heading] for heading in (*sides, "winner")]
            yield Layout("", columns, True, partial(_with_sides, sides=sides), "ignored")
            return
    if "loser" in at:
        yield Layout("", [at["winner"], at["loser"]], True, _winner_first, "ignored")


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
            found.mend("named no winner, and so each is blank", times)
        elif (chosen := found.find(cells[2])) in (left, right):
            places = [left, right] if chosen == left else [right, left]
        else:
            raise InputError(
                f"The winner is {quoted(cells[2])}. It must be “{sides[0]}”, “{sides[1]}”, “tie” "
                "or one of the two names."
            )
        found.add(places, times, ())

    return take
