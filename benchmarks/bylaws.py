"""Borda, Schulze, instant runoff and STV: against independent programs, and at scale.

The peers are imported late, since pref_voting 1.18 needs an older numba than the pinned one.
"""

import random
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import rules
from benchmarks.measuring import blurred, heading, profiles, row, timed, timed_within
from rules.budget import Budget
from rules.settings import Settings
from rules.stv import TransferResult

_LIMIT = 60
_PEER_CANDIDATES = 64


def _decide(rule: str, tally: rules.Tally, seats: int = 1) -> rules.Result:
    return rules.RULES[rule].decide(tally, Settings(seats=seats), Budget(_LIMIT))


def _can_elect(result: TransferResult, elected: set[str]) -> bool:
    if result.outcomes:
        return elected in map(set, result.outcomes)
    return set(result.winners) - set(result.tied) <= elected <= set(result.winners)


def _by_pref_voting(tally: rules.Tally) -> Iterator[tuple[str, bool | None]]:
    from pref_voting.iterative_methods import instant_runoff_put
    from pref_voting.margin_based_methods import beat_path
    from pref_voting.profiles_with_ties import ProfileWithTies
    from pref_voting.proportional_methods import stv_scottish
    from pref_voting.scoring_methods import symmetric_borda_scores

    counts, size = tally.profile.counts, len(tally.candidates)
    ranks = [{c: at for at, place in enumerate(ranking, 1) for c in place} for ranking in counts]
    theirs = ProfileWithTies(ranks, list(counts.values()), candidates=list(range(size)))
    theirs.use_extended_strict_preference()

    borda, net = _decide("borda", tally), symmetric_borda_scores(theirs)
    points = [(borda.most + net[c]) / 2 for c in range(size)]
    yield "Borda, every score", list(borda.score.values()) == points

    def strength(a: int, b: int) -> int:
        return theirs.support(a, b) * (tally.ballots + 1) - theirs.support(b, a)

    strongest = beat_path(theirs, strength_function=strength)
    yield "Schulze", _decide("schulze", tally).winners == tally.names(strongest)

    # It follows every tie without looking back, so it may have more winners.
    runoff = _decide("irv", tally)
    peer = timed_within(10, partial(instant_runoff_put, theirs, score_method="split"))
    agree = peer and set(runoff.winners) <= set(tally.names(peer[1]))
    yield "Instant runoff", agree if runoff.settled else None
    for seats in range(2, min(5, size)):
        ours, elected = _decide("stv", tally, seats), stv_scottish(theirs, num_seats=seats)
        yield (
            "STV, 2 to 4 seats",
            _can_elect(ours, set(tally.names(elected))) if ours.settled else None,
        )


def _by_stvpoll(tally: rules.Tally) -> Iterator[tuple[str, bool | None]]:
    from stvpoll.scottish_stv import calculate_scottish_stv

    counts, names = tally.profile.counts, tally.candidates
    if any(len(place) > 1 for ranking in counts for place in ranking):
        return
    ballots = {tuple(names[c] for (c,) in ranking): n for ranking, n in counts.items()}
    for seats in range(1, min(5, len(names))):
        ours, theirs = _decide("stv", tally, seats), calculate_scottish_stv(names, ballots, seats)
        yield "STV, 1 to 4 seats", _can_elect(ours, set(theirs)) if ours.settled else None
        # It excludes singly, and passes a surplus on to others who were elected with its holder.
        told = " ".join(each["action"] for each in ours.rounds)
        if not any(words in told for words in (" lot ", "are excluded", "reach the quota")):
            last = {name: votes for each in ours.rounds for name, votes in each["votes"].items()}
            gaps = [
                abs(float(each.votes[name]) - last[name])
                for each in theirs.rounds
                for name in each.selected
                if name not in theirs
            ]
            # It rounds transfer values where the rules cut them off.
            yield "STV, votes at each exclusion", max(gaps, default=0) <= 2e-5 * tally.ballots


def against_peers(folder: Path) -> None:
    """A peer's lots must give a set that Credence says can be elected."""
    verdicts: dict[tuple[str, str], list[tuple[str, bool | None]]] = defaultdict(list)
    for name, profile in profiles(folder, 2, _PEER_CANDIDATES):
        random.seed(0)
        for peer, compare in (("pref_voting", _by_pref_voting), ("stvpoll", _by_stvpoll)):
            for rule, agree in compare(rules.Tally.of(profile)):
                verdicts[rule, peer].append((name, agree))
    heading("Rule", "Peer", "Agree", "Out of time", "Differ")
    for (rule, peer), cases in verdicts.items():
        answers = [agree for _, agree in cases]
        differ = ", ".join(name for name, agree in cases if agree is False)
        row(rule, peer, answers.count(True), answers.count(None), differ or 0)


def speed(folder: Path) -> None:
    """Seconds after the tally, on made-up full ballots and on the largest files."""
    elections = {"Made up": blurred(250, 64_000, noise=100)} | {
        name: profile
        for name, profile in profiles(folder, 6, 1000)
        if profile.ballots > 40_000 or len(profile.candidates) > 200
    }
    seats = {"borda": 1, "schulze": 1, "irv": 1, "stv": 5}
    heading("Election", "Candidates", "Ballots", "Tally", "borda", "schulze", "irv", "stv, 5 seats")
    for name, profile in elections.items():
        tallying, tally = timed(partial(rules.Tally.of, profile), repeats=3)
        counts = [timed(partial(_decide, rule, tally, k)) for rule, k in seats.items()]
        cells = (seconds if result.settled else "not settled" for seconds, result in counts)
        row(name, len(profile.candidates), f"{profile.ballots:,}", tallying, *cells)
