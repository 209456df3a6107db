"""Turning a file's bytes into text."""

from charset_normalizer import from_bytes

from rules.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""Left to choose among all code pages, the detector garbles the few accents of a ballot file."""


def decoded(data: bytes) -> str:
    """The text of a file in any usual encoding."""
    text = from_bytes(data, cp_isolation=ENCODINGS, threshold=1).best()
    if text is None:
        raise InputError("This is not a text file.")
    return str(text)
