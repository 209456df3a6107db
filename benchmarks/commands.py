"""`./run count`, timed as its user waits for it."""

import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.measuring import heading, profiles, row, timed

_RUN = Path(__file__).parent.parent / "run"
_MANY_BALLOTS = 10_000


def _seconds(file: Path, *options: str, **environment: str) -> float:
    command = [_RUN, "count", file, *options]
    run = partial(subprocess.run, check=True, capture_output=True, env=os.environ | environment)
    return timed(partial(run, command))[0]


def first_counts(folder: Path) -> None:
    """With nothing compiled yet, against the median of five later counts of the same file."""
    heading("File", "Candidates", "First, s", "Later, s", "Ratio")
    for name, profile in {len(p.candidates): (n, p) for n, p in profiles(folder, 3, 14)}.values():
        with tempfile.TemporaryDirectory() as empty:
            first, *later = (_seconds(folder / name, NUMBA_CACHE_DIR=empty) for _ in range(6))
        row(name, len(profile.candidates), first, np.median(later), first / np.median(later))


def explaining(folder: Path) -> None:
    """`--explain` against the plain count, in turns, on the files with the most ballots."""
    heading("File", "Candidates", "Ballots", "Plain, s", "With --explain, s", "Ratio")
    for name, profile in profiles(folder, 3, 26):
        if (ballots := sum(profile.counts.values())) >= _MANY_BALLOTS:
            turns = [(_seconds(folder / name), _seconds(folder / name, "--explain")) for _ in "123"]
            plain, explained = np.median(turns, axis=0)
            row(name, len(profile.candidates), ballots, plain, explained, explained / plain)
