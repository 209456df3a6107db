"""One way to write a profile, however its candidates and ballots were listed."""

from collections import Counter
from functools import cache

from rules.ballots.no_opinion import parts
from rules.ballots.profile import Profile, Ranking
from rules.budget import Budget
from rules.settings import Unranked


def normal_form(profile: Profile, unranked: Unranked, pairs_only: bool, budget: Budget) -> Profile:
    """Candidates go by name, and rankings are sorted. Those that say the same are merged.

    Ballots that say nothing are left out: with `pairs_only`, all that compare no two candidates.

    >>> profile = Profile.from_rankings("BA", [["B", "A"], ["B"], [], ["A"]])
    >>> normal_form(profile, "last", True, Budget()).counts
    {((0,),): 1, ((1,),): 2}
    """
    names = tuple(sorted(profile.candidates))
    position = {name: at for at, name in enumerate(names)}
    index = [position[name] for name in profile.candidates]

    @cache
    def renumbered(place: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sorted(index[c] for c in place))

    shortest = 2 if pairs_only and unranked == "ignored" else 1
    counts: Counter[Ranking] = Counter()
    for ranking, count in budget.paced(profile.counts.items()):
        if unranked == "ignored":
            ranking = parts(ranking)[0]
        elif all(ranking) and sum(map(len, ranking)) == len(names):
            ranking = ranking[:-1]  # To be ranked last is to be left unranked.
        if count and len(ranking) >= shortest:
            counts[tuple(map(renumbered, ranking))] += count
    return Profile(names, _sorted(counts, budget))


def _sorted(counts: Counter[Ranking], budget: Budget) -> dict[Ranking, int]:
    """Sorted a first place at a time, since one sort of a million rankings could not be stopped."""
    by_first: dict[tuple[int, ...], list[Ranking]] = {}
    for ranking in budget.paced(counts):
        by_first.setdefault(ranking[0], []).append(ranking)
    rankings = (ranking for first in sorted(by_first) for ranking in sorted(by_first[first]))
    return {ranking: counts[ranking] for ranking in budget.paced(rankings)}
