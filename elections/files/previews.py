"""Uploaded files between their preview and its confirmation.

A file is read in the request that brings it, and is never kept: it may hold voters' names,
addresses and times. What waits is what an election would store, which is counts of rankings, and
the first few to show. An ambiguous file is therefore read in each of its meanings, for the
organiser to choose among.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from elections.db import pending
from elections.errors import Refused
from elections.models import Organiser
from rules import InputError, Profile, Reading, limits, read_bytes
from rules.formats import orders
from rules.formats.combining import Part
from rules.formats.reading import Ambiguous, ReadOptions

FIRST_BALLOTS = 5
_MOST_MEANINGS = 50

Packed = dict[str, Any]


@dataclass(frozen=True)
class Question:
    """What must be asked about some files, whose meanings are the same."""

    name: str
    sources: list[str]
    doubt: str
    meanings: list[str]


def keep(files: Sequence[tuple[str, bytes]], options: ReadOptions, organiser: Organiser) -> str:
    """Read files, hold their ballots for a preview, and give its key."""
    held = []
    for source, data in files:
        try:
            held.append({"source": source, **_meanings(data, options)})
        except InputError as error:
            raise Refused(f"{source} could not be read. {error}") from None
    return pending.keep({"files": held}, organiser)


def _meanings(data: bytes, options: ReadOptions) -> Packed:
    try:
        return {"doubt": "", "meanings": [("", _packed(read_bytes(data, options)))]}
    except Ambiguous as doubt:
        meanings = len(doubt.choices)
        if meanings > _MOST_MEANINGS or meanings * len(data) > 2 * limits.MAX_FILE_BYTES:
            advice = doubt.advice("{value}")
            raise InputError(
                f"{advice} Do that under More options, and choose the file again."
            ) from None
        return {"doubt": str(doubt), "meanings": list(_each_meaning(data, options, doubt))}


def _each_meaning(
    data: bytes, options: ReadOptions, doubt: Ambiguous
) -> Iterator[tuple[str, Packed]]:
    for value, meaning in doubt.choices.items():
        label = f"{value}. {meaning}" if value.isdecimal() else meaning[0].upper() + meaning[1:]
        settled: dict[str, Any] = {doubt.option: value}
        try:
            yield label, _packed(read_bytes(data, chosen := replace(options, **settled)))
        except Ambiguous as further:
            yield from (
                (f"{label}; {more}", it) for more, it in _each_meaning(data, chosen, further)
            )
        except InputError as error:
            yield label, {"error": str(error)}


def _packed(reading: Reading) -> Packed:
    counts = reading.profile.counts
    return vars(reading) | {
        "profile": reading.profile.candidates,
        "counts": orders.write_counts(counts),
        "first": "\n".join(orders.write_counts({r: 0}) for r in islice(counts, FIRST_BALLOTS)),
    }


def _unpacked(packed: Packed) -> Reading:
    names = tuple(packed.pop("profile"))
    first, every = (orders.read_counts(packed.pop(key), len(names)) for key in ("first", "counts"))
    return Reading(Profile(names, first | every), **packed)


class Held:
    """What waits under a key."""

    def __init__(self, key: str, organiser: Organiser) -> None:
        self._files: list[Packed] = pending.fetch(key, organiser)["files"]
        alike: dict[tuple[str, ...], list[Packed]] = {}
        for file in self._files:
            if file["doubt"]:
                alike.setdefault(tuple(label for label, _ in file["meanings"]), []).append(file)
        self.questions = []
        for number, (meanings, files) in enumerate(alike.items(), 1):
            sources = [file["source"] for file in files]
            self.questions.append(
                Question(f"q{number}", sources, files[0]["doubt"], list(meanings))
            )
            for file in files:
                file["question"] = f"q{number}"

    def parts(self, answers: Mapping[str, int]) -> list[Part]:
        """Each file, in the meaning that the answer to its question picks."""
        found = []
        for file in self._files:
            _, packed = file["meanings"][answers[file["question"]] if file["doubt"] else 0]
            if "error" in packed:
                raise Refused(f"Read that way, {file['source']} is broken. {packed['error']}")
            found.append(Part(file["source"], _unpacked(dict(packed))))
        return found
