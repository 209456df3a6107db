"""The words that a jury's organiser reads in place of an election's."""

import re

from elections.models import Election
from rules.election import events
from rules.election.log import LoggedEvent

_IN_A_JURY = {
    "voter": "judge",
    "voters": "judges",
    "vote": "judge",
    "votes": "judges",
    "voted": "judged",
    "voting": "judging",
    "election": "jury",
    "ballot": "judging page",
    "ballots": "rankings",
}
_IN_A_JURY |= {word.capitalize(): own.capitalize() for word, own in _IN_A_JURY.items()}
_WORD = re.compile(rf"\b({'|'.join(_IN_A_JURY)})\b")
_NAMELESS = (
    events.Created,
    events.AddedVoters,
    events.RemovedVoters,
    events.ShownCodes,
    events.ReplacedCode,
    events.Reminded,
    events.Erased,
    events.Opened,
    events.MissedOpening,
    events.Resumed,
    events.Closed,
    events.Sealed,
)


def for_a_jury(text: str) -> str:
    """Only for our own sentences, before any name is put into them.

    >>> for_a_jury("Voters can vote until voting closes.")
    'Judges can judge until judging closes.'
    """
    return _WORD.sub(lambda word: _IN_A_JURY[word[0]], text)


def worded(text: str, election: Election) -> str:
    """One of our sentences, in the words of this kind of vote."""
    return for_a_jury(text) if election.is_jury else text


def logged_for_a_jury(entry: LoggedEvent) -> str:
    """An entry of the log. One that may hold a name is left as the record has it."""
    return for_a_jury(entry.text) if isinstance(entry.event, _NAMELESS) else entry.text
