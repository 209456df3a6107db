"""PrefLib's ordinal files (.soc, .soi, .toc, .toi), in the current layout and the one before."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from rules import limits
from rules.errors import InputError
from rules.formats.orders import OrderReader
from rules.formats.reading import Reading
from rules.profile import Profile, Ranking
from rules.prose import counted, one_line

Line = tuple[int, str]

_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|$)")
_NAME_KEY = re.compile(r"ALTERNATIVE NAME ?([0-9]{1,9})")
_ORDINAL_TYPES = ("soc", "soi", "toc", "toi")


@dataclass
class _Header:
    title: str = ""
    names: dict[int, str] = field(default_factory=dict)
    voters: tuple[int, int] | None = None
    """The line that states the number of ballots, and that number."""

    def declare(self, id_: int, name: str, line: int) -> None:
        if id_ in self.names:
            raise InputError(f"Candidate {id_} is named twice.", line=line)
        limits.check_candidates(len(self.names) + 1, line=line)
        self.names[id_] = one_line(name) or f"Candidate {id_}"


def read(text: str) -> Reading:
    """Read either layout: the current one starts with `#`, and the old one with a number."""
    lines = _lines(text)
    first = next(lines, None)
    if first is None:
        raise InputError("The file is empty.")
    if first[1].startswith("#"):
        layout, separator = "preflib", ":"
        header, body = _current_header(chain([first], lines))
    elif first[1].rstrip(",").isdecimal():
        layout, separator = "preflib-old", ","
        header, body = _old_header(first, lines), lines
    else:
        raise InputError(
            "This does not look like a PrefLib file (.soc, .soi, .toc or .toi), which starts "
            "with lines such as “# ALTERNATIVE NAME 1: Ada”.",
            line=first[0],
        )
    names, repairs = _distinct_names(header.names)
    counts, repeats = _ballots(body, separator, OrderReader(list(header.names)))
    if repeats:
        repairs.append(f"{counted(repeats, 'ballot')} ranked someone twice: the best rank counts.")
    repairs += _check_total(header, sum(counts.values()))
    return Reading(Profile(names, counts), layout, header.title, tuple(repairs))


def _lines(text: str) -> Iterator[Line]:
    for number, match in enumerate(_LINE.finditer(text), 1):
        if line := match[1].strip():
            yield number, line


def _current_header(lines: Iterator[Line]) -> tuple[_Header, Iterator[Line]]:
    header = _Header()
    declared = None
    body = lines
    for number, line in lines:
        if not line.startswith("#"):
            body = chain([(number, line)], lines)
            break
        key, _, value = line.lstrip("#").partition(":")
        key, value = " ".join(key.upper().split()), value.strip()
        if named := _NAME_KEY.fullmatch(key):
            header.declare(int(named[1]), value, number)
        elif key == "TITLE":
            header.title = one_line(value)
        elif key == "DATA TYPE" and value and value.lower() not in _ORDINAL_TYPES:
            raise InputError(f"This file holds “{value[:40]}” data, not rankings.", line=number)
        elif key == "NUMBER ALTERNATIVES":
            declared = number, _whole(value, "the number of candidates", number)
            limits.check_candidates(declared[1], line=number)
        elif key == "NUMBER VOTERS":
            header.voters = number, _whole(value, "the number of ballots", number)
            limits.check_ballots(header.voters[1], line=number)
    if declared and not header.names:
        header.names = {id_: f"Candidate {id_}" for id_ in range(1, declared[1] + 1)}
    if declared and declared[1] != len(header.names):
        raise InputError(
            f"The file declares {counted(declared[1], 'candidate')} but names {len(header.names)}.",
            line=declared[0],
        )
    if not header.names:
        raise InputError("The file names no candidates, as in “# ALTERNATIVE NAME 1: Ada”.", line=1)
    return header, body


def _old_header(first: Line, lines: Iterator[Line]) -> _Header:
    header = _Header()
    number, line = first
    candidates = _whole(line.rstrip(","), "the number of candidates", number)
    limits.check_candidates(candidates, line=number)
    for number, line in islice(lines, candidates):
        id_, _, name = line.partition(",")
        header.declare(_whole(id_, "a candidate's number", number), name.rstrip(","), number)
    number, line = next(lines, (number, ""))
    totals = line.rstrip(",").split(",")
    if len(totals) != 3:
        raise InputError("After the candidates, a line of three totals is missing.", line=number)
    header.voters = number, _whole(totals[1], "the number of ballots", number)
    limits.check_ballots(header.voters[1], line=number)
    return header


def _ballots(
    lines: Iterable[Line], separator: str, reader: OrderReader
) -> tuple[dict[Ranking, int], int]:
    counts: dict[Ranking, int] = {}
    total = repeats = 0
    for number, line in lines:
        if line.startswith("#"):
            if _NAME_KEY.search(line.upper()):
                raise InputError("Candidates must be named before the ballots.", line=number)
            continue
        times, found, order = line.partition(separator)
        if separator == ":" and not found:
            raise InputError("A ballot line needs a count, as in “12: 3,1,2”.", line=number)
        count = _whole(times, "a number of ballots", number)
        total += count
        limits.check_ballots(total, line=number)
        try:
            ranking, repeated = reader.read(order.strip())
        except InputError as error:
            raise InputError(str(error), line=number) from None
        if count:
            counts[ranking] = counts.get(ranking, 0) + count
            repeats += count * repeated
    return counts, repeats


def _check_total(header: _Header, ballots: int) -> list[str]:
    if header.voters is None or header.voters[1] == ballots:
        return []
    line, stated = header.voters
    found = f"The file declares {counted(stated, 'ballot')} but holds {ballots:,}."
    if ballots < stated:
        raise InputError(f"{found} It may have been cut short. If not, mend this line.", line=line)
    return [f"{found} All are counted."]


def _distinct_names(names: dict[int, str]) -> tuple[tuple[str, ...], list[str]]:
    """Different ids are different candidates, so a shared name gets the id after it."""
    uses = Counter(names.values())
    distinct = tuple(name if uses[name] == 1 else f"{name} ({id_})" for id_, name in names.items())
    repairs = [
        f"{times} candidates are named “{name}”: each has their number added."
        for name, times in uses.items()
        if times > 1
    ]
    return distinct, repairs


def _whole(text: str, meaning: str, line: int) -> int:
    text = text.strip()
    if not text.isdecimal() or len(text) > 30:
        raise InputError(f"Expected {meaning}, but found “{text[:40]}”.", line=line)
    return int(text)
