"""Taking candidates off the ballots."""

from collections import Counter
from collections.abc import Collection

from rules.profile import Profile, Ranking


def without(profile: Profile, names: Collection[str]) -> Profile:
    """The profile as if these candidates had never stood. The rest of each ballot is kept.

    >>> profile = Profile.from_rankings("ABC", [["A", "C", "B"], ["C", ["A", "B"]]])
    >>> without(profile, ["A"]) == Profile.from_rankings("BC", [["C", "B"]], [2])
    True
    """
    kept = [c for c, name in enumerate(profile.candidates) if name not in names]
    if len(kept) == len(profile.candidates):
        return profile
    index = {old: new for new, old in enumerate(kept)}
    counts: Counter[Ranking] = Counter()
    for ranking, times in profile.counts.items():
        places = (tuple(index[c] for c in place if c in index) for place in ranking)
        counts[tuple(filter(None, places))] += times
    return Profile(tuple(profile.candidates[c] for c in kept), dict(counts))
