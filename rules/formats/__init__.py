"""Reading ballot files. docs/files.md describes each format."""

from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path

from rules import limits
from rules.errors import InputError
from rules.formats import abif, sheets, tables
from rules.formats.reading import Reading, ReadOptions
from rules.formats.registry import FORMATS, TableFormat, TextFormat
from rules.formats.remarks import Remark
from rules.formats.tables import by_candidate
from rules.formats.text import decoded, lines

_AS_IT_COMES = ReadOptions()
_START_LINES = 200
_START_LETTERS = 500


def read(path: str | PathLike[str], options: ReadOptions = _AS_IT_COMES) -> Reading:
    """Read a ballot file of any format. Raises `InputError`, with the line, if it is broken."""
    with Path(path).open("rb") as file:
        limits.check_file_size(Path(path).stat().st_size)
        return read_bytes(file.read(limits.MAX_FILE_BYTES + 1), options)


def read_bytes(data: bytes, options: ReadOptions = _AS_IT_COMES) -> Reading:
    """Read the content of a ballot file. Raises `Ambiguous` where an option must settle it."""
    limits.check_file_size(len(data))
    if options.format and options.format not in FORMATS:
        raise InputError(f"“{options.format}” is not a format. Choose from {', '.join(FORMATS)}.")
    allowed = {id_: each for id_, each in FORMATS.items() if options.format in (None, "", id_)}
    shapes = {id_: each.finds for id_, each in allowed.items() if isinstance(each, TableFormat)}
    if sheets.is_workbook(data):
        reading = tables.read_workbook(data, shapes, options)
    else:
        text = decoded(data)
        start = [line[:_START_LETTERS] for _, line in islice(lines(text), _START_LINES)]
        if not start:
            raise InputError("The file is empty.", line=1)
        for each in allowed.values():
            if isinstance(each, TextFormat) and (
                options.format or each.recognises(start) or each.recognises_whole(text)
            ):
                reading = each.read(text)
                break
        else:
            typed = not options.format and abif.may_be_typed(start)
            reading = tables.read_text(text, shapes, options) or (
                abif.read(text) if typed else None
            )
    if reading is None:
        raise _not_found(options)
    if not reading.profile.counts:
        reading = replace(reading, remarks=(*reading.remarks, Remark("no-ballots")))
    return by_candidate.backwards(reading) if options.best == "highest" else reading


def _not_found(options: ReadOptions) -> InputError:
    named = f" in the format “{FORMATS[options.format].name}”" if options.format else ""
    return InputError(
        f"No ballots{named} were found. A table needs a row for each ballot, and a header with "
        "candidates above ranks, or “Rank 1”, “Rank 2” above names. Typed ballots look "
        "like “3: Ann > Bo = Cy”.",
        line=1,
    )
