"""What is on an election's ballot. It is the same for every voter, so a process reads it once."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import Prefetch, prefetch_related_objects
from django.db.models.functions import Left
from django.urls import reverse
from django.utils.html import escape
from django.utils.safestring import SafeString

from elections.db import loose, plain
from elections.models import Candidate, Contest, Election

_SHORT_DESCRIPTION = 160
"""The most characters that stand in the row itself."""
_MOST_STATEMENTS_HELD = 20
_MOST_CHARACTERS_HELD = 8_000
"""Statements within both limits come with the page. Otherwise each is fetched when it is opened."""

_MARKDOWN = re.compile(r"[\n*_`~\[\\]|://|<\S+@|&#?\w+;|^\s*(>|([-+]|#+|\d+[.)])\s)")
_EDITION = "SELECT count(*), max(id) FROM elections_logentry WHERE election_id = %s"
"""Once an election has opened, whatever changes its ballot is logged."""
_COLUMNS = ("pk", "index", "name", "withdrawn", "added", "affiliation", "link", "picture")


class Line(NamedTuple):
    """A candidate, as the ballot has them. There may be ten thousand, so it is not a model."""

    pk: int
    name: str
    withdrawn: bool
    added: bool
    is_none_of_the_above: bool
    key: str
    """The name of their box."""
    tick: str
    """The name of their box for no opinion, if they have one."""
    affiliation: str
    summary: str
    """Their description, if it is one short and plain line."""
    picture_url: str
    page_url: str
    """Where to read more about them, if there is more."""


@dataclass(frozen=True)
class Question:
    contest: Contest
    standing: list[Line]
    size: int
    """The number of candidates, with the withdrawn."""
    withdrawn: list[str]
    """What a voter added and an organiser removed is not named."""
    barred_by: list[str]
    """The titles of the contests whose winners cannot win this one."""


@dataclass(frozen=True)
class Paper:
    """Threads share it, so nothing in it may be changed."""

    questions: list[Question]
    layout: list[int]
    """The primary key of the candidate whom each byte of a ballot is about."""
    held: dict[int, Candidate]
    """By primary key, those whose statements come with the page."""


def paper_of(election: Election) -> Paper:
    """The ballot as it is now."""
    if election.state == Election.State.DRAFT:
        return _read(election.pk)
    return _remembered(election.pk, election.seed, plain.row(_EDITION, election.pk))


@lru_cache(maxsize=16)
def _remembered(election_id: str, seed: str, edition: object) -> Paper:
    return _read(election_id)


def _read(election_id: str) -> Paper:
    contests = list(Contest.objects.filter(election=election_id).defer("spare_descriptions"))
    lines = _lines(election_id, contests)
    growing = [contest for contest in contests if contest.settings.voters_can_add]
    for_room = Candidate.objects.only("contest", "name", "withdrawn", "added")
    prefetch_related_objects(growing, Prefetch("candidates", for_room))
    questions = [
        Question(
            contest,
            [line for line in own if not line.withdrawn],
            len(own),
            [line.name for line in own if line.withdrawn and not line.added],
            [contests[number - 1].title for number in contest.settings.excludes],
        )
        for contest, own in zip(contests, lines, strict=True)
    ]
    layout = loose.in_layout(line for own in lines for line in own)
    told = [line.pk for question in questions for line in question.standing if line.page_url]
    return Paper(questions, [line.pk for line in layout], _held(told))


def _lines(election_id: str, contests: list[Contest]) -> list[list[Line]]:
    picture_url, page_url = _urls("picture", "f" * 64), _urls("candidate", election_id, 10**12)

    def line(contest: Contest, *row: Any) -> Line:
        pk, index, name, withdrawn, added, affiliation, link, picture, opening = row
        is_none, place = contest.settings.is_none_of_the_above(name), f"{contest.number}-{index}"
        is_plain = len(opening) <= _SHORT_DESCRIPTION and not _MARKDOWN.search(opening)
        has_tick = contest.settings.no_opinion and not is_none
        return Line(
            pk,
            name,
            withdrawn,
            added,
            is_none,
            key=SafeString(f"rank-{place}"),
            tick=SafeString(f"no-opinion-{place}") if has_tick else "",
            affiliation=affiliation,
            summary=opening if is_plain else "",
            picture_url=picture_url(picture) if picture else "",
            page_url=page_url(pk) if link or picture or not is_plain else "",
        )

    by_key = {contest.pk: contest for contest in contests}
    lines: dict[int, list[Line]] = {pk: [] for pk in by_key}
    everyone = Candidate.objects.filter(contest__in=by_key).order_by("contest_id", "index")
    opening = Left("description", _SHORT_DESCRIPTION + 1)
    for contest_id, *row in everyone.values_list("contest", *_COLUMNS, opening):
        lines[contest_id].append(line(by_key[contest_id], *row))
    return list(lines.values())


def _urls(name: str, *sample: object) -> Callable[[object], SafeString]:
    """`reverse`, in a fraction of its time, for addresses that differ in their last argument."""
    before, _, after = escape(reverse(name, args=sample)).rpartition(str(sample[-1]))
    return lambda last: SafeString(f"{before}{last}{after}")


def _held(told: list[int]) -> dict[int, Candidate]:
    held = Candidate.objects.in_bulk(told) if len(told) <= _MOST_STATEMENTS_HELD else {}
    size = sum(len(candidate.description) for candidate in held.values())
    return held if size <= _MOST_CHARACTERS_HELD else {}
