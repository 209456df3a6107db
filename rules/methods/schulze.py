"""Schulze's rule: the strongest chains of head-to-head wins."""

import math

import numpy as np

from rules.arrays import Ints
from rules.ballots import majority
from rules.ballots.tally import Tally
from rules.budget import Budget
from rules.results.tiers import PlacesResult, from_tiers
from rules.settings import Settings


def schulze(tally: Tally, settings: Settings, budget: Budget) -> PlacesResult:
    """Elect those whose strongest path to each rival is as strong as the rival's path back.

    A win is the stronger for more votes in favour, and then for fewer against. A path is as strong
    as its weakest win. Each further place goes to those whom nobody left is ahead of. Costs m³.
    Schulze (2011).
    """
    strength = np.where(tally.margins > 0, tally.wins * (tally.ballots + 1) - tally.wins.T, 0)
    unhurried = budget.extended(math.inf)  # Polynomial work, which the limit does not cut short.
    groups = majority.tiers(tally.margins)
    tiers = [
        [group[member] for member in tier]
        for group in groups
        for tier in _tiers(strength[np.ix_(group, group)], unhurried)
    ]
    notes = "Strongest paths, by winning votes" if groups[0][1:] else "The leader beats everyone"
    return from_tiers(tiers, tally, settings.seats, notes)


def _tiers(paths: Ints, budget: Budget) -> list[list[int]]:
    for via in range(len(paths)):
        budget.check()
        np.maximum(paths, np.minimum.outer(paths[:, via], paths[via]), out=paths)
    ahead = paths > paths.T
    behind, tiers = ahead.sum(axis=0), []
    while len(tier := np.flatnonzero(behind == 0)):
        tiers.append(tier.tolist())
        behind -= ahead[tier].sum(axis=0)
        behind[tier] = -1
    return tiers
