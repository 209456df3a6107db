"""Names, lists and counts as they stand in a sentence."""

import re
import unicodedata
from collections.abc import Sequence

_CONTROLS = re.compile(r"[\0-\x1f\x7f-\x9f]")

UNRANKED_MEANS = {
    "last": "Unranked candidates tie for last.",
    "ignored": "Unranked candidates take part in no comparison.",
}


def one_line(text: str) -> str:
    """A name or title with single spaces, and no control characters that could steer a terminal."""
    visible = _CONTROLS.sub(" ", text).replace("\u200b", "").replace("\ufeff", "")
    return unicodedata.normalize("NFC", " ".join(visible.split()))


def listed(names: Sequence[str], conjunction: str = "and", most: int = 6, total: int = 0) -> str:
    """Join names as in a sentence, shortening a long list. Give its `total` if it is already cut.

    >>> listed(["A", "B", "C"]), listed(list("ABCDEFGH"), most=3)
    ('A, B and C', 'A, B and 6 others')
    """
    total = total or len(names)
    if total > most:
        names = [*names[: most - 1], f"{total - most + 1:,} others"]
    return f" {conjunction} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def subscripted(markup: str, symbol: str) -> str:
    r"""Markup with f_B¹ and f_B² set as a `symbol`, in which \1 stands for the raised digit."""
    return re.sub("f_B([¹²])", symbol, markup)


def counted(number: int, noun: str) -> str:
    """A number with its noun.

    >>> counted(1, "ballot"), counted(1200, "ballot")
    ('1 ballot', '1,200 ballots')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def all_of(names: Sequence[str]) -> str:
    """Join names with none left out, as those who are elected must be."""
    return listed(names, most=len(names))
