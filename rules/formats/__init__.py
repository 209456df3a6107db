"""Reading ballot files."""

from os import PathLike
from pathlib import Path

from rules import limits
from rules.formats import preflib
from rules.formats.reading import Reading
from rules.formats.text import decoded


def read(path: str | PathLike[str]) -> Reading:
    """Read a PrefLib file. Raises `InputError`, with the line, if it is broken."""
    with Path(path).open("rb") as file:
        limits.check_file_size(Path(path).stat().st_size)
        return read_bytes(file.read(limits.MAX_FILE_BYTES + 1))


def read_bytes(data: bytes) -> Reading:
    """Read the content of a PrefLib file."""
    limits.check_file_size(len(data))
    return preflib.read(decoded(data))
