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
    # Each entry is a set and one more member. Sets are large, so siblings share theirs.
    unexplored = [(frozenset[int](), candidate)]
    seen: set[int] = set()
    tallies = 0
    while unexplored:
        rest, last = unexplored.pop()
        left = rest | {last}
        bits = sum(1 << c for c in left)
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
            if votes[gone] <= least and bits | 1 << gone not in seen:
                earlier.append(gone)
        else:
            seen.update(bits | 1 << gone for gone in earlier)
            unexplored += [(left, gone) for gone in reversed(earlier)]
    return False
