"""BLT, the format of STV programs: numbered ballots first, and the names after them."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from rules import limits
from rules.errors import InputError
from rules.formats.gathering import Gathering, Place
from rules.formats.reading import Reading
from rules.formats.remarks import Remark
from rules.formats.text import Line, excerpt, feed, lines, quoted, whole
from rules.prose.words import counted

_HEAD = re.compile(r"(\d+)\s+(\d+)[\s,]*(#.*)?")
_BALLOT_ID = re.compile(r"^\([^()]*\)")
_OPTION = re.compile(r"\[(tie|droop|withdrawn)\b([^\]]*)\]")
_LABELLED = re.compile(r"#\s*alternative\s+name\s*\d+\s*:(.*)", re.IGNORECASE)
_STRING = re.compile(r'"((?:[^"]|"")*+)"')
_STRINGS = re.compile(rf"((?:{_STRING.pattern}[\s,]*+)++)(#.*)?")


def is_blt(start: Sequence[str]) -> bool:
    """Whether the first line that is no comment holds two numbers."""
    return bool(_HEAD.fullmatch(next((line for line in start if line[0] != "#"), "")))


def read(text: str) -> Reading:
    """Read a BLT file."""
    body = lines(text)
    number, line = next(((n, line) for n, line in body if line[0] != "#"), (1, ""))
    if not (head := _HEAD.fullmatch(line)):
        raise InputError("A BLT file starts with the numbers of candidates and seats.", line=number)
    candidates = whole(head[1], "the number of candidates", number)
    seats = whole(head[2], "the number of seats", number)
    limits.check_candidates(candidates, line=number)
    ballots = _Ballots(candidates, number)
    feed(ballots.until_the_end(body), ballots.take)
    names = _names(body, candidates, ballots.last_line)
    for name in names[:candidates]:
        ballots.found.declare(name)
    title = "".join(names[candidates : candidates + 1])
    return ballots.found.reading("blt", title, seats, withdrawn=ballots.withdrawn)


class _Ballots:
    def __init__(self, candidates: int, line: int) -> None:
        self.found = Gathering()
        self.withdrawn: set[int] = set()
        self.last_line = line
        self._alone: dict[str, Place] = {str(c + 1): (c,) for c in range(candidates)}

    def until_the_end(self, body: Iterator[Line]) -> Iterator[Line]:
        for self.last_line, line in body:
            if line := line.partition("#")[0].replace(",", " ").strip():
                if line == "0":
                    return
                yield self.last_line, line
        raise InputError(
            "The ballots must end with a line “0”. The file may have been cut short.",
            line=self.last_line,
        )

    def take(self, line: str) -> None:
        if option := _OPTION.fullmatch(line):
            if option[1] == "withdrawn":
                self._withdraw(option[2].split())
            else:
                self.found.remarks.append(Remark("option-unused", name=excerpt(line)))
        elif line.startswith("-") and not self.found.ballots and not line.endswith(" 0"):
            self._withdraw([word.removeprefix("-") for word in line.split()])
        else:
            if "=" in line:
                line = "=".join(part.strip() for part in line.split("="))
            words = _BALLOT_ID.sub("", line).split()
            if len(words) < 2 or words[-1] != "0":
                raise InputError("A ballot is a count, candidates' numbers and 0, as in “3 2 1 0”.")
            places = [self._alone.get(word) or self._place(word) for word in words[1:-1]]
            self.found.add(places, whole(words[0], "a whole number of ballots"))

    def _withdraw(self, ids: list[str]) -> None:
        self.withdrawn.update(c for id_ in ids for c in self._place(id_))

    def _place(self, word: str) -> Place:
        ids = [] if word == "-" else word.split("=")
        for id_ in ids:
            if id_.lstrip("0") not in self._alone:
                raise InputError(f"{quoted(id_)} is not the number of a candidate in this file.")
        return tuple(self._alone[id_.lstrip("0")][0] for id_ in ids)


def _names(body: Iterator[Line], candidates: int, number: int) -> list[str]:
    """The names and then the title: one on each line or, failing that, one in each quote."""
    found = (line for _, line in body if line[0] != "#" or _LABELLED.match(line))
    own = list(islice(found, candidates + 1))
    strings = [string for line in own for string in _strings(line)]
    if len(own) >= candidates and not len(own) < len(strings) == candidates + 1:
        return [_name(line) for line in own]
    if len(strings) < candidates:
        raise InputError(
            f"After this line, {counted(candidates, 'name')} should follow, one on each line.",
            line=number,
        )
    return strings


def _strings(line: str) -> list[str]:
    match = _STRINGS.fullmatch(line)
    return [text.replace('""', '"') for text in _STRING.findall(match[1])] if match else []


def _name(line: str) -> str:
    if labelled := _LABELLED.match(line):
        return labelled[1].rstrip(",")
    if strings := _strings(line):
        return " ".join([strings[0], *(f"({party})" for party in strings[1:] if party)])
    line = line.rstrip(", ")
    # Some programs quote a name without doubling the quotes inside it.
    return line.strip('"') if line.startswith('"') and line.endswith('"') else line
