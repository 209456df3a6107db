"""Telling whether two spellings are one name."""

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
