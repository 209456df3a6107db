"""The bylaw rules as their texts read, in fractions and with no shortcut or shared code."""

from fractions import Fraction
from itertools import combinations, pairwise, permutations
from math import floor


def schulze_winners(wins):
    m = len(wins)

    def link(a, b):
        return (wins[a][b], -wins[b][a]) if wins[a][b] > wins[b][a] else (0, 0)

    def strongest(a, b):
        others = set(range(m)) - {a, b}
        middles = (middle for size in range(m - 1) for middle in permutations(others, size))
        return max(min(link(*step) for step in pairwise([a, *middle, b])) for middle in middles)

    return {
        a for a in range(m) if all(strongest(a, b) >= strongest(b, a) for b in range(m) if b != a)
    }


def stv_outcomes(profile, seats, seated=()):
    """Every set of names that Scottish STV elects for some fall of its lots."""
    m = len(profile.candidates)
    guarded = {profile.candidates.index(name) for name in seated}
    ballots = []
    for ranking, count in profile.counts.items():
        rest_tied = sum(map(len, ranking)) == m and len(ranking[-1]) > 1
        ballots += [ranking[:-1] if rest_tied else ranking] * count
    ballots = [ballot for ballot in ballots if ballot]
    quota = len(ballots) // (seats + 1) + 1

    def moved(piles, papers, continuing):
        piles = {c: dict(pile) for c, pile in piles.items()}
        for paper, value in papers.items():
            for place in ballots[paper]:
                if takers := continuing & set(place):
                    for c in takers:
                        piles[c][paper] = piles[c].get(paper, 0) + value / len(takers)
                    break
        return piles

    def count(piles, continuing, elected, history):
        votes = {c: sum(pile.values()) for c, pile in piles.items()}
        history = [votes, *history]
        record = {c: [stage[c] for stage in history] for c in votes}
        reached = {c for c in continuing if votes[c] >= quota}
        sure, continuing = guarded | elected, continuing - reached
        if len(sure | reached) >= seats:
            rivals = reached - guarded
            for chosen in map(set, combinations(rivals, seats - len(sure))):
                if all(record[a] >= record[b] for a in chosen for b in rivals - chosen):
                    yield sure | chosen
            return
        elected = elected | reached
        if len(guarded | elected | continuing) <= seats:
            yield guarded | elected | continuing
            return
        waiting = [c for c in elected if votes.get(c, 0) > quota]
        among, pick = (waiting, max) if waiting else (continuing - guarded, min)
        for c in among:
            if record[c] == pick(record[other] for other in among):
                papers = piles[c]
                if waiting:
                    ratio = (votes[c] - quota) / votes[c]
                    papers = {
                        p: Fraction(floor(v * ratio * 10**5), 10**5) for p, v in papers.items()
                    }
                rest = {other: pile for other, pile in piles.items() if other != c}
                left = continuing - {c}
                yield from count(moved(rest, papers, left), left, elected, history)

    everyone, whole = set(range(m)), dict.fromkeys(range(len(ballots)), Fraction(1))
    first = moved({c: {} for c in everyone}, whole, everyone)
    return {
        frozenset(profile.candidates[c] for c in chosen)
        for chosen in count(first, everyone, set(), [])
    }
