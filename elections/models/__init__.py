"""What is stored. Changes go through the functions in the modules beside this package."""

from elections.models.answer import Answer
from elections.models.ballot import Ballot, BallotBox, BallotKey, Tracker
from elections.models.election import Candidate, Contest, Election
from elections.models.job import Count
from elections.models.judging import (
    Acknowledgement,
    Bar,
    Board,
    Fit,
    Judgement,
    Newcomer,
    Note,
)
from elections.models.log import DeletedElection, LogEntry
from elections.models.mail import Mail, MailPause
from elections.models.organiser import Organiser
from elections.models.pending import Pending, PendingFile
from elections.models.picture import Picture
from elections.models.roll import Code, DetachedCode, Voter
from elections.models.suggestion import Proposal, Suggestion
from elections.models.upkeep import Allowance, KeyPrint, Lease

__all__ = [
    "Acknowledgement",
    "Allowance",
    "Answer",
    "Ballot",
    "BallotBox",
    "BallotKey",
    "Bar",
    "Board",
    "Candidate",
    "Code",
    "Contest",
    "Count",
    "DeletedElection",
    "DetachedCode",
    "Election",
    "Fit",
    "Judgement",
    "KeyPrint",
    "Lease",
    "LogEntry",
    "Mail",
    "MailPause",
    "Newcomer",
    "Note",
    "Organiser",
    "Pending",
    "PendingFile",
    "Picture",
    "Proposal",
    "Suggestion",
    "Tracker",
    "Voter",
]
