"""Telling whether two spellings are one name."""

import re
import unicodedata


def as_seen(text: str) -> str:
    """What is left to tell texts apart by, without letter case or invisible characters.

    >>> as_seen(" ZOË\\u200d") == as_seen("Zoë")
    True
    """
    if not text.isascii():
        visible = "".join(c for c in text if unicodedata.category(c) != "Cf")
        text = unicodedata.normalize("NFKC", visible)
    return text.casefold().strip()


def bare(text: str) -> str:
    """The same without accents, as someone might type it in a search.

    >>> bare("MÜLLER") == bare("Muller")
    True
    """
    seen = as_seen(text)
    return (
        seen
        if seen.isascii()
        else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", seen))
    )


def bare_words(text: str) -> list[str]:
    """The words of a `bare` text, without its punctuation."""
    return re.findall(r"[^\W_]+", bare(text))
