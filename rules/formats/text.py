"""Turning a file's bytes into text, and that into lines."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from charset_normalizer import from_bytes
from charset_normalizer.constant import IANA_SUPPORTED
from charset_normalizer.utils import iana_name

from rules.errors import InputError
from rules.limits import MAX_LINE
from rules.prose.words import one_line

Line = tuple[int, str]
Item = TypeVar("Item")

_LINE = re.compile(rf"(?!\Z)[^\r\n]{{0,{MAX_LINE}}}+(\r\n?|\n)?")
_EXCERPT_LETTERS = 60
FENCE = "```"
OR_STOP = "|(?!)"
"""Ends a group that repeats possessively, and matches nothing.

Without it, Python before 3.11.5, such as Debian 12's, goes on from where the group's last try
failed, and not from where that try began.
"""

ENCODINGS = {
    "cp1252": "Western European, Windows-1252",
    "cp1250": "Central European, Windows-1250",
    "cp1251": "Cyrillic, Windows-1251",
    "cp1253": "Greek, Windows-1253",
    "cp1254": "Turkish, Windows-1254",
    "cp1255": "Hebrew, Windows-1255",
    "cp1256": "Arabic, Windows-1256",
    "cp1257": "Baltic, Windows-1257",
    "mac_roman": "Western European, Mac",
    "cp850": "Western European, DOS",
    "latin_1": "Western European, ISO 8859-1",
    "iso8859_2": "Central European, ISO 8859-2",
    "cp932": "Japanese, Shift JIS",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
}
"""Those offered for a text that is not Unicode. Any other that Python knows may be named."""
_UNICODE = ["utf_8", "utf_16"]
"""The first that fits is taken. Left to choose, the detector garbles a file's few foreign names."""


class Undecodable(InputError):
    """Bytes that are no text in the encodings that were tried."""


def is_known_encoding(name: str) -> bool:
    """Whether `decoded` knows an encoding by this name."""
    return iana_name(name, strict=False) in IANA_SUPPORTED


def decoded(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text of a file, and its encoding. The one that is given is for a file that needs one."""
    given = iana_name(encoding or "cp1252", strict=False)
    tried = [given] if given.startswith("utf") else [*_UNICODE, given]
    readings = from_bytes(data, cp_isolation=tried, threshold=10)
    for each in tried:
        for reading in readings:
            if each in reading.could_be_from_charset:
                return str(reading), each
    what = (
        f"text in the encoding {quoted(encoding)}" if encoding else "Unicode or Windows-1252 text"
    )
    raise Undecodable(f"This is not {what}, nor an .xlsx, .xls or .ods workbook.", line=1)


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
        except InputError:
            with at_line(number):
                raise


@contextmanager
def at_line(number: int) -> Iterator[None]:
    """Add a line number to any error that lacks one."""
    try:
        yield
    except InputError as error:
        if error.line is None:
            InputError.__init__(error, str(error), line=number)
        raise


def whole(text: str, meaning: str, line: int | None = None) -> int:
    """A whole number, also as a spreadsheet writes it.

    >>> whole("12", "a count"), whole(" 12.0", "a count"), whole("1,450", "a count")
    (12, 12, 1450)
    """
    digits = text.strip().removesuffix(".0")
    if "," in digits and re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", digits):
        digits = digits.replace(",", "")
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
