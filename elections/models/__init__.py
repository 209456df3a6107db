"""What is stored. Changes go through the functions in the modules beside this package."""

from elections.models.ballot import Ballot, BallotBox, Tracker
from elections.models.election import Candidate, Contest, Election
from elections.models.job import Count
from elections.models.log import LogEntry
from elections.models.mail import Mail, MailPause
from elections.models.organiser import Organiser
from elections.models.pending import Pending, PendingFile
from elections.models.roll import Code, Voter
from elections.models.upkeep import Allowance, KeyPrint, Lease

__all__ = [
    "Allowance",
    "Ballot",
    "BallotBox",
    "Candidate",
    "Code",
    "Contest",
    "Count",
    "Election",
    "KeyPrint",
    "Lease",
    "LogEntry",
    "Mail",
    "MailPause",
    "Organiser",
    "Pending",
    "PendingFile",
    "Tracker",
    "Voter",
]
