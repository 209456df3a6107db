"""Names that depend on a file's encoding, or that a wrong one has garbled."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import permutations, product

from rules.formats.options import Ambiguous
from rules.formats.remarks import Remark, about_names
from rules.formats.text import ENCODINGS, Undecodable, decoded, quoted
from rules.prose.words import one_line

_MISTAKEN = ("utf_8", "cp1252", "latin_1", "cp1250", "mac_roman", "cp850")
"""The encodings that programs commonly take for one another."""


def text_of(data: bytes, encoding: str | None) -> tuple[str, str]:
    """A file's text and encoding. If it has none of the usual ones, the user is asked for it."""
    try:
        return decoded(data, encoding)
    except Undecodable:
        if encoding or b"\0" in data:
            raise
        doubt = "This is not Unicode or Windows-1252 text, nor an .xlsx, .xls or .ods workbook."
        others = {name: meaning for name, meaning in ENCODINGS.items() if name != "cp1252"}
        raise Ambiguous(doubt, "encoding", others, line=1) from None


def is_unicode(encoding: str) -> bool:
    """Whether a text's letters are beyond doubt. A workbook's encoding is empty."""
    return not encoding or encoding.startswith("utf")


def assumed(encoding: str, names: Iterable[str]) -> list[Remark]:
    """A note on the names that would read otherwise in another encoding."""
    doubtful = [] if is_unicode(encoding) else [name for name in names if not name.isascii()]
    return [about_names("encoding", doubtful, name=encoding)] if doubtful else []


def garbled(names: Sequence[str]) -> dict[str, str]:
    """If a wrong encoding has split a name, each garbled name with its true spelling.

    >>> garbled(["JosÃ©", "José", "Jos?", "Müller", "Möller"])
    {'JosÃ©': 'José', 'Jos?': 'José'}
    """
    found: dict[str, str] = {}
    known = set(names)
    # One line in another encoding garbles all the rest, so the true name may be nowhere.
    mended = {name: true for name in names if (true := _as_utf8(name)) != name}
    # Garbling turns letters into symbols and capitals, so the name with the fewest is the true one.
    for name in sorted([*names, *mended.values()], key=lambda n: sum(not c.islower() for c in n)):
        if not name.isascii() and name not in found and name not in mended:
            twins = known.intersection(_garblings(name)).difference([name], found.values())
            found |= dict.fromkeys(twins, name)
    split = any(true in known or n > 1 for true, n in Counter(found.values()).items())
    return {name: found[name] for name in names if name in found} if split else {}


def _as_utf8(name: str) -> str:
    with suppress(UnicodeError):
        return name.encode("cp1252").decode()
    return name


def _garblings(name: str) -> Iterator[str]:
    yield re.sub(r"[^\0-\x7f]", "?", name)
    for written, read in (*permutations(_MISTAKEN, 2), *product(ENCODINGS, ["cp1252"])):
        yield one_line(name.encode(written, "replace").decode(read, "replace"))


def doubt_about(twins: dict[str, str]) -> str:
    """The sentence for what `garbled` found."""
    wrong, right = next(iter(twins.items()))
    more = f", and so do {len(twins) - 1} more" if len(twins) > 1 else ""
    return f"{quoted(wrong)} and {quoted(right)} differ only by a wrong encoding{more}."
