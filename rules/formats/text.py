"""Turning a file's bytes into text, and that into lines."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from charset_normalizer import from_bytes

from rules.errors import InputError
from rules.limits import MAX_LINE
from rules.prose.words import one_line

Line = tuple[int, str]
Item = TypeVar("Item")

_LINE = re.compile(rf"(?!\Z)[^\r\n]{{0,{MAX_LINE}}}+(\r\n?|\n)?")
_EXCERPT_LETTERS = 60
FENCE = "```"

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""The first that fits is taken. Left to choose, the detector garbles a file's few foreign names."""


def decoded(data: bytes) -> str:
    """The text of a file in any usual encoding."""
    readings = from_bytes(data, cp_isolation=ENCODINGS, threshold=10)
    text = min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default=None)
    if text is None:
        raise InputError("This is not text or an .xlsx workbook. Save it as .csv or .xlsx.", line=1)
    return str(text)


def raw_lines(text: str) -> Iterator[str]:
    """Every line with its end, whichever system wrote it."""
    for number, match in enumerate(_LINE.finditer(text), 1):
        if not match[1] and match.end() < len(text):
            raise InputError(
                f"It is longer than the limit of {MAX_LINE:,} characters.", line=number
            )
        yield match[0]


def lines(text: str) -> Iterator[Line]:
    """The lines that have something on them, without the fence of text copied from a chat."""
    for number, raw in enumerate(raw_lines(text), 1):
        if (line := raw.strip().strip("\0\x1a\ufeff")) and not line.startswith(FENCE):
            yield number, line


def feed(numbered: Iterable[tuple[int, Item]], take: Callable[[Item], object]) -> None:
    """Call `take` on each item, and add the item's line number to any error that lacks one."""
    for number, item in numbered:
        try:
            take(item)
        except InputError as error:
            if error.line is None:
                InputError.__init__(error, str(error), line=number)
            raise


def whole(text: str, meaning: str, line: int | None = None) -> int:
    """A whole number, also as a spreadsheet writes it.

    >>> whole("12", "a count"), whole(" 12.0", "a count")
    (12, 12)
    """
    digits = text.strip().removesuffix(".0")
    if not digits.isdecimal() or len(digits) > 30:
        raise InputError(f"Expected {meaning}, but found {quoted(text)}.", line=line)
    return int(digits)


def excerpt(text: str) -> str:
    """A piece of a file, short and safe enough to show or store."""
    start = one_line(text[:_EXCERPT_LETTERS])
    return f"{start}…" if len(text) > _EXCERPT_LETTERS else start


def quoted(text: str) -> str:
    """An excerpt in quotation marks."""
    return f"“{excerpt(text)}”"
