"""The list of an election's candidates, with the start of each one's statement."""

from dataclasses import dataclass

from django.core.paginator import Page, Paginator
from django.db.models.functions import Left
from django.utils.crypto import salted_hmac

from elections.db import search
from elections.display import markdown
from elections.limits import MAX_CANDIDATES
from elections.models import Candidate, Contest, Election

_PAGE = 100


@dataclass(frozen=True)
class Entry:
    candidate: Candidate
    start: str
    """Of the statement, which is not loaded whole."""

    @property
    def excerpt(self) -> str:
        return markdown.excerpt(self.start)


def listing(
    election: Election, reader: str, words: str, page: str | None
) -> list[tuple[Contest, "Page[Entry]"]]:
    """Each contest's candidates, in an order that is drawn by lot for this `reader`.

    A jury's or a pairwise poll's come a `page` at a time, of those whose names have the `words`.
    """
    start = Left("description", markdown.EXCERPT_SOURCE)

    def lot(candidate: Candidate) -> bytes:
        return salted_hmac(__name__, f"{reader} {candidate.pk}", algorithm="sha256").digest()

    def page_of(contest: Contest) -> "Page[Entry]":
        found = set(search.names(contest.names, words))
        listed = sorted((each for each in contest.nominees if each.name in found), key=lot)
        size = _PAGE if election.is_judged else MAX_CANDIDATES
        return Paginator([Entry(each, vars(each)["start"]) for each in listed], size).get_page(page)

    return [(contest, page_of(contest)) for contest in election.contests_in_brief(start=start)]
