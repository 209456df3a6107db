"""A closed contest's ballots and results as files, for those who may see the results."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from django.http import Http404

from elections import visibility
from elections.counts import seats
from elections.errors import Conflict
from elections.models import Count, Election
from rules import InputError, Profile
from rules.ballots.edits import without
from rules.counts.outcome import Document
from rules.exports.ballots import WRITERS, Ballots
from rules.exports.results import RESULT_FILES
from rules.formats import orders
from rules.wording.prose import one_line

NAMES = (*RESULT_FILES, *(f"ballots.{format}" for format in WRITERS))


@dataclass(frozen=True)
class File:
    """A download. `notes` say what it has no place for."""

    name: str
    media_type: str
    pieces: Iterable[str]
    notes: list[str]


class Exports:
    """One contest's files. With `phi`, its results are those of that what-if."""

    def __init__(
        self, election: Election, reader: visibility.Reader, number: int, phi: str | None = None
    ) -> None:
        shown = visibility.visible_counts(election, reader)
        if election.state != Election.State.CLOSED:
            raise Conflict("Files can be downloaded once voting has closed.")
        if not 1 <= number <= len(shown):
            raise Http404
        self.contest, self._count = shown[number - 1]
        if phi is not None:
            self._count = self.contest.counts.filter(
                purpose=Count.Purpose.WHAT_IF, phi=one_line(phi)
            ).first()
            if self._count is None:
                raise Http404

    @cached_property
    def ballots(self) -> Ballots:
        race = self.contest.race
        counts = orders.read_counts(self.contest.box.counts, len(race.candidates))
        profile = without(Profile(tuple(race.candidates), counts), race.withdrawn)
        return Ballots(profile, race.title, race.seats, race.unranked)

    @property
    def _document(self) -> Document:
        if not (self._count and self._count.has_whole_document):
            raise Conflict("The count is not done.")
        document: Document = self._count.document
        if self._count.purpose == Count.Purpose.WHAT_IF:
            return document
        holders = seats.ledger(self.contest.election).holders
        return document | {"elected": holders.get(self.contest.number)}

    def file(self, name: str) -> File:
        """One of `NAMES`. Raises `Conflict` if there is no such file for this contest."""
        stem = f"credence-{self.contest.election_id}-{self.contest.number}"
        try:
            if kind := RESULT_FILES.get(name):
                document = self._document
                if document["purpose"] == Count.Purpose.WHAT_IF:
                    stem += f"-what-if-{document['settings']['phi']}"
                return File(f"{stem}-{name}", kind.media_type, [kind.write(document)], [])
            writer = WRITERS[name.removeprefix("ballots.")]
            pieces, extension = writer.write(self.ballots), writer.extension(self.ballots)
        except InputError as error:
            raise Conflict(str(error)) from None
        notes = writer.notes(self.ballots)
        if self.contest.settings.excludes:
            notes.append("Winners of earlier contests, who could not win here, are still ranked.")
        media_type = "text/csv" if extension == "csv" else "text/plain"
        return File(f"{stem}-ballots.{extension}", media_type, pieces, notes)
