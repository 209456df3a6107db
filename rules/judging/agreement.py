"""How far each judge agrees with the rest."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from rules.arrays import Floats
from rules.ballots.profile import Ranking

_FEWEST = 5
"""Pairs that a judge must have ordered, and others too, before a share means anything."""

Judges = Sequence[Mapping[Ranking, int]]


def of_rankings(judges: Judges, quality: Floats, trust: Floats) -> Iterator[float | None]:
    """The share of each judge's pairs that the other judges, weighted by `trust`, order alike.

    The standings would flatter a judge, since they rest partly on that judge's own ranking.
    """
    views = [_view(own, quality) for own in judges]
    total, weight = np.zeros((2, len(quality)))
    for (entries, _, values), own in zip(views, trust, strict=True):
        np.add.at(total, entries, own * values)
        np.add.at(weight, entries, own)
    for (entries, places, values), own in zip(views, trust, strict=True):
        shared = weight[entries] - own > 1e-9
        theirs = (total[entries] - own * values)[shared] / (weight[entries] - own)[shared]
        above = places[shared, None] < places[shared]
        yield _share((theirs[:, None] - theirs)[above])


def of_answers(judges: Judges, quality: Floats) -> Iterator[float | None]:
    """The share of each voter's answers that the standings bear out."""
    values = quality.tolist()
    for own in judges:
        decided = (places for places in own if len(places) > 1 and places[1])
        yield _share([values[places[0][0]] - values[places[1][0]] for places in decided])


def _view(own: Mapping[Ranking, int], quality: Floats) -> tuple[np.ndarray, np.ndarray, Floats]:
    """A judge's entries, their places, and the entries' qualities dealt out in that order."""
    ranking = [place for place in max(own, key=len, default=()) if place]
    entries = np.array([c for place in ranking for c in place], np.int64)
    places = np.repeat(np.arange(len(ranking)), np.array(list(map(len, ranking)), np.int64))
    dealt = np.sort(quality[entries])[::-1]
    return entries, places, (np.bincount(places, dealt) / np.bincount(places))[places]


def _share(gaps: Floats | list[float]) -> float | None:
    if len(gaps) < _FEWEST:
        return None
    return float(1 + np.sign(np.round(gaps, 9)).mean()) / 2
