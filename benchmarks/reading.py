"""Reading many ballots, and starting the command."""

import subprocess
import sys
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np

import rules
from benchmarks.measuring import heading, profiles, row, timed

DEPENDENCIES = "charset_normalizer, click, numba, numpy, rich.console, rich.progress, rich.table"
"""What `count` imports for a small file. mpmath and highspy are loaded only when needed."""


def _read_and_tally(path: Path) -> int:
    profile = rules.read(path).profile
    rules.Tally.of(profile)
    return len(profile.counts)


def scaling(folder: Path) -> None:
    """Distinct random ballots of 20 candidates. Memory is the peak that Python and NumPy hold."""
    heading("Ballots", "Seconds", "µs a ballot", "Peak MiB", "Bytes a ballot")
    header = "".join(f"# ALTERNATIVE NAME {c}: c{c}\n" for c in range(1, 21))
    for ballots in (100_000, 1_000_000):
        orders = np.argsort(np.random.default_rng(0).random((ballots, 20))) + 1
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, "ballots.soc")
            lines = (f"1: {','.join(map(str, order))}\n" for order in orders.tolist())
            path.write_text(header + "".join(lines))
            seconds, distinct = timed(partial(_read_and_tally, path), repeats=3)
            tracemalloc.start()
            _read_and_tally(path)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        row(f"{distinct:,}", seconds, 1e6 * seconds / ballots, peak >> 20, peak // ballots)


def start_up(folder: Path) -> None:
    """`./run count` on a small file, against importing its dependencies and nothing else."""
    name, _ = next(profiles(folder, 4, 5))
    run = partial(subprocess.run, check=True, capture_output=True)
    count = partial(run, [Path(__file__).parent.parent / "run", "count", folder / name])
    imports = partial(run, [sys.executable, "-c", f"import {DEPENDENCIES}"])
    count()
    ours, floor = np.median([(timed(count)[0], timed(imports)[0]) for _ in range(15)], axis=0)
    heading("File", "./run count, s", "Imports alone, s", "Ratio")
    row(name, ours, floor, ours / floor)
