"""Ballots that give no opinion on some candidates, whatever unranked means.

Such a ranking has an empty place after its last. One more place may follow, with the candidates
that it leaves unranked. Everyone else takes no part, so a pair among a thousand stays short.
"""

from collections.abc import Iterable

from rules.ballots.profile import Ranking


def among(places: Ranking, unranked: Iterable[int], candidates: int) -> Ranking:
    """A ballot on the ranked and the `unranked` only, out of so many candidates.

    >>> among(((0,),), [2], 4), among(((0,),), [1], 2)
    (((0,), (), (2,)), ((0,),))
    """
    rest = tuple(sorted(unranked))
    if not places or sum(map(len, places)) + len(rest) == candidates:
        return places
    return (*places, (), rest) if rest else (*places, ())


def parts(ranking: Ranking) -> tuple[Ranking, tuple[int, ...] | None]:
    """The ranked places, and the unranked. None stands for everyone else, as on most ballots.

    >>> parts(((0,), (), (2,))), parts(((0,), (1,), ())), parts(((0,),))
    ((((0,),), (2,)), (((0,), (1,)), ()), (((0,),), None))
    """
    if ranking and not ranking[-1]:
        return ranking[:-1], ()
    if len(ranking) > 1 and not ranking[-2]:
        return ranking[:-2], ranking[-1]
    return ranking, None
