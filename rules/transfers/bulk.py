"""STV for many electorates at once, in doubles. It finds who is elected, and tells no rounds.

It follows `positions.py`, except where that matters only to a count of few votes: values are not
cut off at five decimals, and a tie is not broken by earlier rounds.
"""

import numpy as np

from rules.arrays import Floats, Ints
from rules.ballots.reweighting import Electorates
from rules.ballots.tally import Shorts
from rules.kernels import kernel
from rules.settings import Settings

_CONTINUING, _WAITING, _DONE = range(3)
"""An elected candidate is waiting until their surplus has moved. The excluded are done too."""
_UNSORTED, _SHARED, _EXHAUSTED = -1, -2, -3
"""Where a paper lies, if not wholly with one candidate."""

Papers = tuple[Ints, Shorts, Shorts]
"""Where each paper's marks start, and each mark's candidate and level."""
Piles = tuple[Shorts, Ints, Floats, Floats]
"""Where each paper lies, the end of the marks that it has reached, and its value. A shared paper's
value is in the last array instead, in a part for each of those marks."""


def elected(electorates: Electorates, settings: Settings, last: int | None = None) -> Floats:
    """A row for each electorate, with 1 for those who hold a seat at the end.

    If the candidate `last` is elected, nobody is after them.
    """
    ballots, field = electorates.ballots.marks, electorates.orders.shape[1]
    lengths = [np.bincount(b.ballot[b.ranked], minlength=len(b.counts)) for b in ballots]
    imagined = np.tile(np.arange(field, dtype=np.int16), 2)
    seated = np.isin(electorates.ballots.tally.candidates, settings.seated)
    holders = np.tile(seated.astype(float), (len(electorates), 1))
    _count_each(
        np.cumsum(np.concatenate([[0], *lengths, [field, field]])),
        np.concatenate([*(b.candidate[b.ranked] for b in ballots), imagined]),
        np.concatenate([*(b.level[b.ranked] for b in ballots), imagined]),
        electorates.weights,
        electorates.orders,
        settings.seats,
        settings.unfillable,
        -1 if last is None else last,
        holders,
    )
    return holders


@kernel
def _count_each(
    starts: Ints,
    members: Shorts,
    levels: Shorts,
    weights: Floats,
    orders: Ints,
    seats: int,
    unfillable: int,
    last: int,
    holders: Floats,
) -> None:
    """Paper p has the marks from starts[p]. The last two papers are each row's imagined voters."""
    field, papers, parts = orders.shape[1], (starts, members, levels), np.empty(len(members))
    for row in range(len(weights)):
        for place in range(field):
            members[starts[-3] + place] = members[starts[-1] - 1 - place] = orders[row, place]
        quota = weights[row].sum() // (seats + unfillable + 1) + 1
        lies = np.full(weights.shape[1], _UNSORTED, np.int16)
        piles = lies, starts[:-1].copy(), weights[row].copy(), parts
        _count(papers, piles, orders[row], seats, quota, last, holders[row])


@kernel
def _count(
    papers: Papers,
    piles: Piles,
    luck: Ints,
    seats: int,
    quota: float,
    last: int,
    holds: Floats,
) -> None:
    """Mark in `holds` those who gain a seat. Only those in `luck` stand, the luckiest first."""
    state, votes, rate = np.full(len(holds), _DONE), np.zeros(len(holds)), np.ones(len(holds))
    vacancies, hopefuls = seats - int(holds.sum()), 0
    for c in luck:
        state[c] = _CONTINUING
        hopefuls += not holds[c]
    must_move = True
    while 0 < vacancies < hopefuls:
        if must_move:
            _move(papers, piles, state, rate, votes)
        best = giver = loser = -1
        for c in luck:
            if state[c] == _WAITING and (giver < 0 or votes[c] > votes[giver]):
                giver = c
            if state[c] == _CONTINUING and (best < 0 or votes[c] > votes[best]):
                best = c
            if state[c] == _CONTINUING and not holds[c] and (loser < 0 or votes[c] <= votes[loser]):
                loser = c
        if votes[best] >= quota:
            state[best], must_move = _WAITING, False
            if not holds[best]:
                holds[best], vacancies, hopefuls = 1, vacancies - 1, hopefuls - 1
            if best == last:
                return
        elif giver >= 0:
            state[giver], rate[giver], must_move = _DONE, 1 - quota / votes[giver], True
        else:
            state[loser], hopefuls, must_move = _DONE, hopefuls - 1, votes[loser] > 0
    fewest = -1.0
    if vacancies and last >= 0 and state[last] == _CONTINUING:
        _move(papers, piles, state, rate, votes)
        fewest = votes[last]
    for c in luck:
        if vacancies and state[c] == _CONTINUING and votes[c] >= fewest:
            holds[c] = 1


@kernel
def _move(papers: Papers, piles: Piles, state: Ints, rate: Floats, votes: Floats) -> None:
    """Share each paper among those who continue in its best place, and add to their `votes`.

    One who is waiting keeps their part, and one who is done passes it on at their `rate`.
    """
    (starts, members, levels), (lies, reached, values, parts) = papers, piles
    for paper in range(len(lies)):
        holder = lies[paper]
        if holder == _EXHAUSTED or (holder >= 0 and state[holder] != _DONE):
            continue
        first, end, value, is_split = reached[paper], starts[paper + 1], values[paper], False
        if holder >= 0:
            value *= rate[holder]
        elif holder == _SHARED:
            first, value = starts[paper], 0.0
            for mark in range(first, reached[paper]):
                c = members[mark]
                if state[c] == _WAITING:
                    is_split |= parts[mark] > 0
                    continue
                if state[c] == _CONTINUING:
                    votes[c] -= parts[mark]
                value += parts[mark] * rate[c]
                parts[mark] = 0
        while first < end and state[members[first]] != _CONTINUING:
            first += 1
        last, sharers = first, 0
        while last < end and levels[last] == levels[first]:
            sharers += state[members[last]] == _CONTINUING
            last += 1
        if is_split or sharers > 1:
            for mark in range(reached[paper] if holder == _SHARED else starts[paper], last):
                parts[mark] = 0
            for mark in range(first, last):
                if state[members[mark]] == _CONTINUING:
                    parts[mark] = value / sharers
                    votes[members[mark]] += parts[mark]
            lies[paper], reached[paper] = _SHARED, last
        elif sharers:
            lies[paper], reached[paper], values[paper] = members[first], last, value
            votes[members[first]] += value
        else:
            lies[paper] = _EXHAUSTED
