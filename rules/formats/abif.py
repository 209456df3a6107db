"""ABIF, and rankings as people type them: `3: Ann > Bo = Cy`, where the count is optional."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

from rules.errors import InputError
from rules.formats.gathering import Gathering, Place
from rules.formats.options import Ambiguous, ReadOptions
from rules.formats.reading import Reading
from rules.formats.remarks import Remark
from rules.formats.text import OR_STOP, excerpt, feed, lines, quoted, whole
from rules.prose.words import one_line
from rules.settings import UNRANKED, Unranked

_QUOTED = rf'"(?:[^"\\]|\\.{OR_STOP})*+"'
_ENCLOSED = rf"\[[^\]]*+\]|{_QUOTED}|“[^”]*+”"
_COMMENT = r"(?:##|(?<![^\s\]\"])#(?!\d)).*"
"""Not every “#” starts a comment: “C#” and “Option #1” are names."""
_ENTRY = re.compile(
    rf"\s*+({_ENCLOSED}{OR_STOP})?+((?:(?!{_COMMENT})[^>=,]{OR_STOP})*+)(?:([>=,])|{_COMMENT}|$)"
)
_SCORED = re.compile(r"(.*)/\s*+(-?\d{1,15}(?:\.\d{1,15})?)")
_COUNT = re.compile(rf"(\d++(?:\.0)?|\d{{1,3}}(?:,\d\d\d{OR_STOP})++)\s*+[:*]")
_NUMBERED = re.compile(r"\d++ ?[x×.)]? (.+)")
_DECLARED = re.compile(rf"=([^:]++):\s*+({_ENCLOSED}|[^#]*+)\s*+(?:#.*)?")
_DECLARED_BEFORE = re.compile(rf"({_ENCLOSED})\s*+:\s*+(\w++)\s*+(?:#.*)?")
_METADATA = re.compile(rf'"?(title|seats|unranked)"?\s*:\s*({_QUOTED}|[^,}}]*)', re.I)
_SURELY = re.compile(
    r"\{.*:|=[^:,;]+:|\d+\s*:(?!\d\d\b[^>=]*$)|[^,;\t>]*>[^,;\t]*$|[^\W\d]+/\d+\s*,"
)


def is_abif(start: Sequence[str]) -> bool:
    """Whether the first line that is no comment could be nothing else."""
    first = next((line for line in start if line[0] != "#"), "")
    return bool(_SURELY.match(first) or _DECLARED_BEFORE.fullmatch(first))


def may_be_typed(start: Sequence[str]) -> bool:
    """Whether any line looks like a ranking."""
    return any(">" in line or "=" in line or _COUNT.match(line) for line in start)


def read(text: str, found: Gathering) -> Reading:
    """Read ABIF or typed rankings."""
    file = _File(found)
    # A token may be declared after it is used, so declarations are read first.
    if re.search(r'\n[ \t]*+[=["]', "\n" + text.replace("\r", "\n")):
        feed((line for line in lines(text) if _declaration(line[1])), file.declare)
    declared = len(file.found.names)
    body = (line for line in lines(text) if line[1][0] != "#" and not _declaration(line[1]))
    first = next(body, None)
    if first and not declared and _is_title(first[1], first[0], text, found.options):
        file.title, first = first[1], None
        file.found.remarks.append(Remark("taken-as-title", name=excerpt(file.title)))
    feed(chain([first] if first else [], body), file.take)
    _refuse_counts_in_names(file.found, declared, text)
    if declared and (more := len(file.found.names) - declared):
        name = file.found.names[declared]
        file.found.remarks.append(Remark("undeclared-candidates", number=more, name=name))
    return file.found.reading("abif", file.title, file.seats, file.unranked)


def _refuse_counts_in_names(found: Gathering, declared: int, text: str) -> None:
    """With no colon, “5 Ann > Bo” would make a candidate of “5 Ann”."""
    for name in found.names[declared:]:
        if (match := _NUMBERED.fullmatch(name)) and found.find(match[1]):
            starts = (number for number, line in lines(text) if one_line(line).startswith(name))
            if number := next(starts, None):
                raise InputError(
                    f"{quoted(name)} starts with a number. Put a colon after a count, as in "
                    "“5: Ann > Bo”, and take off any numbering of the lines.",
                    line=number,
                )


def _declaration(line: str) -> tuple[str, str] | None:
    """A token, and the name that it stands for."""
    if line[0] == "=" and (match := _DECLARED.fullmatch(line)):
        return match[1].strip(), match[2]
    if line[0] in '["' and (match := _DECLARED_BEFORE.fullmatch(line)):
        return match[2], match[1]
    return None


def _is_title(line: str, number: int, text: str, options: ReadOptions) -> bool:
    """A lone name at the top that no ballot repeats is a title, or else one vote for a write-in."""
    if re.search(r'[>=/{\["]', line) or _COUNT.match(line) or ">" not in text:
        return False
    if text.casefold().count(line.casefold()) > 1:
        return False
    if all(_COUNT.match(other) or other[0] == "#" for n, other in lines(text) if n > number):
        return True
    if options.header_rows is not None:
        return options.header_rows >= number
    choices = {str(number): "it is a title", "0": "it is a ballot"}
    raise Ambiguous(
        f"{quoted(line)} may be a title or a ballot.", "header_rows", choices, line=number
    )


class _File:
    def __init__(self, found: Gathering) -> None:
        self.found = found
        self.title = ""
        self.seats: int | None = None
        self.unranked: Unranked | None = None
        self._tokens: dict[str, Place] = {}
        self._folded: dict[str, Place] = {}

    def declare(self, line: str) -> None:
        token, name = _declaration(line) or ("", "")
        if (token := _plain(token)) in self._tokens:
            raise InputError(f"{quoted(token)} is declared twice.")
        self._tokens[token] = self.found.declare(_plain(name.strip()) or token, token)
        self._folded.setdefault(token.casefold(), self._tokens[token])

    def take(self, line: str) -> None:
        if line.startswith("{"):
            self._describe(line)
            return
        count = _COUNT.match(line)
        times = whole(count[1].replace(",", ""), "a number of ballots") if count else 1
        if not count and re.match(r'[^>=,\["“#]*:', line):
            raise InputError(
                f"Expected a number of ballots before the colon of {quoted(line)}. If the colon is "
                "part of a name, put that name in [brackets]."
            )
        entries = list(self._entries(line, count.end() if count else 0, times))
        marks = {mark for _, _, mark in entries}
        self.found.add(_by_score(entries) if "," in marks else _by_marks(entries), times)

    def _describe(self, line: str) -> None:
        for match in _METADATA.finditer(line):
            if line[: match.start()].rstrip()[-1] not in "{,":
                continue
            key, value = match[1].lower(), _plain(match[2].strip())
            if key == "title":
                self.title = value
            elif key == "seats":
                self.seats = whole(value, "the number of seats")
            elif value in UNRANKED:
                self.unranked = value

    def _entries(self, line: str, at: int, times: int) -> Iterator["_Entry"]:
        line = line.rstrip(", ")
        mark, arrows = " ", line.count("->") == line.count(">")
        while mark and (match := _ENTRY.match(line, at)):
            enclosed, rest, mark, at = match[1], match[2].strip(), match[3] or "", match.end()
            rest = rest.removesuffix("-").rstrip() if arrows and mark == ">" else rest
            scored = _SCORED.fullmatch(rest) if "/" in rest else None
            rest = scored[1].strip() if scored else rest
            if "<" in rest:
                raise InputError("Write the best first, with “>” between ranks, and not “<”.")
            if not enclosed and rest.startswith(("[", '"')):
                raise InputError(f"{quoted(rest)} opens a bracket or a quote and never closes it.")
            name = f"{enclosed} {rest}" if enclosed and rest else _plain(enclosed or rest)
            place = self._tokens.get(name) or self._token_or_name(name, times)
            yield place, float(scored[2]) if scored else None, mark

    def _token_or_name(self, name: str, times: int) -> Place:
        if self._tokens and not self.found.find(name) and name.casefold() in self._folded:
            return self._folded[name.casefold()]
        return self.found.meet(name, times)


_Entry = tuple[Place, float | None, str]
"""A candidate, their score, and the mark that follows."""


def _by_marks(entries: list[_Entry]) -> list[Place]:
    places: list[list[int]] = [[]]
    for place, _, mark in entries:
        places[-1] += place
        if mark == ">":
            places.append([])
    return list(map(tuple, places))


def _by_score(entries: list[_Entry]) -> list[Place]:
    levels: dict[float, list[int]] = defaultdict(list)
    for place, score, _ in entries:
        if score is not None:
            levels[score] += place
        elif place:
            raise InputError(
                "Commas give no order. Write “A > B = C”, or give scores as in “A/5, B/2”. Put a "
                "name that has a comma in [brackets]."
            )
    return [tuple(levels[score]) for score in sorted(levels, reverse=True)]


def _plain(text: str) -> str:
    """A name without its brackets or quotes."""
    if len(text) < 2 or text[0] + text[-1] not in ("[]", '""', "“”"):
        return text
    with suppress(ValueError):
        if text[0] == '"':
            return str(json.loads(text)).encode(errors="replace").decode()
    return text[1:-1]
