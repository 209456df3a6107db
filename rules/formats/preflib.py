"""PrefLib's ordinal files (.soc, .soi, .toc, .toi), in the current layout and the one before."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, takewhile

from rules import limits
from rules.errors import InputError
from rules.formats.gathering import Gathering
from rules.formats.orders import OrderReader
from rules.formats.reading import Reading
from rules.formats.remarks import Remark
from rules.formats.text import Line, feed, lines, quoted, whole
from rules.prose.words import counted
from rules.settings import Unranked

DESCRIPTIONS: dict[Unranked, str] = {
    "last": "Unranked candidates tie for last.",
    "ignored": "Unranked candidates take part in no comparison.",
}
"""PrefLib has no key for the meaning of unranked, so exports give it as the DESCRIPTION. Files that
were exported earlier hold these exact words, so they are never reworded or translated."""

BLANKS = "NUMBER BLANK BALLOTS"
"""A key of our own, which the format allows. PrefLib's tools fail on an order that is empty."""

_NAME_KEY = re.compile(r"ALTERNATIVE NAME ?([0-9]{1,9})")
_OWN_HEADER = re.compile(r"#\s*(alternative\s+name|number\s+alternatives|data\s+type)", re.I)
_ORDINAL_TYPES = ("soc", "soi", "toc", "toi")
_IN_QUOTES = re.compile(r'"([^"]*+|(?:[^"]*[\s(])?".*)"')
"""A quote inside must open a quotation, as in `"Al "Red" Li"`. In `"Yes" or "No"` it closes one."""


@dataclass
class _Header:
    title: str = ""
    names: dict[int, str] = field(default_factory=dict)
    voters: tuple[int, int] | None = None
    """The line that states the number of ballots, and that number."""
    blanks: int = 0
    """Blank ballots, which are not among the voters or the orders."""
    unranked: Unranked | None = None

    def declare(self, id_: int, name: str, line: int) -> None:
        if id_ in self.names:
            raise InputError(f"Candidate {id_} is named twice.", line=line)
        limits.check_candidates(len(self.names) + 1, line=line)
        self.names[id_] = _unquoted(name.strip())

    def state_voters(self, text: str, line: int) -> None:
        self.voters = line, whole(text, "the number of ballots", line)
        limits.check_ballots(self.voters[1], line=line)


def written_name(name: str) -> str:
    """A name as a file must hold it. One with its own quotes around it needs a second pair."""
    return f'"{name}"' if _IN_QUOTES.fullmatch(name) else name


def _unquoted(name: str) -> str:
    return match[1] if (match := _IN_QUOTES.fullmatch(name)) else name


def is_current(start: Sequence[str]) -> bool:
    """Whether the comments at the top hold PrefLib's keys."""
    return any(map(_OWN_HEADER.match, takewhile(lambda line: line.startswith("#"), start)))


def is_old(start: Sequence[str]) -> bool:
    """Whether a bare number comes first, and then a numbered name."""
    named = all(re.match(r"\d+\s*,", line) for line in start[1:2])
    return start[0].rstrip(",").isdecimal() and named


def read(text: str, found: Gathering) -> Reading:
    """Read the current layout."""
    return _ballots(found, *_current_header(lines(text)), ":", "preflib")


def read_old(text: str, found: Gathering) -> Reading:
    """Read the layout that starts with the number of candidates."""
    header, body = _Header(), lines(text)
    number, line = next(body)
    candidates = whole(line.rstrip(","), "the number of candidates", number)
    limits.check_candidates(candidates, line=number)
    for number, line in islice(body, candidates):
        id_, _, name = line.partition(",")
        header.declare(whole(id_, "a candidate's number", number), name.rstrip(","), number)
    number, line = next(body, (number, ""))
    totals = line.rstrip(",").split(",")
    if len(totals) != 3:
        raise InputError("After the candidates, a line of three totals is missing.", line=number)
    header.state_voters(totals[1], number)
    return _ballots(found, header, body, ",", "preflib-old")


def _current_header(body: Iterator[Line]) -> tuple[_Header, Iterator[Line]]:
    header = _Header()
    declared = None
    for number, line in body:
        if not line.startswith("#"):
            body = chain([(number, line)], body)
            break
        key, _, value = line.lstrip("#").partition(":")
        key, value = " ".join(key.upper().split()), value.strip()
        if named := _NAME_KEY.fullmatch(key):
            header.declare(int(named[1]), value, number)
        elif key == "TITLE":
            header.title = value
        elif key == "DESCRIPTION" and value == DESCRIPTIONS["ignored"]:
            header.unranked = "ignored"
        elif key == "DATA TYPE" and value and value.lower() not in _ORDINAL_TYPES:
            raise InputError(f"This file holds {quoted(value)} data, not rankings.", line=number)
        elif key == "NUMBER ALTERNATIVES":
            declared = number, whole(value, "the number of candidates", number)
            limits.check_candidates(declared[1], line=number)
        elif key == "NUMBER VOTERS":
            header.state_voters(value, number)
        elif key == BLANKS:
            header.blanks = whole(value, "the number of blank ballots", number)
            limits.check_ballots(header.blanks, line=number)
    if declared and not header.names:
        header.names = dict.fromkeys(range(1, declared[1] + 1), "")
    if declared and declared[1] != len(header.names):
        raise InputError(
            f"The file declares {counted(declared[1], 'candidate')} but names {len(header.names)}.",
            line=declared[0],
        )
    if not header.names:
        raise InputError("The file names no candidates, as in “# ALTERNATIVE NAME 1: Ada”.", line=1)
    return header, body


def _ballots(
    found: Gathering, header: _Header, body: Iterable[Line], separator: str, layout: str
) -> Reading:
    reader = OrderReader(list(header.names))
    for id_, name in header.names.items():
        found.declare(name, id_)

    def take(line: str) -> None:
        if line.startswith("#"):
            if _NAME_KEY.search(line.upper()):
                raise InputError("Candidates must be named before the ballots.")
            return
        times, parted, order = line.partition(separator)
        if separator == ":" and not parted:
            raise InputError("A ballot line needs a count, as in “12: 3,1,2”.")
        count = whole(times, "a number of ballots")
        ranking, repeated = reader.read(order.strip())
        found.add_ranking(ranking, count)
        if repeated:
            found.mend("ranked-twice", count)

    found.add_ranking((), header.blanks)
    feed(body, take)
    found.remarks += _check_total(header, found.ballots - header.blanks)
    return found.reading(layout, header.title, unranked=header.unranked)


def _check_total(header: _Header, ballots: int) -> list[Remark]:
    if header.voters is None or header.voters[1] == ballots:
        return []
    line, stated = header.voters
    if ballots < stated:
        raise InputError(
            f"The file declares {counted(stated, 'ballot')} but holds {ballots:,}. It may have "
            "been cut short. If not, mend this line.",
            line=line,
        )
    return [Remark("more-ballots-than-stated", number=ballots, stated=stated)]
