"""BLT, the format of STV programs: numbered ballots first, and the names after them.

`blt_text` and `blt_csv` take a file apart. This module gives the parts their meaning.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from rules import limits
from rules.errors import InputError
from rules.formats import blt_csv, blt_text
from rules.formats.gathering import Gathering, Place
from rules.formats.reading import Reading
from rules.formats.remarks import Remark, about_names
from rules.formats.text import Line, excerpt, feed, quoted, whole
from rules.prose.words import counted

_ENOUGH_BALLOTS = 3
_SPACED_TIE = re.compile(r"(?<!\s)\s*+=\s*+")


def read(text: str, found: Gathering) -> Reading:
    """Read a BLT file, also one that is written as CSV."""
    layout = blt_csv.Parts if blt_csv.is_blt_csv(text) else blt_text.Parts
    file = layout(text)
    candidates = whole(file.candidates, "the number of candidates", file.line)
    seats = whole(file.seats, "the number of seats", file.line)
    limits.check_candidates(candidates, line=file.line)
    contest = _Contest(found, candidates, _has_counts(layout(text).statements(), candidates))
    feed(file.statements(), contest.take)
    if not contest.has_counts:
        found.remarks.append(Remark("ids-without-counts"))
    names, title = file.names_and_title(candidates)
    for name in names:
        contest.found.declare(name)
    return contest.reading(title, seats)


def _has_counts(statements: Iterable[Line], candidates: int) -> bool:
    """Whether ballots start with a count. After an `(id)`, OpenSTV writes 1, and droop nothing.

    So there are none if droop would accept every ballot, some do not start with 1, and they are
    too many for counts to have missed the candidates' numbers beside them by chance.
    """
    all_ones, ballots = True, 0
    for _, statement in statements:
        if statement[0] in "[-":
            continue
        words = _words(statement)
        first = words[0] if words else ""
        is_no_candidate = first.isdecimal() and float(first) > candidates
        if statement[0] != "(" or is_no_candidate or "-" in words or len(set(words)) < len(words):
            return True
        all_ones &= first == "1"
        ballots += 1
    return all_ones or ballots < _ENOUGH_BALLOTS


def _words(ballot: str) -> list[str]:
    """A ballot's count, places and final 0, without its id."""
    if ballot[0] == "(":
        ballot = ballot.partition(")")[2]
    return (_SPACED_TIE.sub("=", ballot) if "=" in ballot else ballot).split()


class _Contest:
    def __init__(self, found: Gathering, candidates: int, has_counts: bool) -> None:
        self.found = found
        self._candidates, self.has_counts = candidates, has_counts
        self._withdrawn: set[int] = set()
        self._write_ins: set[int] = set()
        self._numbered: dict[str, Place] = {str(c + 1): (c,) for c in range(candidates)}
        self._nicknamed: dict[str, Place] = {}

    def take(self, statement: str) -> None:
        if statement[0] == "[":
            self._option(statement)
        elif statement[0] == "-" and not self.found.ballots:
            self._withdrawn.update(self._named(statement.replace("-", " ").split()))
        else:
            self._ballot(_words(statement))

    def reading(self, title: str, seats: int) -> Reading:
        gone = self._withdrawn | self._write_ins
        reading = self.found.reading("blt", title, seats, withdrawn=gone)
        if not self._write_ins:
            return reading
        # Write-ins are taken off just as the withdrawn are, but the report tells them apart.
        remarks = [remark for remark in reading.remarks if remark.code != "withdrawn"]
        if self._withdrawn:
            remarks.append(about_names("withdrawn", self._names(self._withdrawn)))
        remarks.append(about_names("write-ins-removed", self._names(self._write_ins)))
        return replace(reading, remarks=tuple(remarks))

    def _names(self, candidates: set[int]) -> list[str]:
        return [self.found.names[c] for c in sorted(candidates)]

    def _ballot(self, words: list[str]) -> None:
        if not self.has_counts:
            words = ["1", *words]
        if len(words) < 2 or words[-1] != "0":
            raise InputError(blt_text.NOT_A_BALLOT)
        places = [self._numbered.get(word) or self._place(word) for word in words[1:-1]]
        self.found.add(places, whole(words[0], "a whole number of ballots"))

    def _option(self, option: str) -> None:
        match option[1:-1].split():
            case ["nick", *nicknames]:
                self._nickname(nicknames)
            case ["withdrawn", *ids]:
                self._withdrawn.update(self._named(ids))
            case ["undeclared", *ids]:
                self._write_ins.update(self._named(ids))
            case ["tie" | "droop", *_]:
                self.found.remarks.append(Remark("option-unused", name=excerpt(option)))
            case _:
                raise InputError(
                    f"{quoted(option)} is not a known option. Those are nick, withdrawn, "
                    "undeclared, tie and droop."
                )

    def _nickname(self, nicknames: list[str]) -> None:
        if not len(nicknames) == len(set(nicknames)) == self._candidates:
            raise InputError(
                f"“nick” needs {counted(self._candidates, 'different nickname')}, one for each "
                "candidate."
            )
        self._nicknamed = {nickname: (c,) for c, nickname in enumerate(nicknames)}

    def _place(self, word: str) -> Place:
        return () if word == "-" else self._named(word.split("="))

    def _named(self, ids: list[str]) -> Place:
        return tuple(map(self._candidate, ids))

    def _candidate(self, id_: str) -> int:
        """As in droop, digits are a candidate's number even if they are also a nickname."""
        place = self._numbered.get(id_.lstrip("0")) if id_.isdecimal() else self._nicknamed.get(id_)
        if place is None:
            what = "number or nickname" if self._nicknamed else "number"
            raise InputError(f"{quoted(id_)} is not the {what} of a candidate in this file.")
        return place[0]
