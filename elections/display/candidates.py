"""The list of an election's candidates, with the start of each one's statement."""

from dataclasses import dataclass

from django.db.models.functions import Left
from django.utils.crypto import salted_hmac

from elections.display import markdown
from elections.models import Candidate, Contest, Election


@dataclass(frozen=True)
class Entry:
    candidate: Candidate
    start: str
    """Of the statement, which is not loaded whole."""

    @property
    def excerpt(self) -> str:
        return markdown.excerpt(self.start)


def listing(election: Election, reader: str) -> list[tuple[Contest, list[Entry]]]:
    """Each contest's candidates, in an order that is drawn by lot for this `reader`."""
    start = Left("description", markdown.EXCERPT_SOURCE)

    def lot(candidate: Candidate) -> bytes:
        return salted_hmac(__name__, f"{reader} {candidate.pk}", algorithm="sha256").digest()

    return [
        (contest, [Entry(each, vars(each)["start"]) for each in sorted(contest.nominees, key=lot)])
        for contest in election.contests_in_brief(start=start)
    ]
