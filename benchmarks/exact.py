"""The exact recursion for f_B¹."""

import math
import subprocess
import sys
from functools import partial
from pathlib import Path

import numba
import numpy as np

import rules
from benchmarks.measuring import blurred, heading, profiles, row, timed
from rules.arrays import Floats

PHI = 0.9


@numba.njit
def _log_space(penalty: Floats) -> Floats:
    """The recursion as written, on one core, with each set's penalties from two tables."""
    m = len(penalty)
    half = m // 2
    low, high = np.zeros((1 << half, m)), np.zeros((1 << m - half, m))
    for table, offset in ((low, 0), (high, half)):
        for s in range(1, len(table)):
            bit = int(math.log2(s))
            table[s] = table[s ^ 1 << bit] + penalty[offset + bit]
    z, terms = np.zeros(1 << m), np.empty(m)
    for s in range(1, 1 << m):
        n, top = 0, -np.inf
        for c in range(m):
            if s >> c & 1:
                terms[n] = z[s ^ 1 << c] - low[s & (1 << half) - 1, c] - high[s >> half, c]
                top = max(top, terms[n])
                n += 1
        total = 0.0
        for i in range(n):
            total += math.exp(terms[i] - top)
        z[s] = top + math.log(total)
    return np.exp(terms - z[-1])


def _fb1(profile: rules.Profile, phi: float | None) -> rules.Result:
    return rules.count(profile, ["fb1"], phi=phi).results["fb1"]


def against_log_space(folder: Path) -> None:
    """One φ at 24 candidates, and the peak memory of the whole command at 26."""
    _log_space(np.zeros((3, 3)))
    heading("File", "Credence, s", "Log space, s", "Times faster")
    for name, profile in profiles(folder, 24, 24):
        _fb1(profile, PHI)
        ours, result = timed(partial(_fb1, profile, PHI), repeats=5)
        penalty = -math.log(PHI) * np.maximum(rules.Tally.of(profile).margins, 0)
        theirs, probability = timed(partial(_log_space, penalty), repeats=3)
        np.testing.assert_allclose(list(result.probability.values()), probability, atol=1e-12)
        row(name, ours, theirs, theirs / ours)
    for name, _ in profiles(folder, 26, 26):
        code = (
            "import resource, rules, sys; rules.count(rules.read(sys.argv[1]).profile);"
            "print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)"
        )
        peak = subprocess.check_output([sys.executable, "-c", code, folder / name], text=True)
        print(f"\n{name}, all four rules with φ learned: a peak of {peak.strip()} MiB.")


def cost_of_learning(folder: Path) -> None:
    """f_B¹ with φ learned, against the same with φ fixed at the value that was learned."""
    cases = [*profiles(folder, 18, 250), ("made up, 3 ballots", blurred(24, 3, 8))]
    heading("File", "Candidates", "Method", "Learned, s", "One φ, s", "Ratio")
    for name, profile in cases:
        if name == "00050-00000001.soc":
            continue  # Its leaders are too close: both sides would run to the time limit.
        result = _fb1(profile, None)
        learned, _ = timed(partial(_fb1, profile, None), repeats=3)
        fixed, _ = timed(partial(_fb1, profile, result.phi), repeats=3)
        row(name, len(profile.candidates), result.method, learned, fixed, learned / fixed)
