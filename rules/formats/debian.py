"""Debian's tally sheets: `Option 1--->: name` lines, then one like `V: 3-12` for each vote."""

import re
from collections import defaultdict
from collections.abc import Sequence

from rules.errors import InputError
from rules.formats.gathering import Gathering, Place
from rules.formats.reading import Reading
from rules.formats.remarks import Remark
from rules.formats.text import feed, lines, quoted
from rules.prose.words import counted

_OPTION = re.compile(r"[|/\s]*+option\s++(\w++)\s*+-*+>\s*+:(.*)", re.IGNORECASE)
_VOTE = re.compile(r"v\s*:\s*+(\S*)", re.IGNORECASE)
_VOTE_WITH_NO_MARK = re.compile(r"[^-\d]{0,4}[-\d]{2,}+\s+\w++$")


def is_tally_sheet(start: Sequence[str]) -> bool:
    """Whether an option is named in Debian's way."""
    return any(map(_OPTION.match, start))


def read(text: str, found: Gathering) -> Reading:
    """Read a tally sheet. What follows a vote on its line, a hash or a name, is not read."""

    def take(line: str) -> None:
        if option := _OPTION.match(line):
            if found.ballots:
                raise InputError("The options must be named before the votes.")
            found.declare(option[2], option[1])
        elif found.names and (vote := _VOTE.match(line)):
            found.add(_places(vote[1], len(found.names)), 1)
        elif found.ballots and _VOTE_WITH_NO_MARK.match(line):
            raise InputError("A vote must start with “V:”.")

    feed(lines(text), take)
    found.remarks.append(Remark("debian-rules"))
    return found.reading("debian")


def _places(vote: str, options: int) -> list[Place]:
    """A character for each option. Ranks after 9 are letters."""
    if len(vote) != options or not re.fullmatch(r"[-0-9A-Za-z]+", vote):
        raise InputError(
            f"{quoted(vote)} should hold a rank or “-” for each of {counted(options, 'option')}."
        )
    levels: dict[int, Place] = defaultdict(tuple)
    for option, rank in enumerate(vote):
        if rank != "-":
            levels[int(rank, 36)] += (option,)
    return [levels[rank] for rank in sorted(levels)]
