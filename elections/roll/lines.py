"""Voters as people type or paste them: `Name <address>`, bare addresses or bare names."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from elections.roll.entries import Entry, fits_address
from rules.formats.options import Ambiguous

MEANT_AS_ADDRESS = re.compile(r"@|^\S+\.[a-z]{2,}$|[ (\[]at[ )\]]\S+\.[a-z]{2,}$")
_BARE = re.compile(r"[\w.+-]+@[\w.-]*\w")
_PIECE = re.compile(r'(?:"[^"]*"|<[^<>]*>|[^,;\t])+')
_BETWEEN_ADDRESSES = re.compile(r"(@[\w.-]{1,255}>?) +(?=[\w.+'-]{1,64}@)")
_BRACKETED = re.compile(r"[<(\[]\s*(?:mailto:)?([^<>()\[\]]*@[^<>()\[\]]*)[>)\]]?|<([^<>]*)>")
_LEAD = re.compile(r"^\s*(\d{1,6}[.)]|[-*•]|(to|b?cc|name|e-?mail):)\s+", re.IGNORECASE)
_PARTICLE = re.compile(r"(van|von|de|del|della|di|da|du|la|le|ter|al|el|bin|st\.?) ", re.IGNORECASE)
_OWN_LINE = "Put each voter on a line of their own, and a name with a comma in quotes."
_ONE_OR_SEVERAL = f"Is this one voter or several? {_OWN_LINE}"


def voters_on(line: str) -> Iterator[Entry]:
    """Text before an address names it, as in `Doe, Jane <jane@example.org>`."""
    pieces = _PIECE.findall(_BETWEEN_ADDRESSES.sub(r"\1,", _LEAD.sub("", line)))
    parts = [part for part in map(name_and_address, pieces) if part != ("", None)]
    words = [name for name, address in parts if address is None]
    if len(parts) - len(words) <= 1 and not any(name and address for name, address in parts):
        one = len(words) < 2 or (len(words) == 2 and _are_one_name(*words))
        doubt = "" if one else _ONE_OR_SEVERAL
        address = "".join(address or "" for _, address in parts)
        yield from [Entry(", ".join(words), address, doubt=doubt)] if parts else []
        return
    stray: list[str] = []
    for name, own in parts:
        if own is None:
            stray.append(name)
            continue
        if stray and (_are_one_name(stray[-1], name) or fits_address(stray[-1], own)):
            name = ", ".join(filter(None, [stray.pop(), name]))
        elif stray and len(parts) == 2:
            yield Entry(f"{stray[0]}, {name}", own, doubt=_ONE_OR_SEVERAL)
            return
        yield from (Entry(text, doubt=f"Is this a voter? {_OWN_LINE}") for text in stray)
        yield Entry(name, own)
        stray = []
    yield from (Entry(text, doubt=f"Is this a voter? {_OWN_LINE}") for text in stray)


def _are_one_name(before: str, after: str) -> bool:
    """Two parts are “Doe, Jane”, unless each could be a whole name."""
    return is_part_of_name(before) or " " not in after


def is_part_of_name(text: str) -> bool:
    """Whether a text is one word, or a surname such as “van Dyke”."""
    return " " not in text or bool(_PARTICLE.match(text))


def paired(entries: list[Entry], answer: str | None) -> list[Entry]:
    """Make one voter of a name and an address that stand on lines of their own, in either order."""
    sound = [entry for entry in entries if not entry.doubt]
    halves = [entry for entry in sound if not (entry.name and entry.email)]
    neighbours = [(a, b) for a, b in pairwise(sound) if a.row != b.row]
    name_first = [(a, b) for a, b in neighbours if not (a.email or b.name)]
    address_first = [(a, b) for a, b in neighbours if not (a.name or b.email)]
    if answer == "apart" or not (name_first or address_first):
        return entries
    # The order in which more addresses fit their names, or else the one that the list starts in.
    orders = (address_first, name_first) if halves[0].email else (name_first, address_first)
    pairs = max(orders, key=_fitting)
    regular = 2 * len(pairs) == len(halves) > 2
    if not (answer or regular or _fitting(pairs) == len(pairs)):
        if len(pairs) < 2 or 4 * len(pairs) < len(sound):
            return entries
        doubt = "Some names are next to an address on a line of its own, which may be theirs."
        raise Ambiguous(doubt, "lines", line=pairs[0][0].row)
    joined = {first: _one_voter(first, second) for first, second in pairs}
    seconds = {second for _, second in pairs}
    return [joined.get(entry, entry) for entry in entries if entry not in seconds]


def _fitting(pairs: list[tuple[Entry, Entry]]) -> int:
    return sum(fits_address(a.name or b.name, a.email or b.email) for a, b in pairs)


def _one_voter(first: Entry, second: Entry) -> Entry:
    return replace(first, name=first.name or second.name, email=first.email or second.email)


def name_and_address(text: str) -> tuple[str, str | None]:
    """The address is None if nothing was meant as one. A broken one is kept, to be reported."""
    if _BARE.fullmatch(text):
        return "", text
    text = text.strip().removeprefix("mailto:")
    if matches := list(_BRACKETED.finditer(text)):
        last = matches[-1]
        name, address = text[: last.start()] + text[last.end() :], last[1] or last[2] or ""
        if "@" in re.sub(r'"[^"]*"', "", name).replace(address, ""):
            return "", text  # Two addresses with nothing between them.
        return _unquoted(name.replace(address, "") if address else name), address.strip()
    if not MEANT_AS_ADDRESS.search(text):
        return _unquoted(text), None
    words = text.split()
    addresses = [word for word in words if "@" in word]
    if addresses == words[:1] and len(words) > 2:  # The address, and then the name.
        words = words[1:] + addresses
    if len(addresses) != 1 or addresses[0] != words[-1] or addresses[0].startswith("@"):
        return "", _unquoted(text)
    return _unquoted(" ".join(words[:-1]).rstrip(" :-–")), _unquoted(words[-1]).rstrip(".")


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1].strip() if text[1:] and text[0] == text[-1] and text[0] in "\"'" else text
