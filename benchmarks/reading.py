"""Reading many ballots, and refusing too many."""

import io
import tempfile
import tracemalloc
import zipfile
from functools import partial
from pathlib import Path

import numpy as np

import rules
from benchmarks.measuring import heading, row, timed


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


def tables(folder: Path) -> None:
    """A cast vote record named `cvr.csv` in the folder, against ten copies of its rows."""
    header, *rows = (folder / "cvr.csv").read_bytes().splitlines(keepends=True)
    heading("Rows", "Seconds", "Against one copy")
    files = [header + b"\n".join([b"".join(rows).rstrip()] * copies) for copies in (1, 10)]
    # In turn, so that a busy machine slows both alike.
    times = np.min([[timed(partial(rules.read_bytes, f))[0] for f in files] for _ in range(5)], 0)
    for copies, seconds in zip((1, 10), times, strict=True):
        row(f"{len(rows) * copies:,}", seconds, seconds / times[0])


def _zipped_spaces(megabytes: int) -> bytes:
    file = io.BytesIO()
    book = zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with book, book.open("xl/worksheets/sheet1.xml", "w", force_zip64=True) as sheet:
        sheet.writelines([b" " * 10**6] * megabytes)
    return file.getvalue()


def _refused(data: bytes) -> None:
    try:
        rules.read_bytes(data)
    except rules.InputError:
        return
    raise AssertionError("The file was read.")


def refusals(folder: Path) -> None:
    """Input past each limit. Memory is the peak that Python holds, besides the file itself."""
    names = [b"c%d" % n for n in range(1_000_000)]
    heading("Input", "MB", "Seconds", "Peak MiB")
    for what, data in {
        "A workbook that unzips to 3 GB": _zipped_spaces(3_000),
        "BLT that claims a billion candidates": b"1000000000 1\n1 1 0\n0\n",
        "PrefLib that claims a billion candidates": b"# NUMBER ALTERNATIVES: 1000000000\n",
        "A billion ballots on one line": b"1000000000: A > B\n",
        "A billion candidates, at the top of 99 MB": b"1000000000 1\n" + b"1 1 0\n" * 16_500_000,
        "100,000 names on one ballot": b"1: " + b">".join(names[:100_000]),
        "A million names in a column": b"rank1,rank2\n" + b",A\n".join(names),
        "A million columns": b",".join(names),
        "A file of 101 MB": b"A > B\n" * 16_833_334,
    }.items():
        seconds, _ = timed(partial(_refused, data), repeats=3)
        tracemalloc.start()
        _refused(data)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        row(what, len(data) / 1e6, seconds, peak >> 20)
