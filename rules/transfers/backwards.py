"""Ruling candidates out of the last seat, by working back from the end of the count.

The votes depend only on who continues. Whoever was excluded last was lowest among those left then,
and so on back. For most candidates this fails within a step or two, however many lots came before.
"""

from rules.budget import Budget
from rules.transfers.positions import Position


def may_win(position: Position, candidate: int, effort: int, budget: Budget) -> bool:
    """False if a candidate is proved, within `effort` tallies, to be excluded however lots fall.

    The position must have one vacancy, no surplus to transfer and nobody guarded from exclusion.
    """
    papers, parcel = position.setup.papers, position.held_by(position.continuing)
    strongest_first = sorted(position.continuing, key=lambda c: -position.votes[c])
    unexplored = [frozenset([candidate])]
    seen, tallies = set(unexplored), 0
    while unexplored:
        left = unexplored.pop()
        if left == position.continuing or tallies > effort:
            return True
        earlier = []
        for gone in (c for c in strongest_first if c not in left):
            budget.check()
            tallies += 1
            votes = papers.votes(papers.passed_on(parcel, left | {gone}), left | {gone})
            least = min(votes[c] for c in left)
            if position.votes[gone] > least:
                # At any earlier stage those left had fewer votes still, so `gone` was never the
                # lowest, and the count cannot have come down to `left`.
                break
            if votes[gone] <= least and left | {gone} not in seen:
                earlier.append(left | {gone})
        else:
            seen.update(earlier)
            unexplored += reversed(earlier)
    return False
