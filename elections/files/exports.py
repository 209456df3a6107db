"""A closed contest's ballots and results as files, for those who may see the results."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from django.http import Http404

from elections import visibility
from elections.counts import outcomes
from elections.errors import Conflict
from elections.models import Election
from rules import InputError, Profile
from rules.ballots.edits import without
from rules.election.outcome import ContestOutcome
from rules.exports.ballots import WRITERS, Ballots
from rules.exports.results import RESULT_FILES
from rules.formats import orders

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
        shown = outcomes.load(election, reader)
        if election.state != Election.State.CLOSED:
            raise Conflict("Files can be downloaded once voting has closed.")
        if not 1 <= number <= len(shown):
            raise Http404
        counted = shown[number - 1] if phi is None else shown[number - 1].what_if(phi)
        if counted is None:
            raise Http404
        self.contest, self._counted = counted.contest, counted

    @cached_property
    def ballots(self) -> Ballots:
        frozen = self.contest.frozen
        counts = orders.read_counts(self.contest.box.counts, len(frozen.candidates))
        profile = without(Profile(tuple(frozen.candidates), counts), frozen.withdrawn)
        return Ballots(
            profile, frozen.title, frozen.seats, frozen.unranked, frozen.rule, frozen.phi
        )

    @property
    def _outcome(self) -> ContestOutcome:
        if not (self._counted.is_whole and self._counted.outcome):
            raise Conflict("The count is not done.")
        return self._counted.outcome

    def file(self, name: str) -> File:
        """One of `NAMES`. Raises `Conflict` if there is no such file for this contest."""
        stem = f"credence-{self.contest.election_id}-{self.contest.number}"
        try:
            if kind := RESULT_FILES.get(name):
                outcome = self._outcome
                if outcome.count.purpose == "what-if":
                    stem += f"-what-if-{outcome.count.settings.phi}"
                return File(f"{stem}-{name}", kind.media_type, [kind.write(outcome)], [])
            writer = WRITERS[name.removeprefix("ballots.")]
            pieces, extension = writer.write(self.ballots), writer.extension(self.ballots)
        except InputError as error:
            raise Conflict(str(error)) from None
        notes = writer.notes(self.ballots)
        if self.contest.settings.excludes:
            notes.append("Winners of earlier contests, who could not win here, are still ranked.")
        media_type = "text/csv" if extension == "csv" else "text/plain"
        return File(f"{stem}-ballots.{extension}", media_type, pieces, notes)
