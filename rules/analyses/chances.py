"""Each candidate's chance of a seat with many more voters, from a count's stability."""

import numpy as np

from rules.analyses.stability import Stability
from rules.arrays import Floats, Ints
from rules.ballots import likeness
from rules.ballots.reweighting import BALLOT_WEIGHT
from rules.budget import Budget
from rules.counts.report import Report
from rules.results.result import Result

_STANDARD_ERRORS = 2.5
"""A gap between two chances is real if it is this many times their sampling noise."""
_TEMPER = 0.8
"""The factor on the log odds of a plain bootstrap's shares that makes them chances."""


def chances(report: Report, result: Result, found: Stability) -> dict[str, float]:
    """They sum to the seats, and follow the result's ranking.

    A loser's is above a winner's only if that is beyond sampling noise.
    """
    names, draws = report.candidates, found.reweightings
    if not draws:  # They are a model's own.
        return {name: found.elected[name] for name in result.ranking}
    even = report.settings.seats / len(names)
    shares = np.array([found.elected.get(name, 0.0) for name in names])
    won, outright = np.isin(names, result.winners), np.isin(names, result.outright)
    if not found.tempered:
        kinds = likeness.kinds(np.array(report.wins), [], won.astype(np.int64), Budget())
        shares = _tempered(likeness.evened(shares, kinds), even, report.ballots)
    # No number of draws shows that something cannot happen.
    shares = (shares * draws + even / 2) / (draws + 1 / 2)
    if shares[~outright].max(initial=0) > shares[won].min():
        shares = _levelled(shares, won, outright, draws, np.array(report.wins))
    by_name = dict(zip(names, shares.tolist(), strict=True))
    return {name: by_name[name] for name in result.ranking}


def _levelled(
    shares: Floats, won: np.ndarray, outright: np.ndarray, draws: int, wins: Ints
) -> Floats:
    """The least sure winner and any rivals whom noise alone may have put ahead get their mean."""
    weakest = np.flatnonzero(won)[shares[won].argmin()]
    low, errors = shares[weakest], np.sqrt(shares * (1 - shares) / draws)
    is_near = shares - low <= _STANDARD_ERRORS * (errors + errors[weakest])
    # Where no chain of ballots links two candidates, only the imagined voters have compared them.
    is_near |= ~_linked(wins, weakest)
    # Of two candidates, the one who leads is the likelier, whatever was drawn.
    high = shares[~outright & (is_near | (len(shares) == 2))].max(initial=low)
    is_level = (low <= shares) & (shares <= high)
    return np.where(is_level, shares[is_level].mean(), shares) if high > low else shares


def _linked(wins: Ints, candidate: int) -> np.ndarray:
    """Who has been compared with a candidate, directly or through others."""
    compared, linked = (wins + wins.T) > 0, np.arange(len(wins)) == candidate
    while (more := compared[linked].any(axis=0) & ~linked).any():
        linked |= more
    return linked


def _tempered(shares: Floats, even: float, ballots: int) -> Floats:
    """For the plain bootstrap's shares, which releases up to 0.4.0 stored. The sum is kept."""
    is_open = (shares > 0) & (shares < 1 - 1e-9)
    odds = (shares[is_open] / (1 - shares[is_open])) ** _TEMPER
    low, high = -30.0, 30.0
    for _ in range(60):
        shift = (low + high) / 2
        tempered = odds / (odds + np.exp(shift))
        low, high = (shift, high) if tempered.sum() > shares[is_open].sum() else (low, shift)
    shares = shares.clip(max=1)
    shares[is_open] = tempered
    # What the imagined voters would leave in doubt, if all the ballots agreed between two.
    doubt: float = 0.5 ** (BALLOT_WEIGHT * ballots)
    return (1 - doubt) * shares + doubt * even
