"""A closed contest's ballots and results as files, for those who may see the results."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from django.http import Http404

from elections import visibility
from elections.counts import outcomes
from elections.errors import Conflict
from elections.models import BallotBox, Election
from rules.ballots.edits import without
from rules.election import boxes
from rules.election.outcome import ContestOutcome
from rules.exports.ballots import WRITERS, Ballots, Outline, Writer
from rules.exports.results import RESULT_FILES
from rules.settings import Unranked

ALL_NAMES = (*RESULT_FILES, *(f"ballots.{format}" for format in WRITERS))
_STILL_RANKED = "Winners of earlier contests, who could not win here, are still ranked."
_UNRESTRICTED = (
    "The file has no place for caps, and None of the above is a candidate like any other."
)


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

    def notes(self, name: str) -> list[str]:
        """What one of `ALL_NAMES` has no place for. It reads no ballots.

        Raises `Conflict` if there is no such file for this contest.
        """
        if kind := RESULT_FILES.get(name):
            refusal, notes = kind.refusal(self._outcome), []
        else:
            writer = _writer(name)
            refusal, notes = writer.refusal(self._outline), writer.notes(self._outline)
            if self.contest.settings.excludes:
                notes.append(_STILL_RANKED)
            if self.contest.settings.none_of_the_above or self.contest.settings.has_caps:
                notes.append(_UNRESTRICTED)
            if self.contest.settings.is_motion:
                notes.append("The file cannot say that this is a motion. A blank ballot abstains.")
        if refusal:
            raise Conflict(refusal)
        return notes

    def file(self, name: str) -> File:
        """One of `ALL_NAMES`, if `notes` does not refuse it."""
        notes = self.notes(name)
        stem = f"credence-{self.contest.election_id}-{self.contest.number}"
        if kind := RESULT_FILES.get(name):
            if self._outcome.count.purpose == "what-if":
                stem += f"-what-if-{self._outcome.count.settings.phi}"
            return File(f"{stem}-{name}", kind.media_type, [kind.write(self._outcome)], notes)
        extension, pieces = (
            _writer(name).extension(self._outline),
            _writer(name).write(self._read()),
        )
        media_type = "text/csv" if extension == "csv" else "text/plain"
        return File(f"{stem}-ballots.{extension}", media_type, pieces, notes)

    @property
    def _outcome(self) -> ContestOutcome:
        if not (self._counted.is_whole and self._counted.outcome):
            raise Conflict("The count is not done.")
        return self._counted.outcome

    @cached_property
    def _is_rated(self) -> bool:
        settings, box = self.contest.settings, BallotBox.objects.filter(contest=self.contest)
        return settings.is_judged or (
            boxes.reads_raters(settings) and box.exclude(raters="").exists()
        )

    @property
    def _settings(self) -> tuple[str, int, Unranked, str, float | None, bool]:
        frozen = self.contest.frozen
        return frozen.title, frozen.seats, frozen.unranked, frozen.rule, frozen.phi, self._is_rated

    @cached_property
    def _outline(self) -> Outline:
        box = BallotBox.objects.only("stored_traits").get(contest=self.contest)
        return Outline([c.name for c in self.contest.standing], box.traits, *self._settings)

    def _read(self) -> Ballots:
        frozen, box = self.contest.frozen, self.contest.box
        profile = boxes.opened(frozen.candidates, box.counts, box.raters if self._is_rated else "")
        return Ballots(without(profile, frozen.withdrawn), *self._settings)


def _writer(name: str) -> Writer:
    return WRITERS[name.removeprefix("ballots.")]
