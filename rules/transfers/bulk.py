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
_SHARED, _EXHAUSTED = -1, -2
"""Where a paper lies, if not wholly with one candidate."""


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
    field = orders.shape[1]
    for row in range(len(weights)):
        for place in range(field):
            members[starts[-3] + place] = members[starts[-1] - 1 - place] = orders[row, place]
        quota = weights[row].sum() // (seats + unfillable + 1) + 1
        _count(starts, members, levels, weights[row], orders[row], seats, quota, last, holders[row])


@kernel
def _count(
    starts: Ints,
    members: Shorts,
    levels: Shorts,
    weights: Floats,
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
    parts, reached = np.zeros(len(members)), starts[:-1] + 1
    lies = np.full(len(weights), _SHARED, np.int16)
    for paper in range(len(weights)):
        parts[starts[paper]] = weights[paper]
        if state[members[starts[paper]]] == _CONTINUING:
            votes[members[starts[paper]]] += weights[paper]
    must_move = True
    while 0 < vacancies < hopefuls:
        if must_move:
            _move(starts, members, levels, parts, reached, lies, state, rate, votes)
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
        _move(starts, members, levels, parts, reached, lies, state, rate, votes)
        fewest = votes[last]
    for c in luck:
        if vacancies and state[c] == _CONTINUING and votes[c] >= fewest:
            holds[c] = 1


@kernel
def _move(
    starts: Ints,
    members: Shorts,
    levels: Shorts,
    parts: Floats,
    reached: Ints,
    lies: Shorts,
    state: Ints,
    rate: Floats,
    votes: Floats,
) -> None:
    """Share each paper among those who continue in its best place, and keep their `votes` so.

    Its value is in `parts`, on the marks that it has `reached`. One who is waiting keeps their
    part, and one who is done passes it on at their `rate`. Most papers stay where each `lies`.
    """
    for paper in range(len(reached)):
        holder = lies[paper]
        if holder == _EXHAUSTED or (holder != _SHARED and state[holder] != _DONE):
            continue
        first, end = starts[paper] if holder == _SHARED else reached[paper] - 1, starts[paper + 1]
        value, is_split = 0.0, False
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
        for mark in range(first, last):
            if state[members[mark]] == _CONTINUING:
                parts[mark] = value / sharers
                votes[members[mark]] += parts[mark]
        if is_split or sharers > 1:
            lies[paper], reached[paper] = _SHARED, last
        else:
            lies[paper], reached[paper] = members[first] if sharers else _EXHAUSTED, first + 1
