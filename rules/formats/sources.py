"""The bytes of whatever `read` is given: a path, an open file or a data frame."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from rules import limits
from rules.ballots.arguments import is_collection, is_frame, is_missing
from rules.errors import InputError
from rules.formats.text import quoted
from rules.prose.values import described
from rules.settings import whole_number


class OpenFile(Protocol):
    """A file in binary or text mode."""

    def read(self, size: int, /) -> bytes | str: ...


class Frame(Protocol):
    """A data frame of pandas or polars. Neither library is imported."""

    @property
    def columns(self) -> Any: ...


class Series(Protocol):
    """One column of a data frame."""

    def to_frame(self) -> Any: ...


Source: TypeAlias = str | PathLike[str] | OpenFile | Frame | Series

_PIECE = 1_000_000
_SAMPLE_ROWS = 1_000
_BALLOT_TEXT = re.compile(r"[\r\n]|>(?!.*\.\w{1,6}$)")
"""Several lines, or a `>` in what does not end like a file's name."""
_UNNAMED = re.compile(r"Unnamed: \d+(_level_\d+)?")
"""What pandas calls a column whose heading was empty."""


def content(source: Source) -> bytes:
    """A file's bytes, or a data frame as CSV. An open file is read from where it stands."""
    kind = type(source)
    if isinstance(source, str | PathLike):
        return _of_path(source)
    if hasattr(kind, "itertuples") or hasattr(kind, "get_columns"):
        return _of_frame(source)
    if hasattr(kind, "to_frame") and hasattr(kind, "to_list"):
        series: Any = source
        return _of_frame(series.to_frame())
    # An archive has a `read` too, which takes a member's name.
    if callable(getattr(source, "read", None)) and not hasattr(kind, "namelist"):
        return _of_file(source)
    raise InputError(
        f"Pass a path, an open file or a data frame, not {described(source)}.{_advice(source)}"
    )


def _advice(source: object) -> str:
    if isinstance(source, bytes | bytearray | memoryview):
        return " For a file's content, use rules.read_bytes."
    if is_frame(source):
        lazy = hasattr(type(source), "collect")
        return " Call its collect() first." if lazy else " Convert it to pandas or polars first."
    if isinstance(source, list | tuple) or hasattr(type(source), "__array__"):
        return " For rankings, use rules.Profile.from_rankings(candidates, rankings)."
    return ""


def _of_path(path: str | PathLike[str]) -> bytes:
    try:
        file = Path(path).open("rb")  # noqa: SIM115
    except (OSError, ValueError):
        if isinstance(path, str) and _BALLOT_TEXT.search(path.strip()):
            raise InputError(
                "This text looks like ballots, and is not the path of a file. Pass "
                "io.StringIO(text)."
            ) from None
        raise
    with file:
        limits.check_file_size(Path(path).stat().st_size)
        return _joined(iter(lambda: file.read(_PIECE), b""))


def _of_file(file: Any) -> bytes:
    if getattr(file, "closed", False):
        raise InputError("The file is closed. Read it inside its `with` block, or pass its path.")
    try:
        data = _joined(iter(lambda: file.read(_PIECE) or b"", b""))
    except io.UnsupportedOperation:
        raise InputError('The file is not open for reading. Open it with the mode "rb".') from None
    except UnicodeError:
        raise InputError(
            "The file is not text in the encoding that it was opened with. Open it with the mode "
            '"rb", or pass its path.'
        ) from None
    if not data and getattr(file, "seekable", bool)() and file.tell():
        raise InputError("The file is at its end already. Call its seek(0), or open it again.")
    return data


def _joined(pieces: Iterable[bytes | str]) -> bytes:
    """Text becomes UTF-8. No piece is asked for once the size limit is passed."""
    data = io.BytesIO()
    for piece in pieces:
        data.write(piece.encode(errors="replace") if isinstance(piece, str) else piece)
        limits.check_file_size(data.tell())
    return data.getvalue()


def _of_frame(frame: Any) -> bytes:
    height, width = frame.shape
    if not width:
        raise InputError("The data frame has no columns.")
    limits.check_columns(width)
    limits.check_file_size(height * width)
    labels = list(frame.columns)
    polars = hasattr(type(frame), "get_columns")
    series = frame.get_columns() if polars else [column for _, column in frame.items()]
    columns = [_texts(column.to_list()) for column in series]
    index = [] if polars else _index_columns(frame.index)
    if _are_default(labels):
        labels = list(range(width)) if width > 1 else ["Ranking"]
        if width > 1 and _hold_names(columns):
            # With no header, the index would be taken for a first choice.
            return _csv(zip(*columns, strict=True))
    unlabelled = not any(heading for heading, _ in index)
    if width == 1 and unlabelled and any(">" in cell for cell in columns[0][:_SAMPLE_ROWS]):
        # Alone, such a column is read as typed ballots, which have no heading and mind commas.
        if not any(map(_is_ranking, series[0].to_list())):
            return _joined(f"{cell}\n" for cell in columns[0])
        index = [("ID", [str(row) for row in range(height)])]
    header = _header(labels, [heading for heading, _ in index])
    return _csv(chain(header, zip(*(cells for _, cells in index), *columns, strict=True)))


def _csv(rows: Iterable[Sequence[str]]) -> bytes:
    remaining = iter(rows)

    def piece() -> str:
        text = io.StringIO()
        # Quotes keep a cell whole, whichever separator the reader tries.
        csv.writer(text, quoting=csv.QUOTE_ALL).writerows(islice(remaining, 1_000))
        return text.getvalue()

    return _joined(iter(piece, ""))


def _index_columns(index: Any) -> list[tuple[str, list[str]]]:
    """The heading and cells of each level of a pandas index that does more than count rows."""
    levels = ((name, index.get_level_values(n).to_list()) for n, name in enumerate(index.names))
    return [
        (_text(name), _texts(values))
        for name, values in levels
        if name is not None or any(isinstance(value, str) for value in values)
    ]


def _are_default(labels: list[Any]) -> bool:
    """Whether they are what pandas or polars gives to columns that have no headings."""
    numbers = range(len(labels))
    from_polars = ([f"column_{first + n}" for n in numbers] for first in (0, 1))
    return labels in (list(numbers), [""], *from_polars)


def _hold_names(columns: list[list[str]]) -> bool:
    """Whether words fill at least half of the first row's cells, or of the first rows'."""
    for rows in (1, _SAMPLE_ROWS):
        cells = [cell for column in columns for cell in column[:rows] if cell]
        if cells and 2 * sum(any(map(str.isalpha, cell)) for cell in cells) >= len(cells):
            return True
    return False


def _header(labels: list[Any], index_names: list[str]) -> list[list[str]]:
    """A row for each level of the labels. The index's names stand in the last."""
    levels = zip(*labels, strict=True) if all(type(each) is tuple for each in labels) else [labels]
    rows = [["" if _UNNAMED.fullmatch(text) else text for text in _texts(row)] for row in levels]
    return [*([""] * len(index_names) + row for row in rows[:-1]), index_names + rows[-1]]


def _texts(values: Sequence[Any]) -> list[str]:
    """A column's cells. If any list in it has a tie, all are written in the way that allows one."""
    if not any(issubclass(kind, Iterable) for kind in set(map(type, values)) - {str}):
        texts = {value: _text(value) for value in set(values)}
        return [texts[value] for value in values]
    ties = any(_is_ranking(value) and any(map(is_collection, value)) for value in values)
    return [_ranking(value, ties) if _is_ranking(value) else _text(value) for value in values]


def _is_ranking(cell: object) -> bool:
    return is_collection(cell) and not isinstance(cell, Mapping | Set)


def _ranking(ranking: Iterable[Any], ties: bool) -> str:
    """`A;B;C;`, or `A > B = C` in a column that has `ties`."""
    places = [
        [name for name in map(_text, place if is_collection(place) else [place]) if name]
        for place in ranking
    ]
    for name in chain.from_iterable(places):
        if mark := re.search("[>=]" if ties else "[;>]", name):
            raise InputError(
                f"{quoted(name)} has a “{mark[0]}”, which parts the names in a cell. Pass these "
                "lists to rules.Profile.from_rankings, or drop the column if it has no rankings."
            )
    if ties:
        cell = " > ".join(" = ".join(place) for place in places if place)
        return cell if ">" in cell else f"{cell} >"
    return ";".join(chain.from_iterable(places)) + ";"


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if is_missing(value):
        return ""
    number = whole_number(value)
    return str(value if number is None else number)
