"""Finding the contest that a request names."""

from elections.errors import Refused
from elections.models import Contest, Election


def numbered(election: Election, number: int) -> Contest:
    """By its place on the ballot, from 1."""
    if contest := election.contests.filter(number=number).first():
        return contest
    raise Refused(f"There is no contest {number}.", "contest")
