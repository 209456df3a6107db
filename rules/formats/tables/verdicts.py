"""Which side of a pair a cell says has won."""

import math
import re
from collections.abc import Container, Mapping, Sequence
from itertools import chain

from rules.errors import InputError
from rules.formats.options import unknown
from rules.formats.tables.cells import MISSING, NOTHING, word
from rules.formats.tables.headings import spaced
from rules.formats.text import quoted

FIRST, SECOND, TIE = "first", "second", "tie"
TICKED = {"1": FIRST, "2": SECOND, "tie": TIE}
_MEANINGS = {
    FIRST: "the first side won",
    SECOND: "the second side won",
    TIE: "it is a tie",
    "empty": "nobody won, and the ballot is blank",
}
SIDES = (
    ("left", "right"),
    ("a", "b"),
    ("1", "2"),
    ("x", "y"),
    ("first", "second"),
    ("one", "two"),
    ("home", "away"),
    ("white", "black"),
    ("red", "blue"),
    ("0", "1"),
)
"""The words by which two headings tell the sides apart."""
_TIES = re.compile(
    r"(tied?|d|drawn?|equal|same|neither|both|none|no preference)\b.*|=|a ?= ?b|0\.5|1/2-1/2"
)
_PADDING = re.compile(r"\b(is|was|much|slightly|better|wins?|won|winner|preferred|chosen)\b")
_NOUNS = ("model", "option", "side", "player", "team", "response", "answer", "item", "choice")
_SIGNS = {"a>b": FIRST, "a>>b": FIRST, "b>a": SECOND, "b>>a": SECOND}


def pieces(heading: str) -> list[str]:
    """A heading's words and numbers.

    >>> pieces("modelA"), pieces("player_1 name"), pieces("p2")
    (['model', 'a'], ['player', '1', 'name'], ['p', '2'])
    """
    return re.findall(r"[^\W\d]+|\d+", spaced(heading))


def _bare(cell: str) -> str:
    return " ".join(_PADDING.sub(" ", spaced(cell)).split())


def is_tie(cell: str) -> bool:
    """Whether a verdict says that neither side won."""
    return bool(_TIES.fullmatch(_bare(cell)))


def side_named(cell: str, headings: Sequence[str]) -> str | None:
    """The side that a cell stands for, under the two sides' headings. None if it does not say.

    >>> [side_named(c, ["model_a", "model_b"]) for c in ("model_b", "A wins", "both_bad", "?")]
    ['second', 'first', 'tie', None]
    """
    text = _bare(cell)
    if is_tie(cell):
        return TIE
    if score := re.fullmatch(r"(\d{1,3}) ?[-–:] ?(\d{1,3})", text):
        return by_scores(int(score[1]), int(score[2]))
    if not re.fullmatch(r"\w[\w ]*(\.0)?", text):
        return _SIGNS.get(text.replace(" ", ""))
    said, own = pieces(text.removesuffix(".0")), [pieces(heading) for heading in headings]
    for side, mine, theirs in ((FIRST, own[0], own[1]), (SECOND, own[1], own[0])):
        telling = set(mine) - set(theirs)
        # “A” is the away side, where the other is at home.
        telling |= {each[0] for each in telling if each.isalpha()} - {each[0] for each in theirs}
        if said and (said == mine or (not said[1:] and said[0] in telling)):
            return side
    usual = {
        each: side for pair in SIDES[:5] for each, side in zip(pair, (FIRST, SECOND), strict=True)
    }
    return usual.get(" ".join(said[1:] if said[1:] and said[0] in (*_NOUNS, *own[0]) else said))


def by_scores(first: float, second: float) -> str | None:
    """The side with the higher score. None if either is missing."""
    if not (math.isfinite(first) and math.isfinite(second)):
        return None
    return FIRST if first > second else SECOND if second > first else TIE


class ByTicks:
    """Reads a row's two names and its ticks, of which each is for `1`, `2` or `tie`."""

    def __init__(self, boxes: Sequence[str], ticked: Container[str], otherwise: str | None) -> None:
        if not TICKED.keys() >= set(boxes):
            raise InputError(
                "A verdict's ticks are for side 1, side 2 or a tie, as in verdict:tie."
            )
        self._sides, self._ticked = [TICKED[box] for box in boxes], ticked
        # With a box for one side only, no tick means the other.
        absent = {FIRST, SECOND}.difference(self._sides)
        self._otherwise = otherwise or (absent.pop() if len(absent) == 1 else None)

    def __call__(self, cells: Sequence[str]) -> str | None:
        boxes = zip(self._sides, cells[2:], strict=True)
        sides = {side for side, cell in boxes if cell in self._ticked}
        return TIE if len(sides) > 1 else next(iter(sides), self._otherwise)


class InWords:
    """Reads a row's two names and its verdict, which is one of those names or stands for a side."""

    def __init__(
        self,
        headings: Sequence[str],
        names: Sequence[str],
        texts: Sequence[str],
        marks: Mapping[str, str],
    ) -> None:
        self._words = {text: word(text).removesuffix(".0") for text in chain(names, texts)}
        candidates = {self._words[name] for name in names} - set(map(word, headings))
        said = {text: self._words[text] for text in texts}
        self._sides = {t: side_named(t, headings) for t, w in said.items() if w not in candidates}
        # Under “Home” and “Away”, A is the second side, unless there is a B too.
        letters = {w: self._sides.get(t) for t, w in said.items() if w in ("a", "b")}
        if len(letters) > len(set(letters.values())):
            self._sides |= {t: None for t, w in said.items() if w in letters}
        # Beside 0, the number 1 may be the first side or the second.
        if "0" in said.values() and not side_named("0", headings) and marks.get("0") != TIE:
            self._sides |= {t: None for t, w in said.items() if w.isdecimal() and t in self._sides}
        self._sides |= {t: "empty" for t, w in said.items() if w in NOTHING or t in MISSING}
        self._sides |= {text: marks[word(text)] for text in said if word(text) in marks}

    def __call__(self, cells: Sequence[str]) -> str | None:
        side = self._sides.get(cells[2])
        if side is None:
            first, second, winner = map(self._words.__getitem__, cells)
            side = FIRST if winner == first else SECOND if winner == second else None
        if side not in _MEANINGS:
            doubt = f"The winner is {quoted(cells[2])}, which does not say for sure which side won."
            raise unknown(doubt, cells[2], _MEANINGS)
        return None if side == "empty" else side
