"""Taking candidates off the ballots, or counting several as one."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from rules.ballots.no_opinion import among, parts
from rules.ballots.profile import Profile, Ranking
from rules.ballots.tally import Tally
from rules.budget import Budget


def without(profile: Profile, names: Collection[str], budget: Budget | None = None) -> Profile:
    """The profile as if these candidates had never stood. The rest of each ballot is kept.

    >>> profile = Profile.from_rankings("ABC", [["A", "C", "B"], ["C", ["A", "B"]]])
    >>> without(profile, ["A"]) == Profile.from_rankings("BC", [["C", "B"]], [2])
    True
    """
    kept = [name for name in profile.candidates if name not in names]
    return renamed(profile, dict(zip(kept, kept, strict=True)), kept, budget)


def among_only(tally: Tally, members: list[int]) -> Tally:
    """The tally with only the members' pairwise counts.

    Its other fields still describe all the candidates, so φ cannot be learned from it.
    """
    return replace(
        tally, candidates=tally.names(members), wins=tally.wins[np.ix_(members, members)]
    )


def renamed(
    profile: Profile,
    names: Mapping[str, str],
    candidates: Sequence[str],
    budget: Budget | None = None,
) -> Profile:
    """The ballots over other `candidates`, with each old name replaced as `names` says.

    Those left out of `names` are struck. Several who get one name keep the best of their ranks.
    """
    recounted = renaming(profile.candidates, names, candidates, budget)
    raters = tuple(map(recounted, profile.raters))
    return Profile(tuple(candidates), recounted(profile.counts), raters)


def renaming(
    old_names: Sequence[str],
    names: Mapping[str, str],
    candidates: Sequence[str],
    budget: Budget | None = None,
) -> Callable[[Mapping[Ranking, int]], Mapping[Ranking, int]]:
    """What `renamed` does to the counts of rankings, for use on several sets of them."""
    position = {name: new for new, name in enumerate(candidates)}
    index = {old: position[names[n]] for old, n in enumerate(old_names) if n in names}
    same_size = len(index) == len(candidates) == len(old_names)
    if same_size and all(old == new for old, new in index.items()):
        return lambda counts: counts
    alone: dict[tuple[int, ...], tuple[int, ...]]
    alone = {(old,): (new,) for old, new in index.items()}
    merges = len(set(index.values())) < len(index)

    def moved(place: tuple[int, ...]) -> tuple[int, ...]:
        return alone.get(place) or tuple(sorted({index[c] for c in place if c in index}))

    def recounted(old_counts: Mapping[Ranking, int]) -> Mapping[Ranking, int]:
        counts: Counter[Ranking] = Counter()
        for ranking, times in (budget or Budget()).paced(old_counts.items()):
            old, unranked = parts(ranking)
            places = tuple(filter(None, map(moved, old)))
            places = best_only(places) if merges else places
            if unranked is not None:
                places = among(places, set(moved(unranked)).difference(*places), len(candidates))
            counts[places] += times
        return dict(counts)

    return recounted


def best_only(places: Sequence[tuple[int, ...]]) -> Ranking:
    """Leave each candidate at their best place only. Empty places close up.

    >>> best_only([(1,), (), (2, 1, 0), (0,)])
    ((1,), (0, 2))
    """
    if set(map(len, places)) == {1} and len(set(places)) == len(places):
        return tuple(places)
    seen: set[int] = set()
    kept = []
    for place in places:
        if len(place) != 1 or place[0] in seen:
            place = tuple(sorted(set(place) - seen))
        if place:
            seen.update(place)
            kept.append(place)
    return tuple(kept)
