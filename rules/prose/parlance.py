"""The words in which a jury differs from any other vote, for English sentences to be built from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parlance:
    """Each field is named for the word that an election has."""

    election: str = "election"
    voter: str = "voter"
    voters: str = "voters"
    vote: str = "vote"
    votes: str = "votes"
    """The verb, as in “everyone votes”."""
    voted: str = "voted"
    voting: str = "voting"
    ballot: str = "ballot"
    """The page that is filled in."""
    ballots: str = "ballots"
    """What is counted."""


USUAL = Parlance()
OF_A_JURY = Parlance(
    election="jury",
    voter="judge",
    voters="judges",
    vote="judge",
    votes="judges",
    voted="judged",
    voting="judging",
    ballot="judging page",
    ballots="rankings",
)
