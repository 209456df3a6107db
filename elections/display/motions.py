"""A motion's votes as bars."""

from dataclasses import dataclass

from django.utils.translation import gettext, pgettext

from rules.election.motion import Motion
from rules.prose.numbers import length, whole


@dataclass(frozen=True)
class Bar:
    """`length` is out of 100, which stands for all the ballots."""

    label: str
    votes: str
    length: str
    prevails: bool


def bars(motion: Motion) -> list[Bar]:
    rows = [
        (pgettext("a vote on a motion", "For"), motion["for"], motion["carried"]),
        (pgettext("a vote on a motion", "Against"), motion["against"], False),
        (gettext("Abstentions"), motion["abstain"], False),
    ]
    ballots = max(1, sum(votes for _, votes, _ in rows))
    return [Bar(label, whole(n), length(n / ballots), wins) for label, n, wins in rows]
