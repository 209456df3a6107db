"""The Condorcet Election Format: `#/Key: value` lines, then `tags || A > B = C ^weight * count`."""

import re
from collections.abc import Sequence
from itertools import chain

from rules.errors import InputError
from rules.formats.gathering import Gathering, Place
from rules.formats.reading import Reading
from rules.formats.remarks import about_names
from rules.formats.text import feed, lines, quoted, whole
from rules.prose.words import one_line
from rules.settings import Unranked

_PARAMETER = re.compile(r"#/([\w ]++):(.*)")
_OWN_MARKS = re.compile(r"\|\|[^|,;]*>|[*^]\s*\d+\s*(#|$)|^/EMPTY")
_BLANK = ("/EMPTY_RANKING/", "/EMPTY/")


def is_cvotes(start: Sequence[str]) -> bool:
    """Whether there is a parameter, or a ranking with a mark that no other format has."""
    if any(map(_PARAMETER.match, start)):
        return True
    votes = [line for line in start if line[0] != "#"]
    plain = any(re.match(r'\d+\s*:|[={\["]', line) or "\t" in line for line in votes)
    bare = all("," not in line.rpartition("||")[2].partition("#")[0] for line in votes)
    return bare and not plain and any(map(_OWN_MARKS.search, votes))


def read(text: str, found: Gathering) -> Reading:
    """Read a .cvotes file."""
    file = _File(found)
    feed(lines(text), file.take)
    return file.found.reading("cvotes", seats=file.seats, unranked=file.unranked)


class _File:
    def __init__(self, found: Gathering) -> None:
        self.found = found
        self.seats: int | None = None
        self.unranked: Unranked | None = None
        self._weighted = self._declared = self._voting = False
        # Names are case-sensitive in this format, and `Gathering` would match them in any case.
        self._candidates: dict[str, Place] = {}

    def take(self, line: str) -> None:
        if parameter := _PARAMETER.match(line):
            if self._voting:
                raise InputError("Parameters must come before the first vote.")
            self._set(" ".join(parameter[1].lower().split()), parameter[2].partition("#")[0])
        elif vote := line.partition("#")[0].strip():
            self._voting = True
            self._vote(vote.rpartition("||")[2])

    def _set(self, key: str, value: str) -> None:
        if key == "candidates":
            self._declared = True
            for listed in re.finditer(r"[^;\s][^;]*", value):
                if (name := one_line(listed[0])) in self._candidates:
                    raise InputError(f"{quoted(name)} is listed as a candidate twice.")
                self._candidates[name] = self.found.declare(name)
        elif key in ("number of seats", "number of seat"):
            self.seats = whole(value, "the number of seats")
        elif key == "implicit ranking":
            self.unranked = "last" if _truth(value) else "ignored"
        elif key in ("weight allowed", "weights allowed"):
            self._weighted = _truth(value)

    def _vote(self, vote: str) -> None:
        vote, times = _suffix(vote, "*", "a number of ballots after “*”")
        vote, weight = _suffix(vote, "^", "a weight after “^”")
        if weight != 1 and self._weighted:
            self.found.mend("weight-counted", times)
            times *= weight
        elif weight != 1:
            self.found.mend("weight-ignored", times)
        if vote.strip().upper() in _BLANK:
            self.found.add([], times)
            return
        if reserved := re.search(r"[<;,]|/EMPTY", vote):
            raise InputError(f"{quoted(reserved[0])} cannot be part of a ranking.")
        places = [[self._named(name, times) for name in p.split("=")] for p in vote.split(">")]
        named = [candidate for place in places for candidate in place]
        seen: set[Place] = set()
        for candidate in filter(None, named):
            if candidate in seen:
                name = quoted(self.found.names[candidate[0]])
                raise InputError(f"{name} is ranked twice, which this format does not allow.")
            seen.add(candidate)
        if not all(named):
            self.found.mend("unlisted-candidate", times)
        self.found.add([tuple(chain(*place)) for place in places if any(place)], times)

    def _named(self, spelling: str, times: int) -> Place:
        """Empty for someone who is not on the file's list of candidates."""
        if place := self._candidates.get(spelling.strip()):
            return place
        if not (name := one_line(spelling)):
            raise InputError("A rank is empty. A blank ballot is written /EMPTY_RANKING/.")
        if not self._declared and name not in self._candidates:
            self._candidates[name] = self._newcomer(name, times)
        return self._candidates.get(name, ())

    def _newcomer(self, name: str, times: int) -> Place:
        if alike := self.found.find(name):
            self.found.remarks.append(about_names("lookalikes", [self.found.names[alike[0]], name]))
            return self.found.declare(name)
        return self.found.meet(name, times)


def _suffix(vote: str, mark: str, meaning: str) -> tuple[str, int]:
    before, marked, number = vote.partition(mark)
    return before, whole(number, meaning) if marked else 1


def _truth(value: str) -> bool:
    if (word := value.strip().lower()) not in ("true", "false"):
        raise InputError(f"Expected true or false, but found {quoted(value)}.")
    return word == "true"
