"""Names, lists and counts as they stand in a sentence."""

import re
import unicodedata
from collections.abc import Sequence

from rules.prose.language import ngettext, pgettext
from rules.prose.numbers import whole

_CONTROLS = re.compile(r"[\0-\x1f\x7f-\x9f]")
_SOUND_OF_I = re.compile(r"\W*(i|í|h[ií](?![aeoáéó]))", re.IGNORECASE)
_SOUND_OF_O = re.compile(r"\W*(h?[oó]|8|11\b)", re.IGNORECASE)
"""Before these Spanish has “e” for “y”, and “u” for “o”. Its 8 and 11 are “ocho” and “once”."""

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
        rest = total - most + 1
        # Translators: The end of a list that is cut short, as in “Ash, Birch and 6 others”.
        others = ngettext("{number} other", "{number} others", rest)
        names = [*names[: most - 1], others.format(number=whole(rest))]
    parts = list(filter(None, [", ".join(names[:-1]), *names[-1:]]))
    return f" {_before(parts[1], conjunction)} ".join(parts) if parts[1:] else "".join(parts)


def _before(last: str, conjunction: str) -> str:
    """“And” or “or” in the reader's language, in the form that the last name calls for."""
    if conjunction == "and":
        if _SOUND_OF_I.match(last):
            return pgettext("before a name such as Irene", "and")
        return pgettext("before the last name of a list", "and")
    if conjunction == "or":
        if _SOUND_OF_O.match(last):
            return pgettext("before a name such as Oscar", "or")
        return pgettext("before the last name of a list", "or")
    return conjunction


def subscripted(markup: str, symbol: str) -> str:
    r"""Markup with f_B¹ and f_B² set as a `symbol`, in which \1 stands for the raised digit."""
    return re.sub("f_B([¹²])", symbol, markup)


def plural(noun: str) -> str:
    """In English only.

    >>> plural("ballot"), plural("entry"), plural("day")
    ('ballots', 'entries', 'days')
    """
    return re.sub("(?<=[^aeiou])y$", "ie", noun) + "s"


def counted(number: int, noun: str) -> str:
    """A number with its noun, in English only. For voters, use `ngettext` and `whole`.

    >>> counted(1, "ballot"), counted(1200, "ballot")
    ('1 ballot', '1,200 ballots')
    """
    return f"{number:,} {noun if number == 1 else plural(noun)}"


def all_of(names: Sequence[str]) -> str:
    """Join names with none left out, as those who are elected must be."""
    return listed(names, most=len(names))
