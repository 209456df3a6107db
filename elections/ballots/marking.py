"""Checking a ballot that is given in names, and turning it into the marks that are stored.

A ballot page cannot send what is refused here, so the reasons are in the API's English.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from elections.db import loose, plain
from elections.errors import Refused
from elections.models import Candidate, Contest, Election
from rules import InputError
from rules.ballots.profile import encode_ranking
from rules.election.settings import AGAINST, FOR, ContestSettings
from rules.prose.words import counted, one_line

Rankings = Sequence[Sequence[Sequence[str]]]
"""For each contest, places from best to worst, each a list of names."""

NoOpinion = Sequence[Sequence[str]]
"""For each contest, the names that the ballot compares with nobody."""

_ADDED = (
    'SELECT c.number, o."index", o.name FROM elections_candidate o '
    "JOIN elections_contest c ON c.id = o.contest_id "
    "WHERE c.election_id = %s AND o.added ORDER BY o.id"
)
_AROUND_A_NAME = 10
_ON_A_MOTION: tuple[list[list[str]], ...] = ([[FOR]], [[AGAINST]], [])


@dataclass(frozen=True)
class _Question:
    """What marking needs of a contest. A withdrawal changes none of it."""

    title: str
    settings: ContestSettings
    indexes: dict[str, int]
    at_opening: int
    """The number of candidates before voters added any."""

    def marks(self, ranking: Sequence[Sequence[str]], no_opinion: Sequence[str]) -> bytes:
        places = [[one_line(name) for name in place] for place in ranking]
        if self.settings.is_motion and places not in _ON_A_MOTION:
            choices = f'[["{FOR}"]], [["{AGAINST}"]], or [] to abstain'
            raise Refused(f"“{self.title}” is a motion, so its ranking is {choices}.", "rankings")
        try:
            encoded = encode_ranking(places, self.indexes)
        except InputError as error:
            raise Refused(f"In “{self.title}”, {error}", "rankings") from None
        names = [one_line(name) for name in no_opinion]
        for name in names:
            if reason := self._needs_an_opinion(name, places):
                raise Refused(f"In “{self.title}”, “{name}” {reason}.", "no_opinion")
        return loose.marks_of(encoded, len(self.indexes), map(self.indexes.__getitem__, names))

    def _needs_an_opinion(self, name: str, places: list[list[str]]) -> str:
        """Why a name cannot be given no opinion, if it cannot."""
        if name not in self.indexes:
            return "is not a candidate"
        if not self.settings.no_opinion and self.indexes[name] < self.at_opening:
            return "cannot be given no opinion, because this contest does not offer that"
        if self.settings.is_none_of_the_above(name):
            return "can be ranked or left unranked, but not given no opinion"
        if any(name in place for place in places):
            return "is both ranked and given no opinion"
        return ""


def marks(election: Election, rankings: Rankings, no_opinion: NoOpinion | None = None) -> bytes:
    """A ballot for an election that has opened, laid out as `elections.db.loose` describes."""
    questions, added = _questions(election)
    if len(rankings) != len(questions):
        raise Refused(
            f"Give one ranking for each contest: {counted(len(questions), 'ranking')}, "
            f"not {len(rankings)}. An empty list leaves a contest blank.",
            "rankings",
        )
    if no_opinion is None:
        no_opinion = [()] * len(questions)
    if len(no_opinion) != len(questions):
        raise Refused(
            f"Give one list of names for each contest: {counted(len(questions), 'list')}, "
            f"not {len(no_opinion)}. A list may be empty.",
            "no_opinion",
        )
    each = list(map(_Question.marks, questions, rankings, no_opinion))
    first = (part[: question.at_opening] for question, part in zip(questions, each, strict=True))
    return b"".join(first) + bytes(each[number - 1][index] for number, index, _ in added)


def longest_text(election: Election) -> int:
    """The characters in all the candidates' names, with room for the marks around each."""
    if election.state == Election.State.DRAFT:
        return 0
    questions, _ = _questions(election)
    return sum(len(name) + _AROUND_A_NAME for question in questions for name in question.indexes)


def _questions(election: Election) -> tuple[list[_Question], list[tuple[int, int, str]]]:
    """The contests as they are now, and each added option's contest, index and name.

    Any process may add an option, so those are read anew each time.
    """
    questions = _as_opened(election.pk, election.seed)
    if not any(question.settings.voters_can_add for question in questions):
        return questions, []
    added = plain.rows(_ADDED, election.pk)
    questions = [replace(question, indexes=dict(question.indexes)) for question in questions]
    for number, index, name in added:
        questions[number - 1].indexes[name] = index
    return questions, added


@lru_cache(maxsize=32)
def _as_opened(election_id: str, seed: str) -> list[_Question]:
    """The seed is only part of the cache key.

    Restoring a backup can make an election a draft again, and it may then be opened with other
    contests and a new seed.
    """
    contests = list(Contest.objects.filter(election=election_id))
    indexes: dict[int, dict[str, int]] = {contest.pk: {} for contest in contests}
    first = Candidate.objects.filter(contest__in=contests, added=False)
    for contest_id, name, index in first.values_list("contest", "name", "index"):
        indexes[contest_id][name] = index
    return [_Question(c.title, c.settings, indexes[c.pk], len(indexes[c.pk])) for c in contests]
