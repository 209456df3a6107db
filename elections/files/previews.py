"""Uploaded files between their preview and its confirmation.

A file is read in the request that brings it, and is never kept: it may hold voters' names,
addresses and times. What waits is what an election would store, which is counts of rankings, and
the first few to show. An ambiguous file is therefore read in each of its meanings, for the
organiser to choose among.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Self

from elections.db import pending
from elections.errors import Refused
from elections.models import Organiser
from rules import InputError, Profile, Reading, limits, read_bytes
from rules.documents import parse, plain
from rules.formats import orders
from rules.formats.combining import Part
from rules.formats.reading import Ambiguous, ReadOptions
from rules.formats.remarks import Remark
from rules.settings import Unranked

FIRST_BALLOTS = 5
_MOST_MEANINGS = 50


@dataclass(frozen=True)
class Question:
    """One question to the organiser, for all the files that have the same possible meanings."""

    name: str
    sources: list[str]
    doubt: str
    meanings: list[str]


@dataclass(frozen=True)
class _StoredReading:
    """A `Reading`, with its ballots in the notation of `orders`."""

    candidates: tuple[str, ...]
    counts: str
    first: str
    """The file's first rankings in their own order, since `counts` is sorted."""
    format: str
    title: str
    remarks: tuple[Remark, ...]
    seats: int | None
    unranked: Unranked | None

    @classmethod
    def of(cls, reading: Reading) -> Self:
        counts = reading.profile.counts
        return cls(
            reading.profile.candidates,
            orders.write_counts(counts),
            "\n".join(orders.write_counts({r: 0}) for r in islice(counts, FIRST_BALLOTS)),
            reading.format,
            reading.title,
            reading.remarks,
            reading.seats,
            reading.unranked,
        )

    def reading(self) -> Reading:
        first = orders.read_counts(self.first, len(self.candidates))
        every = orders.read_counts(self.counts, len(self.candidates))
        profile = Profile(self.candidates, first | every)
        return Reading(profile, self.format, self.title, self.remarks, self.seats, self.unranked)


@dataclass(frozen=True)
class _Meaning:
    """One way to read a file. It gives either a `reading` or an `error`."""

    label: str
    reading: _StoredReading | None = None
    error: str = ""


@dataclass(frozen=True)
class _File:
    """A file that leaves no `doubt` has one meaning."""

    source: str
    meanings: tuple[_Meaning, ...]
    doubt: str | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(meaning.label for meaning in self.meanings)


@dataclass(frozen=True)
class _Upload:
    files: tuple[_File, ...]


def keep(files: Sequence[tuple[str, bytes]], options: ReadOptions, organiser: Organiser) -> str:
    """Read files, hold their ballots for a preview, and give its key."""
    held = []
    for source, data in files:
        try:
            held.append(_read(source, data, options))
        except InputError as error:
            raise Refused(f"{source} could not be read. {error}") from None
    return pending.keep(plain(_Upload(tuple(held)), sentences=False), organiser)


def _read(source: str, data: bytes, options: ReadOptions) -> _File:
    try:
        return _File(source, (_Meaning("", _StoredReading.of(read_bytes(data, options))),))
    except Ambiguous as doubt:
        meanings = len(doubt.choices)
        if meanings > _MOST_MEANINGS or meanings * len(data) > 2 * limits.MAX_FILE_BYTES:
            advice = doubt.advice("{value}")
            raise InputError(
                f"{advice} Do that under More options, and choose the file again."
            ) from None
        return _File(source, tuple(_each_meaning(data, options, doubt)), str(doubt))


def _each_meaning(data: bytes, options: ReadOptions, doubt: Ambiguous) -> Iterator[_Meaning]:
    for value, meaning in doubt.choices.items():
        label = f"{value}. {meaning}" if value.isdecimal() else meaning[0].upper() + meaning[1:]
        chosen = parse(ReadOptions, plain(options) | {doubt.option: value})
        try:
            yield _Meaning(label, _StoredReading.of(read_bytes(data, chosen)))
        except Ambiguous as further:
            for more in _each_meaning(data, chosen, further):
                yield replace(more, label=f"{label}; {more.label}")
        except InputError as error:
            yield _Meaning(label, error=str(error))


class Held:
    """The files that wait under a key, and the questions that they raise."""

    def __init__(self, key: str, organiser: Organiser) -> None:
        self._files = parse(_Upload, pending.fetch(key, organiser)).files
        self._asked: dict[tuple[str, ...], Question] = {}
        for file in self._files:
            if file.doubt is not None:
                new = Question(f"q{len(self._asked) + 1}", [], file.doubt, list(file.labels))
                self._asked.setdefault(file.labels, new).sources.append(file.source)
        self.questions = list(self._asked.values())

    def parts(self, answers: Mapping[str, int]) -> list[Part]:
        """Each file, in the meaning that the answer to its question picks."""
        found = []
        for file in self._files:
            answer = 0 if file.doubt is None else answers[self._asked[file.labels].name]
            meaning = file.meanings[answer]
            if meaning.reading is None:
                raise Refused(f"Read that way, {file.source} is broken. {meaning.error}")
            found.append(Part(file.source, meaning.reading.reading()))
        return found
