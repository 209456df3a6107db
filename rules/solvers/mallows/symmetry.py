"""Symmetries of the majority graph. Candidates whom one exchanges tie under every neutral rule."""

import numpy as np

from rules.arrays import Ints, scrambled
from rules.budget import Budget


def are_symmetric(margins: Ints, candidates: list[int], budget: Budget) -> bool:
    """Whether symmetries are found that map the first candidate to each of the others.

    True is a proof. False is not: the search never backtracks.
    """
    first = candidates[0]
    reached = (margins == margins[first]).all(axis=1)
    for other in candidates:
        if not reached[other]:
            mapping = _mapping(margins, first, other, budget)
            if mapping is None:
                return False
            reached[other] = True
            while not reached[mapping[reached]].all():
                reached[mapping[reached]] = True
    return True


def _mapping(margins: Ints, a: int, b: int, budget: Budget) -> Ints | None:
    """Colour two copies of the graph by ever finer neighbourhoods, pinning a pair when stuck.

    Colours are hashes. A collision could only hide a symmetry, never invent one.
    """
    colours = np.zeros((2, len(margins)), np.uint64)
    edges = margins.astype(np.uint64)
    while budget.remaining:
        colours[0, a] = colours[1, b] = scrambled(colours[:, a] + np.uint64(1))[0]
        classes = 0
        while classes < (classes := len(np.unique(colours[0]))):
            if not budget.remaining:
                return None
            seen = scrambled(scrambled(colours)[:, None, :] + edges).sum(axis=2)
            colours = scrambled(colours) + seen
        ours, theirs = np.argsort(colours, kind="stable")
        if (colours[0, ours] != colours[1, theirs]).any():
            return None
        mapping = theirs[np.argsort(ours)]
        wrong = np.flatnonzero((margins[np.ix_(mapping, mapping)] != margins).any(axis=1))
        if not len(wrong):
            return mapping
        shared = [c for c in wrong if (colours[0] == colours[0, c]).sum() > 1]
        if not shared:
            return None
        a, b = int(shared[0]), int(mapping[shared[0]])
    return None
