"""What is stored. Changes go through the functions in the modules beside this package."""

from elections.models.ballot import Ballot, BallotBox, Tracker
from elections.models.election import Candidate, Contest, Election
from elections.models.job import Count, Lease
from elections.models.organiser import Organiser

__all__ = [
    "Ballot",
    "BallotBox",
    "Candidate",
    "Contest",
    "Count",
    "Election",
    "Lease",
    "Organiser",
    "Tracker",
]
