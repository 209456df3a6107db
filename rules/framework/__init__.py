"""The decision-theoretic framework: a model gives a belief, and a loss turns it into a decision.

>>> from rules import Profile, Tally
>>> ballots = Profile.from_rankings("ABC", [["A", "B", "C"], ["B", "C", "A"]], [3, 2])
>>> belief = mallows(Tally.of(ballots), phi=0.6)
>>> BEST.decide(belief).choices, RANK.decide(belief).choices
(('A',), ('B',))
"""

from rules.framework.beliefs import Belief, Prior
from rules.framework.losses import (
    BEST,
    KENDALL,
    RANK,
    Decision,
    Loss,
    OrderLoss,
    PlaceLoss,
    minimax_regret,
    top,
)
from rules.framework.orders import mallows
from rules.framework.qualities import thurstone
from rules.framework.tournaments import condorcet

__all__ = [
    "BEST",
    "KENDALL",
    "RANK",
    "Belief",
    "Decision",
    "Loss",
    "OrderLoss",
    "PlaceLoss",
    "Prior",
    "condorcet",
    "mallows",
    "minimax_regret",
    "thurstone",
    "top",
]
