"""The chain in which the holder meets a challenger drawn from p, and the winner stays.

The payoffs G are skew-symmetric and lie between −1 and 1: x wins against y with probability
(1 + G[x,y]) / 2. A sampling law p may be given as weights that do not add up to 1.
"""

import numpy as np
from numpy.typing import ArrayLike

from rules.arrays import Floats
from rules.ballots import majority
from rules.errors import InputError
from rules.solvers.games.draws import stationary_weights


def after(payoffs: ArrayLike, p: ArrayLike, draws: int) -> Floats:
    """p[t]: the holder's law after t draws, so that p[1] is p.

    >>> after([[0, 1], [-1, 0]], [0.5, 0.5], draws=3).tolist()
    [0.875, 0.125]
    """
    chances, law = _checked(payoffs, p)
    if draws < 1:
        raise InputError(f"There must be 1 draw or more, not {draws}.")
    moves = chances.T * law + np.diag(chances @ law)
    return law @ np.linalg.matrix_power(moves, draws - 1)


def stationary(payoffs: ArrayLike, p: ArrayLike) -> Floats:
    """p[∞], which is exactly 0 outside the top cycle of those whom p draws.

    >>> stationary([[0, 1, 1], [-1, 0, 0], [-1, 0, 0]], [0, 3, 1]).tolist()
    [0.0, 0.75, 0.25]
    """
    chances, law = _checked(payoffs, p)
    drawn = np.flatnonzero(law)
    top = drawn[recurrent(chances[np.ix_(drawn, drawn)])]
    weights = np.zeros(len(top))
    stationary_weights(chances[np.ix_(top, top)], law[top], np.zeros((len(top),) * 2), weights)
    result = np.zeros(len(law))
    result[top] = weights / weights.sum()
    return result


def recurrent(chances: Floats) -> list[int]:
    """Those to whom the title keeps coming back: the top cycle of the certain wins."""
    certain = (chances.T == 0).astype(np.int64)
    return majority.tiers(certain - certain.T)[0]


def _checked(payoffs: ArrayLike, p: ArrayLike) -> tuple[Floats, Floats]:
    game, law = np.asarray(payoffs, float), np.asarray(p, float)
    if law.ndim != 1 or not np.isfinite(law).all() or (law < 0).any() or not law.any():
        raise InputError("A sampling law is a list of weights, 0 or more and not all 0.")
    if game.shape != (len(law),) * 2 or (game != -game.T).any() or np.abs(game).max() > 1:
        raise InputError(
            f"The payoffs must be {len(law)} by {len(law)}, between −1 and 1, "
            "with G[x,y] = −G[y,x]."
        )
    return (1 + game) / 2, law / law.sum()
