"""Ranks as headings and cells spell them."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache

from rules.formats.tables.layout import word

_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_CARDINALS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty"
)
_WORDS = {w: n for words in (_ORDINALS, _CARDINALS) for n, w in enumerate(words.split(), 1)}
_ORDINAL = rf"\d{{1,4}} ?(?:st|nd|rd|th)|{_ORDINALS.replace(' ', '|')}"
_NUMBER = rf"{_ORDINAL}|\d{{1,4}}|{_CARDINALS.replace(' ', '|')}"
_KIND = r"rank(?:ing|ed)?|choice|pref(?:erence)?|place|pick|position|priority"
_IN_HEADING = [
    re.compile(rf"\b(?P<rank>{_ORDINAL})[ -]?(?:{_KIND})\b"),
    re.compile(rf"\b(?:{_KIND})[ .#:-]{{0,3}}(?:no\.? ?)?(?P<rank>{_NUMBER})\b"),
    re.compile(rf"(?<!\w)#?(?P<rank>\d{{1,4}})\.? ?(?:{_KIND})\b"),
    re.compile(rf"^#?(?P<rank>{_NUMBER})(?: ?\(.*\))?$"),
]
_IN_CELL = re.compile(
    rf"(?:(?:{_KIND}) ?)?#?(?P<rank>{_NUMBER})(?: ?(?:{_KIND}))?(?: ?\(\D*\)| [-–=] \D*|: \D*)?"
)
_DECIMAL = re.compile(r"\d{1,9}(?:[.,]\d{1,15})?(?:e[+-]?\d{1,2})?")
_LONGEST_CELL = 60
_LONGEST_HEADING = 2_000


@dataclass(frozen=True)
class RankHeading:
    """A column's `rank` in a `question`. If it is not `plain`, it may be a candidate's number."""

    question: str
    rank: int
    plain: bool


def bracketed(heading: str) -> tuple[str, str] | None:
    """The two parts of `Question [Name]`."""
    question, bracket, name = heading.partition("[")
    return (question.strip(), name[:-1]) if bracket and name.endswith("]") else None


def in_heading(heading: str) -> RankHeading | None:
    """The rank that a heading gives its column.

    >>> [in_heading(h).rank for h in ("rank1", "2ND CHOICE", "Q [Third Choice]", "Rank Four")]
    [1, 2, 3, 4]
    """
    # Some counting machines put a different serial number after each rank's heading.
    heading = re.sub(r"\(\d{4,}\)$", "", word(heading[:_LONGEST_HEADING])).strip()
    question, bracket, inner = heading.removesuffix("]").rpartition("[")
    for before, text in ((question, inner), ("", heading)) if bracket else (("", heading),):
        for pattern in _IN_HEADING:
            if match := pattern.search(text):
                rest = f"{before} {text[: match.start()]} {text[match.end() :]}"
                numbered = re.fullmatch(rf"(choice|pick)?\W*(\d+|{'|'.join(_WORDS)})", match[0])
                plain = not numbered or bool(re.fullmatch(_ORDINAL, match["rank"]))
                return RankHeading(" ".join(re.findall(r"\w+", rest)), _value(match["rank"]), plain)
    return None


@lru_cache(maxsize=4096)
def _in_short_cell(cell: str) -> float | None:
    text = word(cell)
    if _DECIMAL.fullmatch(text):
        number = float(text.replace(",", "."))
        return number if math.isfinite(number) else None
    match = _IN_CELL.fullmatch(text)
    return _value(match["rank"]) if match else None


def in_cell(cell: str) -> float | None:
    """The rank in a cell.

    >>> [in_cell(cell) for cell in ("2nd", "3.0", "1 (best)", "First choice", "Ann")]
    [2, 3.0, 1, 1, None]
    """
    return _in_short_cell(cell) if len(cell) <= _LONGEST_CELL else None


def _value(rank: str) -> int:
    return _WORDS.get(rank) or int(rank.rstrip("stndrh "))
