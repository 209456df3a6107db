"""Reading lists of voters as people have them: pasted from a mail program, or as a table."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice, takewhile

from elections.roll.entries import Entry
from rules.formats import sheets
from rules.formats.sheets import Row

_PIECE = re.compile(r'(?:"[^"]*"|<[^<>]*>|[^,;\t])+')
_BETWEEN_ADDRESSES = re.compile(r"(@[\w.-]{1,255}>?) +(?=[\w.+'-]{1,64}@)")
_BRACKETED = re.compile(r"[<(\[]\s*(?:mailto:)?([^<>()\[\]]*@[^<>()\[\]]*)[>)\]]?|<([^<>]*)>")
_MEANT_AS_ADDRESS = re.compile(r"@|^\S+\.[a-z]{2,}$|[ (\[]at[ )\]]\S+\.[a-z]{2,}$")
_ADDRESS_HEADING = re.compile(r"\b(e-? ?)?mail(adresse?|address)?\b|\bcourriel|\bcorreo", re.I)
_PLAIN_ADDRESS_HEADING = re.compile(r"((e-? ?)?mail[ -]?(add?resse?s?)?|courriel|correo):?$", re.I)
_NAME_HEADINGS = [
    re.compile(rf"(({before}) ?names?|{alone})( ?\(s\))?:?$", re.I)
    for before, alone in (
        ("full|display|member|voter", "names?|nom|nombre"),
        ("first|given|fore|christian", "first|vorname|prénom"),
        ("last|family|sur|second", "last|nachname|apellidos?"),
    )
]
_OWN_LINE = "Put each voter on a line of their own, and a name with a comma in quotes."
_SAMPLE = 200
"""How many rows are read to work out a table's layout."""


def pasted(text: str) -> Iterator[Entry]:
    """Read `Name <address>`, bare addresses or bare names, a line each or with commas between."""
    lines = re.split(r"\r\n?|\n", text)
    top = takewhile(lambda line: "@" not in line, lines[:10])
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
    pieces = _PIECE.findall(_BETWEEN_ADDRESSES.sub(r"\1,", line))
    parts = [part for part in map(_name_and_address, pieces) if part != ("", None)]
    words = [name for name, address in parts if address is None]
    if len(words) == len(parts):
        # Two parts are “Doe, Jane”, unless each could be a whole name.
        unclear = len(words) > 2 or (words[1:] and all(" " in name for name in words))
        doubt = f"Is this one voter or several? {_OWN_LINE}" if unclear else ""
        yield from [Entry(", ".join(words), doubt=doubt)] if words else []
        return
    if len(parts) == 2 and len(words) == 1 and not any(name and address for name, address in parts):
        yield Entry(words[0], parts[0][1] or parts[1][1] or "")
        return
    stray: list[str] = []
    for name, address in parts:
        if address is None:
            stray.append(name)
            continue
        if stray and not (name and " " in stray[-1]):
            name = ", ".join(filter(None, [stray.pop(), name]))
        yield from (Entry(text, doubt=f"Is this a voter? {_OWN_LINE}") for text in stray)
        yield Entry(name, address)
        stray = []
    yield from (Entry(text, doubt=f"Is this a voter? {_OWN_LINE}") for text in stray)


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
    tidy = [cell.replace("_", " ") for cell in cells if cell]
    names = [cell for cell in tidy if any(heading.match(cell) for heading in _NAME_HEADINGS)]
    if any("name" in cell.lower() for cell in names) or names[1:] or (names and not tidy[1:]):
        return True
    headed = _ADDRESS_HEADING.search if tidy[1:] else _PLAIN_ADDRESS_HEADING.match
    return any(map(headed, tidy))


def _address_counts(rows: Iterable[Row]) -> Counter[int]:
    return Counter(at for _, cells in rows for at, cell in enumerate(cells) if "@" in cell)


def _table(rows: Iterator[Row]) -> Iterator[Entry]:
    sample = list(islice(rows, _SAMPLE))
    header = next((row for row in sample[:20] if _is_header(row[1])), None)
    if header is None:
        for number, cells in chain(sample, rows):
            yield from _headless(number, cells)
        return
    for number, cells in sample[: sample.index(header)]:
        if "@" in (text := " ".join(cells)):
            yield Entry(text, row=number, doubt="This is above the row of headings.")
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
    """A row is one voter, unless it is nothing but addresses."""
    words = [cell for cell in cells if any(map(str.isalpha, cell)) or "@" in cell]
    at = [i for i, cell in enumerate(words) if "@" in cell]
    at = at or [i for i, cell in enumerate(words) if _MEANT_AS_ADDRESS.search(cell)]
    if len(at) == len(words) or len(words) == 1:
        return (replace(entry, row=number) for entry in _line("\t".join(words)))
    if at[1:]:
        return iter([Entry(" ".join(words), row=number, doubt="Which address is the voter's?")])
    # The name stands first, or straight after the address. What follows it is other data.
    texts = (words[: at[0]] or words[1:2]) if at else words
    name = texts[0] if " " in texts[0] else " ".join(texts[:2])
    return iter([Entry(name, _name_and_address(words[at[0]])[1] or "" if at else "", number)])


def _columns(header: list[str], body: list[Row]) -> tuple[int | None, list[int]]:
    """Where the address is, and where the name or its parts are."""
    counts = _address_counts(body)
    headed = [at for at, heading in enumerate(header) if _ADDRESS_HEADING.search(heading)]
    plain = [at for at in headed if _PLAIN_ADDRESS_HEADING.match(header[at].replace("_", " "))]
    # Choose the address column by its heading, never by how many addresses it holds: the fullest
    # column could be that of emergency contacts.
    choices = [at for at in (*headed, *sorted(counts)) if counts[at]]
    address_at = next(iter(plain or choices or headed), None)
    whole, first, last = (
        [at for at, heading in enumerate(header) if pattern.match(heading.replace("_", " "))][:1]
        for pattern in _NAME_HEADINGS
    )
    named = [at for at, heading in enumerate(header) if "name" in heading.lower()][:1]
    return address_at, (first + (last or whole) if first else whole + last) or named
