"""The sampler for f_B¹: its speed, and whether its stated error is true."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numba
import numpy as np

import rules
from benchmarks.measuring import blurred, heading, made_up, profiles, row, timed
from rules.arrays import Floats, Ints
from rules.bayes.mallows import sampled
from rules.bayes.mallows.likelihood import Mallows
from rules.bayes.posterior import Posterior
from rules.budget import Budget
from rules.kernels import THREADS
from rules.solvers.kemeny.ordering import good_order
from rules.solvers.mallows.spread import sampling_error

SEEDS = 100


@numba.njit(nogil=True)
def _plain_sweeps(ratios: Floats, order: Ints, sweeps: int, seed: int) -> Floats:
    """Reinsert random candidates by their exact law, and count who is first after each move."""
    np.random.seed(seed)
    m = len(order)
    firsts, totals = np.zeros(m), np.empty(m)
    for _ in range(sweeps * m):
        start = np.random.randint(m)
        mover = order[start]
        for place in range(start, m - 1):
            order[place] = order[place + 1]
        weight = totals[0] = 1.0
        for place in range(1, m):
            weight *= ratios[mover, order[place - 1]]
            totals[place] = totals[place - 1] + weight
        target = np.searchsorted(totals, np.random.random() * totals[-1])
        for place in range(m - 1, target, -1):
            order[place] = order[place - 1]
        order[target] = mover
        firsts[order[0]] += 1
    return firsts / (sweeps * m)


def _plain(margins: Ints, phi: float) -> Floats:
    """As many chains and threads as Credence uses, run until the same bound meets the target."""
    ratios = phi ** margins.astype(float)
    orders = [np.argsort(-margins.sum(axis=1)) for _ in range(32)]
    batches = []
    with ThreadPoolExecutor(THREADS) as pool:
        while True:
            seeds = range(32 * len(batches), 32 * len(batches) + 32)
            run = pool.map(
                lambda order, seed: _plain_sweeps(ratios, order, 50, seed), orders, seeds
            )
            batches.append(list(run))
            if len(batches) >= 3:
                early, late = (np.mean(h, axis=0) for h in np.array_split(batches[1:], 2))
                if sampling_error(early, late, 50 * (len(batches) - 1))[0] <= sampled.TARGET_ERROR:
                    return (early + late).mean(axis=0) / 2


def _sample(tally: rules.Tally, phi: float | None, seed: int = 0) -> Posterior:
    order = good_order(tally.margins, Budget())
    return sampled.sample(Mallows(tally), order, phi, Budget(60), seed, separate=False)


def against_plain(folder: Path) -> None:
    """The time to an error of 0.005, at the φ that each file's ballots give."""
    _plain(rules.Tally.of(blurred(5, 5, 1)).margins, 0.5)
    heading("File", "Candidates", "φ", "Credence, s", "Plain, s", "Times faster", "Differ by")
    totals = np.zeros(2)
    for name, profile in profiles(folder, 60, 250):
        tally = rules.Tally.of(profile)
        phi = _sample(tally, None).phi
        ours, posterior = timed(partial(_sample, tally, phi))
        theirs, probability = timed(partial(_plain, tally.margins, phi))
        apart = float(np.abs(np.exp(posterior.log_probability) - probability).max())
        row(name, len(profile.candidates), phi, ours, theirs, theirs / ours, apart)
        totals += ours, theirs
    row("All", "", "", *totals, totals[1] / totals[0], "")


def _camps(sizes: tuple[int, ...], voters: tuple[int, ...], tail: int) -> rules.Profile:
    """Slates in a cycle, above some also-rans: a posterior with distant peaks of unequal weight."""
    starts = np.cumsum([0, *sizes[:-1]])
    slates, rest = list(range(sum(sizes))), list(range(sum(sizes), sum(sizes) + tail))
    orders = [slates[start:] + slates[:start] + rest for start in starts]
    return made_up([order for order, n in zip(orders, voters, strict=True) for _ in range(n)])


def coverage(folder: Path) -> None:
    """How often the stated bound covers the exact value of every probability at once."""
    cases = [(name, p, phi) for name, p in profiles(folder, 20, 24) for phi in (None, 0.97)]
    cases += [
        ("made up: 5 noisy ballots", blurred(20, 5, 10), None),
        ("made up: 21 random ballots", blurred(22, 21, 1000), 0.5),
        ("made up: 201 random ballots", blurred(20, 201, 1000), 0.5),
        ("made up: three slates", _camps((7, 7, 7), (11, 10, 10), 0), 0.97),
        ("made up: three small slates", _camps((4, 4, 4), (31, 30, 30), 10), 0.9),
    ]
    heading("Election", "Candidates", "φ", f"Covered, of {SEEDS}", "Median bound", "Worst miss")
    for name, profile, phi in cases:
        tally = rules.Tally.of(profile)
        exact = list(rules.count(profile, ["fb1"], phi=phi).results["fb1"].probability.values())
        runs = [_sample(tally, phi, seed) for seed in range(SEEDS)]
        misses = np.array([np.abs(np.exp(run.log_probability) - exact).max() for run in runs])
        bounds = np.array([run.error for run in runs])
        figures = int((misses <= bounds).sum()), float(np.median(bounds)), float(misses.max())
        row(name, len(exact), phi or "learned", *figures)
