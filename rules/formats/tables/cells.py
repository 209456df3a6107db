"""What people and programs write in a cell: numbers, ticks, and words for no choice."""

import math
import re
from functools import lru_cache

from rules.ballots.names import as_seen
from rules.formats.text import whole

NO_OPINION = "No opinion"
UNRANKED, NOT_JUDGED = math.inf, -math.inf
"""What `number` gives for a cell that holds none, and for one that has no opinion."""

NOTHING = frozenset(
    ("", "-", "--", "–", "—", "n/a", "skipped", "unranked", "not ranked", "undervote", "under vote")
)
"""What stands for an empty cell, and is nobody's name."""
MISSING = frozenset(("NA", "NaN", "nan", "NULL", "<NA>", "None"))
"""The same from R, pandas and databases. In other letter case they may be names."""
ERRORS = frozenset(("#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#ERROR!"))
TICKS = {"1": True, "x": True, "true": True, "yes": True, "✓": True, "✔": True}
TICKS |= {"0": False, "false": False, "no": False, "1.0": True, "0.0": False}
TICKS |= dict.fromkeys(NOTHING, False)
_ABSTAINS = (NO_OPINION.lower(), "conflict", "conflict of interest", "coi", "recused")

_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_CARDINALS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty"
)
_WORDS = {w: n for words in (_ORDINALS, _CARDINALS) for n, w in enumerate(words.split(), 1)}
ORDINAL = rf"\d{{1,4}} ?(?:st|nd|rd|th)|{_ORDINALS.replace(' ', '|')}"
NUMBER = rf"{ORDINAL}|\d{{1,4}}|{_CARDINALS.replace(' ', '|')}"
RANK = r"rank(?:ing|ed)?|choice|pref(?:erence)?|place|pick|position|priority"
_IN_WORDS = re.compile(
    rf"(?:(?:{RANK}) ?)?[#=]?(?P<rank>{NUMBER})(?: ?(?:{RANK}|=|%|/\d+|stars?|points?|pts))?"
    r"(?: ?\(\D*\)|(?: [-–=]|:) [^\d>]*)?"
)
_DECIMAL = re.compile(r"(?:\d{1,9}(?:[.,]\d{1,20})?|\.\d{1,20})(?:e[+-]?\d{1,2})?")
_COUNT = re.compile(
    r"[x×]? ?(\d{1,12}(?:,\d{3})*) ?(?:[x×]|votes?|voters?|ballots?|people|times)?", re.IGNORECASE
)
_LONGEST = 60


def word(cell: str) -> str:
    """A heading or a mark, in one spelling.

    >>> word(" No_Opinion. ")
    'no opinion'
    """
    if cell[:2] == '="' and cell[-1] == '"':  # How a CSV makes Excel keep a number as text.
        cell = cell[2:-1]
    return " ".join(as_seen(cell).replace("\0", "").replace("_", " ").split()).rstrip(".:")


def number(cell: str) -> float | None:
    """The rank or score in a cell, `UNRANKED` or `NOT_JUDGED`. None for any other text.

    >>> [number(cell) for cell in ("2nd", "3.0", "1 (best)", "8/10", "n/a", "Ann")]
    [2, 3.0, 1, 8, inf, None]
    """
    return _short_number(cell) if len(cell) <= _LONGEST else None


@lru_cache(maxsize=4096)
def _short_number(cell: str) -> float | None:
    text = word(cell)
    if _DECIMAL.fullmatch(text):
        return float(text.replace(",", "."))
    if text in (*_ABSTAINS, "blank") or text in NOTHING or cell in MISSING:
        return NOT_JUDGED if text in _ABSTAINS else UNRANKED
    match = _IN_WORDS.fullmatch(text)
    return value(match["rank"]) if match else None


def is_number(cell: str) -> bool:
    """Whether a cell holds a rank or a score."""
    found = number(cell)
    return found is not None and math.isfinite(found)


def count_in(cell: str) -> str:
    """The figures of what may be a number of ballots, or else nothing.

    >>> [count_in(cell) for cell in ("x3", "5 voters", "1,200", "2nd")]
    ['3', '5', '1,200', '']
    """
    return match[1] if (match := _COUNT.fullmatch(cell)) else ""


def ballots_in(cell: str, meaning: str, line: int | None = None) -> int:
    """The number of ballots in a cell. An error says that `meaning` was expected."""
    return whole(count_in(cell) or cell, meaning, line)


def value(rank: str) -> int:
    """What `NUMBER` matched."""
    return _WORDS.get(rank) or int(rank.rstrip("stndrh "))
