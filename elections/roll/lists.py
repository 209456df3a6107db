"""Reading lists of voters as people have them: pasted from a mail program, or as a table."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from elections.roll.entries import Entry
from rules.formats import sheets
from rules.formats.sheets import Row

_PIECE = re.compile(r'(?:"[^"]*"|<[^<>]*>|[^,;\t])+')
_BETWEEN_ADDRESSES = re.compile(r"(@[\w.-]{1,255}>?) +(?=[\w.+'-]{1,64}@)")
_BRACKETED = re.compile(r"[<(\[]\s*(?:mailto:)?([^<>()\[\]]*@[^<>()\[\]]*)[>)\]]?|<([^<>]*)>")
_MEANT_AS_ADDRESS = re.compile(r"@|^\S+\.[a-z]{2,}$|[ (\[]at[ )\]]\S+\.[a-z]{2,}$")
_ADDRESS_HEADING = re.compile(r"\b(e-? ?)?mail|\bcourriel|\bcorreo", re.IGNORECASE)
_NAME_HEADINGS = [
    re.compile(rf"^(({words})( ?names?)?|({alone}))( ?\(s\))?:?$", re.IGNORECASE)
    for words, alone in (
        ("full|display|member|voter", "names?|nom|nombre"),
        ("first|given|fore|christian", "vorname|prénom"),
        ("last|family|sur|second", "nachname|apellidos?"),
    )
]
_SAMPLE = 200


def pasted(text: str) -> Iterator[Entry]:
    """Read `Name <address>`, bare addresses or bare names, a line each or with commas between."""
    lines = re.split(r"\r\n?|\n", text)
    top = [line for line in lines[:10] if line.strip() and "@" not in line]
    if any(_is_header(re.split(r"\s*[,;\t]\s*", line.strip().replace('"', ""))) for line in top):
        return _table(sheets.separated(text))
    return (replace(entry, row=row) for row, line in enumerate(lines, 1) for entry in _line(line))


def uploaded(data: bytes) -> Iterator[Entry]:
    """Read a CSV or XLSX list. Of several sheets, take the first with addresses, or the first."""
    found = [(list(islice(rows, _SAMPLE)), rows) for rows in sheets.sheets(data)]
    found.sort(key=lambda sheet: (not _address_counts(sheet[0]), not sheet[0]))
    return _table(chain(*found[0])) if found else iter(())


def _line(line: str) -> Iterator[Entry]:
    """Text before an address names it, as in `Doe, Jane <jane@example.org>`."""
    entries: list[Entry] = []
    words: list[str] = []
    for piece in _PIECE.findall(_BETWEEN_ADDRESSES.sub(r"\1,", line)):
        name, address = _name_and_address(piece)
        words += [name] if name else []
        if address is not None:
            entries.append(Entry(", ".join(words), address))
            words = []
    if len(entries) == 1 and not entries[0].name:
        yield Entry(", ".join(words), entries[0].email)
    elif entries:
        yield from entries
    else:
        # Two parts are “Doe, Jane”, unless each is a whole name.
        several = len(words) > 2 or all(" " in name for name in words)
        yield from map(Entry, words if several else [", ".join(words)])


def _name_and_address(text: str) -> tuple[str, str | None]:
    """The address is None if nothing was meant as one. A broken one is kept, to be reported."""
    text = text.strip().removeprefix("mailto:")
    if matches := list(_BRACKETED.finditer(text)):
        last = matches[-1]
        name, address = text[: last.start()] + text[last.end() :], last[1] or last[2] or ""
        if "@" in re.sub(r'"[^"]*"', "", name).replace(address, ""):
            return "", text  # Two addresses with nothing between them.
        return _unquoted(name.replace(address, "") if address else name), address.strip()
    if not _MEANT_AS_ADDRESS.search(text):
        return _unquoted(text), None
    words = text.split()
    addresses = [word for word in words if "@" in word]
    if len(addresses) != 1 or addresses[0] != words[-1] or addresses[0].startswith("@"):
        return "", _unquoted(text)
    return _unquoted(" ".join(words[:-1]).rstrip(" :-–")), _unquoted(words[-1]).rstrip(".")


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1].strip() if text[1:] and text[0] == text[-1] and text[0] in "\"'" else text


def _is_header(cells: list[str]) -> bool:
    """A row of headings. A title such as “Mailing list” is none, and neither is a voter's row."""
    if any("@" in cell for cell in cells):
        return False
    if any(heading.match(cell.replace("_", " ")) for cell in cells for heading in _NAME_HEADINGS):
        return True
    short = [cell for cell in cells if len(cell.split()) <= 3 and "list" not in cell.lower()]
    return any(_ADDRESS_HEADING.search(cell) for cell in short)


def _address_counts(rows: Iterable[Row]) -> Counter[int]:
    return Counter(at for _, cells in rows for at, cell in enumerate(cells) if "@" in cell)


def _table(rows: Iterator[Row]) -> Iterator[Entry]:
    sample = list(islice(rows, _SAMPLE))
    header = next((row for row in sample[:20] if _is_header(row[1])), None)
    if header is None or _address_counts(sample[: sample.index(header)]).total() > 1:
        for number, cells in chain(sample, rows):
            yield from _headless(number, cells)
        return
    body = sample[sample.index(header) + 1 :]
    address_at, names_at = _columns(header[1], body)
    for number, cells in chain(body, rows):
        given = dict(enumerate(cells))
        name = " ".join(filter(None, (given.get(at) for at in names_at)))
        cell = given.get(address_at, "") if address_at is not None else ""
        called, address = _name_and_address(cell)
        if cells != header[1]:
            yield Entry(name or (called if address else ""), address or cell, number)


def _headless(number: int, cells: list[str]) -> Iterator[Entry]:
    words = [cell for cell in cells if any(map(str.isalpha, cell))]
    if sum("@" in cell for cell in cells) == 1 and sum(cell.count("@") for cell in cells) == 1:
        at = (
            next(at for at, cell in enumerate(words) if "@" in cell) if "@" in "".join(words) else 0
        )
        # Names stand before the address, or else straight after it. What follows is other data.
        words = [" ".join(words[:at]), *words[at : at + 1]] if at else words[:2]
    return (replace(entry, row=number) for entry in _line("\t".join(words)))


def _columns(header: list[str], body: list[Row]) -> tuple[int | None, list[int]]:
    """Where the address is, and where the name or its parts are."""
    counts = _address_counts(body)
    headed = [at for at, heading in enumerate(header) if _ADDRESS_HEADING.search(heading)]
    filled = [at for at in headed if counts[at]] or list(counts) or headed
    address_at = max(filled, key=lambda at: (counts[at], -at), default=None)
    whole, first, last = (
        [at for at, heading in enumerate(header) if pattern.match(heading.replace("_", " "))][:1]
        for pattern in _NAME_HEADINGS
    )
    named = [at for at, heading in enumerate(header) if "name" in heading.lower()][:1]
    return address_at, (first + (last or whole) if first else whole + last) or named
