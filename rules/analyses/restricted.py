"""Who is seated under None of the above and caps, in a whole batch of electorates at once.

It follows `rules/election/selection.py`. None of the above's own share is 1 where it keeps a seat
vacant.
"""

from collections.abc import Callable, Collection

import numpy as np
from numpy.typing import NDArray

from rules.arrays import Floats, Ints
from rules.ballots.reweighting import Electorates, seeded
from rules.ballots.tally import Tally
from rules.counts.restrictions import Restrictions
from rules.registry import RULES
from rules.settings import Settings
from rules.transfers import bulk

Bools = NDArray[np.bool_]
OfOne = Callable[[int, Collection[str]], Floats]
"""The rule's own shares in one electorate, among all but some candidates."""


def shares_under(
    restrictions: Restrictions,
    electorates: Electorates,
    settings: Settings,
    of_batch: Callable[[int], Floats],
    of_one: OfOne,
) -> Floats:
    """`of_batch` is the rule's own shares for a number of seats."""
    rule, names = RULES[restrictions.rule], electorates.ballots.tally.candidates
    none = names.index(restrictions.none) if restrictions.none else None
    is_supported = ~np.isin(names, restrictions.unsupported(electorates.ballots.tally))
    able = np.tile(is_supported, (len(electorates), 1))
    if rule.with_lot:
        return bulk.elected(electorates, settings, none) * able
    if none is not None:
        able &= electorates.margins[:, :, none] > 0
    if rule.many_seats:
        shares = _down_the_order(restrictions, electorates, able, settings.seats, of_batch)
    else:
        shares = _among_the_able(electorates, able, of_batch(1), of_one)
    return _with_vacancies(restrictions, electorates.ballots.tally, shares)


def shares_by_quality(restrictions: Restrictions, tally: Tally, orders: Ints) -> Floats:
    """The same for true orders, best first. To beat None of the above is to stand above it."""
    names, ranks = tally.candidates, np.argsort(orders, axis=1)
    able = np.tile(~np.isin(names, restrictions.unsupported(tally)), (len(orders), 1))
    if restrictions.none:
        able &= ranks < ranks[:, [names.index(restrictions.none)]]
    seated = _seated(orders, able, _caps(restrictions, names), restrictions.seats)
    return _with_vacancies(restrictions, tally, seated.astype(float))


def _with_vacancies(restrictions: Restrictions, tally: Tally, shares: Floats) -> Floats:
    if restrictions.none:
        is_vacant = shares.sum(axis=1).round() < restrictions.fillable_from(tally)
        shares[:, tally.candidates.index(restrictions.none)] = is_vacant
    return shares


def _caps(restrictions: Restrictions, names: tuple[str, ...]) -> list[tuple[Bools, int]]:
    """Each capped affiliation's members, and the seats that they may take."""
    groups = np.array([restrictions.groups.get(name, "") for name in names])
    return [(groups == group, room) for group, room in restrictions.room.items()]


def _seated(order: Ints, able: Bools, caps: list[tuple[Bools, int]], seats: int) -> Bools:
    """Who takes a seat when they are offered down each row's order."""
    taken = np.take_along_axis(able, order, axis=1)
    for members, room in caps:
        is_member = members[order] & taken
        taken &= ~is_member | (is_member.cumsum(axis=1) <= room)
    taken &= taken.cumsum(axis=1) <= seats
    return np.take_along_axis(taken, np.argsort(order, axis=1), axis=1)


def _down_the_order(
    restrictions: Restrictions,
    electorates: Electorates,
    able: Bools,
    seats: int,
    of_batch: Callable[[int], Floats],
) -> Floats:
    """A candidate's height in the order is the sum of their shares over the numbers of seats."""
    names = electorates.ballots.tally.candidates
    caps = _caps(restrictions, names)
    luck = 1e-6 * seeded(electorates.ballots.tally).random(able.shape)
    height = of_batch(seats)
    if any(((height > 0) & members).sum(axis=1).max() > room for members, room in caps):
        height = height + sum(map(of_batch, range(1, seats)))
    while True:
        seated = _seated(np.argsort(-(height + luck), axis=1), able, caps, restrictions.seats)
        is_placed = ~(seated & (height == 0)).any(axis=1) | (seated == able).all(axis=1)
        seats += 1
        if is_placed.all() or seats >= len(names):
            return seated.astype(float)
        height = height + of_batch(seats)


def _among_the_able(electorates: Electorates, able: Bools, shares: Floats, of_one: OfOne) -> Floats:
    names = np.array(electorates.ballots.tally.candidates)
    for row in np.flatnonzero(((shares > 0) & ~able).any(axis=1)).tolist():
        shares[row] = able[row]
        if able[row].sum() > 1:
            shares[row, able[row]] = of_one(row, set(names[~able[row]].tolist()))
    return shares
