"""XLSX, XLS and ODS workbooks as rows of text."""

import io
import json
import re
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator

from rules import limits
from rules.errors import InputError
from rules.formats import calamine_process
from rules.formats.calamine_process import Refusal

_ZIP = b"PK\x03\x04"
_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_LOCKED_XLSX = "EncryptedPackage".encode("utf-16-le")
_SHEET_NAME = re.compile(rb'^(".*")\n', re.MULTILINE)
_CAUSES = {
    Refusal.BROKEN: "This is not a readable .xlsx, .xls or .ods workbook. "
    "Save it again as .xlsx or .csv.",
    Refusal.LOCKED: "The workbook is protected by a password. Save a copy without one.",
    Refusal.TOO_LARGE: "The workbook is too large to read. Delete other sheets and any stray "
    "value far below or beside the table, or save the table as .csv.",
}


def is_workbook(data: bytes) -> bool:
    """Whether a file is zipped, as .xlsx and .ods are, or is an OLE file, as .xls is."""
    return data.startswith((_ZIP, _OLE))


def sheets(data: bytes) -> list[tuple[str, Iterator[tuple[int, list[str]]]]]:
    """Each worksheet's name, and its rows that have something in them.

    A row is its number as a spreadsheet shows it, and its cells from column A. The rows of a sheet
    are all as long. A bad file raises `InputError` here, and never while its rows are read.
    """
    _, *parts = _SHEET_NAME.split(_read(data))
    return [
        (json.loads(name), map(_row, io.BytesIO(lines)))
        for name, lines in zip(parts[::2], parts[1::2], strict=True)
    ]


def _row(line: bytes) -> tuple[int, list[str]]:
    number, columns_before, cells = json.loads(line.decode())
    return number, [""] * columns_before + cells


def _read(data: bytes) -> bytes:
    """What `calamine_process` prints for a workbook."""
    # Calamine says why it cannot read a file only if the file has a name with the right extension.
    with tempfile.NamedTemporaryFile(suffix=_extension(data)) as file:
        file.write(data)
        file.flush()
        script = [sys.executable, "-P", calamine_process.__file__]
        ended = subprocess.run(
            [*script, file.name, str(limits.MAX_FILE_BYTES)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
    if ended.returncode == 0:
        return ended.stdout
    if ended.returncode < 0:  # A signal, as when a damaged file asks for more memory than exists.
        raise _refused(Refusal.BROKEN)
    if ended.returncode in _CAUSES:
        raise _refused(Refusal(ended.returncode))
    raise RuntimeError(f"The reader of workbooks failed: {ended.stderr.decode(errors='replace')}")


def _extension(data: bytes) -> str:
    if data.startswith(_OLE):
        return ".xlsx" if _LOCKED_XLSX in data else ".xls"
    return ".ods" if "mimetype" in _zipped_names(data) else ".xlsx"


def _zipped_names(data: bytes) -> list[str]:
    """The names of a zip's parts. Refuses one that is broken, or too large once unzipped."""
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except Exception as error:  # Damage raises many kinds besides `BadZipFile`.
        raise _refused(Refusal.BROKEN) from error
    if sum(part.file_size for part in parts) > limits.MAX_FILE_BYTES:
        raise InputError(
            f"Unzipped, it is larger than the limit of {limits.MAX_FILE_BYTES // 10**6} MB."
        )
    return [part.filename for part in parts]


def _refused(refusal: Refusal) -> InputError:
    return InputError(_CAUSES[refusal])
