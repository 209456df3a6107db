"""The published record of an election: its shape, and reading one. docs/trust.md describes it."""

import gc
import json
import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Annotated, Literal, NoReturn

import msgspec

from rules import limits
from rules.ballots.no_opinion import among
from rules.ballots.profile import Profile, Ranking
from rules.documents import Document, Moment, field_names, parse
from rules.election.contest import FrozenContest
from rules.election.count import ContestCount
from rules.election.events import Frozen
from rules.election.log import LoggedEvent
from rules.errors import InputError
from rules.formats.text import decoded

KIND = "credence-record"
FORMAT = 1

_ALWAYS_WRITTEN = {"seats", "rule", "phi", "unranked", "excludes"}
_ALWAYS_WRITTEN |= {"tied", "notes", "action", "message"}
"""Fields with defaults that every release has written. Later ones may be missing from a record."""

Hash = Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{64}\Z")]
Number = Annotated[int, msgspec.Meta(ge=0)]


@dataclass(frozen=True)
class Details:
    """Of the whole election. `voters` is the size of the roll, if there is one."""

    id: str
    title: str
    description: str
    access: Literal["open", "roll", "upload"]
    quorum: Number | None
    quorum_in_percent: bool
    time_zone: str
    opened_at: Moment | None
    closes_at: Moment | None
    closed_at: Moment
    voters: Number | None
    ballots: Number

    @property
    def is_quorate(self) -> bool:
        return self.ballots >= ballots_needed(self.quorum, self.quorum_in_percent, self.voters)


@dataclass(frozen=True)
class Seed:
    commitment: Hash | None
    seed: Hash


class BallotLine(msgspec.Struct, forbid_unknown_fields=True):
    """A ranking by index, and how many gave it. There may be millions, so it is a quick struct."""

    count: int
    ranking: list[list[int]]
    unranked: list[int] | msgspec.UnsetType = msgspec.UNSET


@dataclass(frozen=True)
class RecordedContest(FrozenContest):
    """`elected` hold the seats now, and `result` is the first count.

    Under a rule that reads them, `raters` has each judge's own part of the `ballots`.
    """

    elected: tuple[str, ...] | None
    result: ContestCount
    ballots: list[BallotLine]
    raters: list[list[BallotLine]] = field(default_factory=list, kw_only=True)

    @property
    def frozen(self) -> FrozenContest:
        return FrozenContest(**{name: getattr(self, name) for name in field_names(FrozenContest)})

    def profile(self) -> Profile:
        """The ballots, each of them checked."""
        limits.check_candidates(len(self.candidates))
        indexes = set(range(len(self.candidates)))
        raters = tuple(
            self._counts(lines, indexes, f"rater {number}’s entry")
            for number, lines in enumerate(self.raters, 1)
        )
        return Profile(self.candidates, self._counts(self.ballots, indexes, "entry"), raters)

    def _counts(self, lines: list[BallotLine], indexes: set[int], entry: str) -> dict[Ranking, int]:
        counts: Counter[Ranking] = Counter()
        for number, line in enumerate(lines, 1):
            named = [c for place in line.ranking for c in place] + (line.unranked or [])
            if len(indexes.intersection(named)) < len(named) or not all(line.ranking):
                raise InputError(f"In “{self.title}”, {entry} {number} is no count of a ranking.")
            if line.count < 1:
                raise InputError(f"In “{self.title}”, {entry} {number} has a count below 1.")
            ranking = tuple(tuple(sorted(place)) for place in line.ranking)
            if line.unranked is not msgspec.UNSET:
                ranking = among(ranking, line.unranked, len(indexes))
            counts[ranking] += line.count
        return dict(counts)


@dataclass(frozen=True)
class RecordedRecount:
    """Someone either `declined` a seat, or was `disqualified` from it for a `reason`.

    `declined_in` is that seat's contest. If missing, it is this `contest`.
    """

    contest: int
    declined: str | None
    result: ContestCount
    declined_in: int | None = None
    disqualified: str | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Record:
    kind: str
    format: int
    version: str
    election: Details
    lot: Seed
    log: tuple[LoggedEvent, ...]
    contests: tuple[RecordedContest, ...]
    recounts: tuple[RecordedRecount, ...]
    trackers: list[Hash]

    @property
    def frozen(self) -> Frozen:
        """What the record says was fixed before any ballot was cast."""
        shared = field_names(Frozen).keys() & field_names(Details).keys()
        contests = tuple(contest.frozen.as_opened for contest in self.contests)
        return Frozen(contests=contests, **{name: getattr(self.election, name) for name in shared})


def ballots_needed(quorum: int | None, in_percent: bool, voters: int | None) -> int:
    """The least number of ballots, blank ones included, that meets a quorum.

    >>> ballots_needed(25, True, 10), ballots_needed(25, False, 100), ballots_needed(None, True, 9)
    (3, 25, 0)
    """
    return math.ceil((quorum or 0) * (voters or 0) / 100) if in_percent else quorum or 0


def tidy_hash(typed: str) -> str:
    """A tracker or a fingerprint as bare digits, from one in any letter case and spacing."""
    return "".join(typed.replace("-", " ").split()).lower()


@contextmanager
def _no_collecting() -> Iterator[None]:
    """A large record is millions of small lists. Looking for garbage among them is slow."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_no_collecting()
def read(data: bytes) -> Record:
    """Parse a record, refusing any other file, and any field that nothing would check."""
    try:
        raw = json.loads(
            decoded(data)[0], object_pairs_hook=_once_each, parse_constant=_no_constant
        )
    except json.JSONDecodeError as error:
        raise InputError(f"This is not JSON: {error.msg}.", line=error.lineno) from None
    except (RecursionError, ValueError) as error:
        raise InputError(f"This is not JSON that can be read. {error}") from None
    if not isinstance(raw, dict) or raw.get("kind") != KIND:
        raise InputError("This is not an election's record. Download that from its results page.")
    if isinstance(raw.get("format"), int) and raw["format"] != FORMAT:
        raise InputError(f"This record has format {raw['format']}. Upgrade Credence.")
    try:
        record = parse(Record, raw)
        strays = [*_strays(raw, record, "$")]
        for at, entry in enumerate(record.log):
            strays += _strays(entry.facts, entry.event, f"$.log[{at}].facts")
    except ValueError as error:
        raise InputError(f"The record is malformed or incomplete: {error}.") from None
    if strays:
        raise InputError(strays[0])
    return record


def _once_each(pairs: list[tuple[str, object]]) -> Document:
    """With a key twice, a person would read the first value and a program the last."""
    found = dict(pairs)
    if len(found) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"The key “{key}” stands twice in one object.")
    return found


def _no_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number.")


def _strays(raw: object, typed: object, path: str) -> Iterator[str]:
    """Where the JSON has a key that its typed value lacks, or lacks one that it must have."""
    if isinstance(raw, list) and isinstance(typed, tuple):
        for at, pair in enumerate(zip(raw, typed, strict=True)):
            yield from _strays(*pair, f"{path}[{at}]")
    elif isinstance(raw, dict):
        known = typed if isinstance(typed, dict) else field_names(type(typed))
        for key in raw.keys() - known.keys():
            yield (
                f"The record has “{key}” at `{path}`, which this version cannot check. It was "
                "altered, or needs a later version of Credence."
            )
        for key in _ALWAYS_WRITTEN.intersection(known) - raw.keys():
            yield f"The record is incomplete: “{key}” is missing at `{path}`."
        for key in raw.keys() & known.keys():
            if isinstance(raw[key], dict | list):
                part = typed[key] if isinstance(typed, dict) else getattr(typed, key)
                yield from _strays(raw[key], part, f"{path}.{key}")
