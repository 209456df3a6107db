"""Kemeny and f_B¹ on elections that no solver was tuned to: random parts of the real files."""

import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import rules
from benchmarks import kemeny
from benchmarks.measuring import (
    blurred,
    heading,
    profiles,
    row,
    timed,
    timed_if_quick,
    timed_within,
)
from rules.ballots.edits import without

_ELECTIONS, _SEED = 64, 2027
_FEWEST_CANDIDATES, _FEWEST_BALLOTS = 27, 3
_SECONDS, _SLOW_SECONDS = kemeny.PEER_SECONDS, 3


def _elections(folder: Path) -> Iterator[tuple[str, rules.Profile]]:
    """Each keeps at least 60% of a file's candidates, and of its distinct ballots."""
    files, draw = list(profiles(folder, 2 * _FEWEST_CANDIDATES, 1000)), random.Random(_SEED)
    for number in range(_ELECTIONS):
        name, whole = files[number % len(files)]
        kept = max(_FEWEST_BALLOTS, round(len(whole.counts) * draw.uniform(0.6, 1)))
        counts = dict(draw.sample(list(whole.counts.items()), min(kept, len(whole.counts))))
        struck = draw.sample(whole.candidates, round(len(whole.candidates) * draw.uniform(0, 0.4)))
        yield name, without(rules.Profile(whole.candidates, counts), struck)


def both_rules(folder: Path) -> None:
    """One proven order against igraph's, and all of f_B¹. Each gets 10 seconds."""
    small = blurred(12, 7, 6)
    kemeny.by_igraph(small, rules.Tally.of(small))
    for warm in (small, blurred(60, 7, 60)):
        rules.count(warm, time_limit=2)
    heading("From", "Candidates", "Ballots", "Kemeny, s", "igraph, s", "f_B¹, s", "By", "Settled")
    times = []
    for name, profile in _elections(folder):
        tally = rules.Tally.of(profile)
        ours, distance = timed_if_quick(partial(kemeny.by_credence, profile, tally, _SECONDS))
        theirs = timed_within(_SECONDS, partial(kemeny.by_igraph, profile, tally))
        if theirs and distance not in (None, theirs[1]):
            raise SystemExit(f"{name}: igraph gives {theirs[1]}, and Credence {distance}.")
        bayes, outcome = timed(partial(rules.count, profile, ["fb1"], time_limit=_SECONDS))
        times.append([np.inf if distance is None else ours, theirs[0] if theirs else np.inf, bayes])
        result = outcome.results["fb1"]
        row(name, len(tally.margins), tally.ballots, *times[-1], result.method, result.settled)
    _sum_up(*np.transpose(times))


def _sum_up(ours: np.ndarray, theirs: np.ndarray, bayes: np.ndarray) -> None:
    done = np.isfinite(theirs)
    print(
        f"\nKemeny proves {np.isfinite(ours).sum()} of {len(ours)}, and igraph {done.sum()}. On "
        f"those it takes {ours[done].sum():.3g} s against {theirs[done].sum():.3g} s, and at worst "
        f"{(ours[done] / theirs[done]).max():.3g} times igraph's time.\nf_B¹ takes a median of "
        f"{np.median(bayes):.3g} s, and over {_SLOW_SECONDS} s on {(bayes > _SLOW_SECONDS).sum()}."
    )
