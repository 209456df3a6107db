"""Candidates who stand alike on the ballots, as the two sides of a tie or a cycle's members do."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rules.arrays import Floats, Ints, scrambled
from rules.ballots.marks import Marks
from rules.budget import Budget

Colours = NDArray[np.uint64]


def kinds(wins: Ints, ballots: Sequence[Marks], known: Ints, budget: Budget) -> Ints:
    """A number for each candidate, the same for all whom a symmetry of the ballots exchanges.

    It is colour refinement, from the kinds that are `known`: candidates are told apart by their
    pairwise counts against each kind, and by their places on each kind of ballot, until no kind
    splits. Only a very regular design can leave two of a kind who are not symmetric.

    >>> kinds(np.array([[0, 2, 2], [1, 0, 1], [1, 1, 0]]), [], np.zeros(3, int), Budget()) > 0
    array([ True, False, False])
    """
    colours = scrambled(known.astype(np.uint64))
    pairs = scrambled(scrambled(wins.astype(np.uint64)) + wins.T.astype(np.uint64))
    before = 0
    while before < (before := len(np.unique(colours))) < len(colours):
        budget.check()
        colours = scrambled(colours) + scrambled(pairs + colours).sum(axis=1)
        if len(np.unique(colours)) == before:
            colours = _by_ballots(colours, ballots, budget)
    return np.unique(colours, return_inverse=True)[1]


def evened(values: Floats, kinds: Ints) -> Floats:
    """Each candidate gets the mean of their kind."""
    means: Floats = np.bincount(kinds, values) / np.bincount(kinds)
    return means[kinds]


def _by_ballots(colours: Colours, ballots: Sequence[Marks], budget: Budget) -> Colours:
    refined = scrambled(colours)
    for marks in ballots:
        budget.check()
        places = scrambled(marks.level.astype(np.uint64))
        of_ballots = scrambled((2 * marks.counts + marks.abstains).astype(np.uint64))
        np.add.at(of_ballots, marks.ballot, scrambled(colours[marks.candidate] + places))
        np.add.at(refined, marks.candidate, scrambled(of_ballots[marks.ballot] + places))
    return refined
