"""Made-up elections at the edges of what a count accepts."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise

import numpy as np

from rules import Profile, limits
from rules.ballots.no_opinion import among
from rules.ballots.profile import Ranking

_M = limits.MAX_CANDIDATES
_ALONE = [(c,) for c in range(_M)]
"""One tuple for each candidate's place, shared between ballots as the readers share them."""


def _profile(m: int, rankings: Iterable[Ranking], huge: bool = False) -> Profile:
    """Each ranking is cast once, or if `huge` so often that the ballots come near their limit."""
    counts = Counter(rankings)
    if huge:
        most = limits.MAX_BALLOTS // len(counts)
        times = np.random.default_rng(m).integers(most // 2, most, len(counts)).tolist()
        counts = Counter(dict(zip(counts, times, strict=True)))
    return Profile(tuple(f"c{c}" for c in range(m)), counts)


def _strict(order: Iterable[int]) -> Ranking:
    return tuple(map(_ALONE.__getitem__, order))


def _drawn(m: int, ballots: int, length: int, skew: float = 0) -> list[Ranking]:
    """Random rankings. With `skew`, the first candidates are the more popular."""
    random, appeal = np.random.default_rng(ballots), -skew * np.log(np.arange(1, m + 1))
    return [
        _strict(np.argsort(-appeal - random.gumbel(size=m))[:length].tolist())
        for _ in range(ballots)
    ]


def _random(m: int, ballots: int, length: int, skew: float = 0, huge: bool = False) -> Profile:
    return _profile(m, _drawn(m, ballots, length, skew), huge)


def _with_one_tie(m: int, ballots: int, length: int, skew: float) -> Profile:
    return _profile(m, [*_drawn(m, ballots, length, skew), (tuple(range(2, m)),)])


def _many_ties(m: int, ballots: int) -> Profile:
    """Each ballot cuts a random order into three ties, and leaves the rest unranked."""
    random, rankings = np.random.default_rng(m), []
    for _ in range(ballots):
        order = random.permutation(m).tolist()
        cuts = [0, *np.sort(random.choice(m - 1, 3, replace=False) + 1).tolist()]
        rankings.append(tuple(tuple(sorted(order[a:b])) for a, b in pairwise(cuts)))
    return _profile(m, rankings)


def _rotations(m: int, huge: bool = False) -> Profile:
    return _profile(m, (_strict(np.roll(range(m), -c).tolist()) for c in range(m)), huge)


def _near_rotations(m: int) -> Profile:
    """A perfect cycle of huge margins, with one more ballot that breaks its symmetry."""
    counts = dict.fromkeys(_rotations(m).counts, limits.MAX_BALLOTS // m - 1)
    return Profile(_rotations(m).candidates, counts | {_strict([2, 1]): 1})


def _pairs(ballots: int) -> Profile:
    """Each ballot compares two candidates, and has no opinion on the rest."""
    pairs = np.random.default_rng(0).integers(_M, size=(ballots, 2)).tolist()
    return _profile(_M, (among(_strict(pair), (), _M) for pair in pairs if pair[0] != pair[1]))


def _ring() -> Profile:
    """Each candidate beats the next, and is compared with nobody else."""
    return _profile(_M, (among(_strict([c, (c + 1) % _M]), (), _M) for c in range(_M)))


EXTREMES: dict[str, Callable[[], Profile]] = {
    "a tie of 998, 2 other ballots": lambda: _profile(
        _M, [_strict([0]), _strict([1]), (tuple(range(2, _M)),)]
    ),
    "a tie of 998, 20,000 other ballots": partial(_with_one_tie, _M, 20_000, 10, 1),
    "a tie of 198, 2,000 other ballots": partial(_with_one_tie, 200, 2_000, 6, 1.5),
    "2,000 ballots of huge ties": partial(_many_ties, _M, 2_000),
    "10,000 full ballots of 1,000": partial(_random, _M, 10_000, _M),
    "300,000 full ballots of 26": partial(_random, 26, 300_000, 26),
    "2 full ballots of 1,000": partial(_random, _M, 2, _M),
    "huge counts, noise": partial(_random, _M, 51, _M, huge=True),
    "huge counts, consensus": partial(_random, _M, 200, _M, 3, huge=True),
    "one vote each": lambda: _profile(_M, (_strict([c]) for c in range(_M))),
    "pairs with no other opinion": partial(_pairs, 20_000),
    "a ring of 1,000 pairs": _ring,
    "all tied": lambda: _profile(_M, [(tuple(range(_M)),), ()]),
    "a cycle of 1,000": partial(_rotations, _M),
    "nearly a cycle of 1,000": partial(_near_rotations, _M),
    "nearly a cycle of 26": partial(_near_rotations, 26),
}
