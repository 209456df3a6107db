"""Reading ballot files."""

from os import PathLike
from pathlib import Path

from charset_normalizer import from_bytes

from rules import limits
from rules.errors import InputError
from rules.formats import preflib
from rules.formats.reading import Reading

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""Left to choose among all code pages, the detector garbles the few accents of a ballot file."""


def read(path: str | PathLike[str]) -> Reading:
    """Read a PrefLib file. Raises `InputError`, with the line, if it is broken."""
    with Path(path).open("rb") as file:
        limits.check_file_size(Path(path).stat().st_size)
        return read_bytes(file.read(limits.MAX_FILE_BYTES + 1))


def read_bytes(data: bytes) -> Reading:
    """Read the content of a PrefLib file."""
    limits.check_file_size(len(data))
    text = from_bytes(data, cp_isolation=ENCODINGS, threshold=1).best()
    if text is None:
        raise InputError("This is not a text file. Give a PrefLib file: .soc, .soi, .toc or .toi.")
    return preflib.read(str(text))
