"""What each rule elects when voters are very many, for a whole batch of electorates at once.

Each function gives a row of scores for each electorate. The highest take the seats, and equal
scores tie. A row of NaN leaves that electorate to the rule itself.
"""

from functools import cache
from itertools import permutations
from math import comb
from weakref import WeakKeyDictionary

import numpy as np

from rules.arrays import Floats, Ints
from rules.ballots.marks import preferences
from rules.ballots.reweighting import Electorates
from rules.settings import Settings
from rules.solvers.kemeny import local_search
from rules.transfers import bulk

_FEW = 7
"""Up to so many candidates, trying every order is as quick as a search, and needs no kernel."""
_searched: WeakKeyDictionary[Electorates, dict[int, tuple[Ints, Ints]]] = WeakKeyDictionary()
"""By the seats. Kemeny's rule and f_B¹ need the same search of the same electorates."""


def by_majorities(electorates: Electorates, settings: Settings) -> Floats:
    """For a rule that must elect any group that beats everyone else and just fills the seats."""
    return _unbeaten(electorates.margins, settings.seats)


def by_points(electorates: Electorates, settings: Settings) -> Floats:
    """Borda's rule."""
    points: Floats = electorates.margins.sum(axis=2, dtype=float)
    return points


def by_defeats(electorates: Electorates, settings: Settings) -> Floats:
    """The rule g."""
    defeats: Floats = np.minimum(electorates.margins, 0).sum(axis=2, dtype=float)
    return defeats


def by_defeats_then_draws(electorates: Electorates, settings: Settings) -> Floats:
    """f_B² tends to g, except that each level pair still halves a candidate's probability."""
    margins = electorates.margins
    draws: Floats = (margins == 0).sum(axis=2) / (margins.shape[1] + 1)
    return by_defeats(electorates, settings) - draws


def by_any_best_order(electorates: Electorates, settings: Settings) -> Floats:
    """Kemeny's rule. Whoever is compared with nobody fits anywhere in a best order, and so ties."""
    compared, places = _best_places(electorates, settings.seats)
    uncompared = places.shape[1] - len(compared)
    by_place = np.zeros(places.shape[1] + 1)
    by_place[: settings.seats] = by_place[-1] = 1
    by_place[: max(0, settings.seats - uncompared)] = 2
    return by_place[places]


def by_most_best_orders(electorates: Electorates, settings: Settings) -> Floats:
    """f_B¹ tends to Kemeny's rule, with a tie going to whoever is on top in most best orders.

    Where that is level too, the rule would go on to the next best orders. Here it stays a tie.
    """
    compared, places = _best_places(electorates, settings.seats)
    m, seats = places.shape[1], settings.seats
    # The ways to fill the top with k of the compared. The one in place p is there if k > p.
    ways = [comb(len(compared), k) * comb(m - len(compared), seats - k) for k in range(seats + 1)]
    by_place = np.zeros(m + 1)
    by_place[:seats] = [sum(ways[place + 1 :]) / comb(m, seats) for place in range(seats)]
    by_place[-1] = seats / m
    return by_place[places]


def by_transfers(electorates: Electorates, settings: Settings) -> Floats:
    """STV, and instant runoff."""
    return bulk.elected(electorates, settings)


def _unbeaten(margins: Ints, seats: int) -> Floats:
    """1 for the members of a group of this size that beats everyone else, and 0 for the rest."""
    scores, m = np.sign(margins).sum(axis=2), margins.shape[1]
    best = np.sort(scores)[:, -seats:]
    # Pairs within the group cancel, as in `majority.tiers`.
    is_found = best.sum(axis=1, keepdims=True) == seats * (m - seats)
    return np.where(is_found, scores >= best[:, :1], np.nan)


def _best_places(electorates: Electorates, seats: int) -> tuple[Ints, Ints]:
    """The candidates who are compared, and each one's place among them. The others have −1.

    A place is right only as to which side of the last seat it is on, unless someone is not
    compared. Where majorities leave that open among many, it comes from an unproven search.
    """
    found = _searched.setdefault(electorates, {})
    if seats not in found:
        found[seats] = _search(electorates.margins, seats)
    return found[seats]


def _search(margins: Ints, seats: int) -> tuple[Ints, Ints]:
    compared = np.flatnonzero(margins.any(axis=(0, 2)))
    places = np.full(margins.shape[:2], -1)
    if len(compared) == margins.shape[1]:
        is_open = np.isnan(_unbeaten(margins, seats)[:, 0])
    else:
        margins, is_open = margins[:, compared][:, :, compared], np.ones(len(margins), bool)
    orders = np.argsort(-np.sign(margins).sum(axis=2), kind="stable")
    if is_open.any() and len(compared) <= _FEW:
        every, signs = _every_order(len(compared))
        leads = margins[is_open][:, *np.triu_indices(len(compared), 1)]
        # Less than one voter in all, so it only chooses among best orders, and favours no name.
        luck = np.random.default_rng(0).uniform(-1, 1, leads.shape) / (2 * _FEW**2)
        orders[is_open] = every[((leads + luck) @ signs).argmax(axis=1)]
    elif is_open.any():
        orders[is_open] = local_search.improved_near(margins[is_open], orders[is_open], seats)
    places[:, compared] = np.argsort(orders)
    return compared, places


@cache
def _every_order(candidates: int) -> tuple[Ints, Floats]:
    """A row for each order, and a column of its preferences on the pairs."""
    orders = np.array(list(permutations(range(candidates))), np.int64)
    return orders, preferences(np.argsort(orders).T.astype(np.int16)).astype(float)
