"""Processes that need the same kernel take turns to compile it."""

import subprocess
import sys
from contextlib import contextmanager

import pytest

from rules import kernels, warming
from tests.server import ROOT

HOLDER = """
import os, pathlib, sys
from rules import kernels
os.nice = lambda _: int(sys.argv[2])
with kernels._turn(pathlib.Path(sys.argv[1])):
    print(flush=True)
    sys.stdin.read()
"""


@contextmanager
def held(lock, niceness):
    command = [sys.executable, "-c", HOLDER, lock, str(niceness)]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as it:
        assert it.stdout.readline()
        yield it


@pytest.mark.parametrize(("niceness", "waits"), [(0, [True]), (10, [True]), (15, [])])
def test_it_waits_off_the_clock_unless_the_other_is_less_urgent(
    tmp_path, monkeypatch, niceness, waits
):
    waited = []
    with held(tmp_path / "lock", niceness) as other:

        def let_it_finish(_):
            waited.append(kernels.is_compiling())
            other.communicate()

        monkeypatch.setattr(kernels, "sleep", let_it_finish)
        monkeypatch.setattr(kernels.os, "nice", lambda _: 10)
        with kernels._turn(tmp_path / "lock"):
            assert (waited, kernels.is_compiling()) == (waits, False)


def test_it_goes_ahead_where_the_lock_cannot_be_had(tmp_path, monkeypatch):
    monkeypatch.setattr(kernels, "_PATIENCE", 0.01)
    with held(tmp_path / "lock", -20) as other:
        for lock in (tmp_path / "lock", tmp_path / "no folder" / "lock"):
            with kernels._turn(lock):
                assert other.poll() is None


def test_warming_runs_once_wherever_the_cache_is(monkeypatch, tmp_path):
    runs = []
    (tmp_path / "__pycache__").mkdir()
    monkeypatch.setattr(warming, "_PACKAGE", tmp_path)
    monkeypatch.setattr(warming, "compile_all", lambda: runs.append(1))
    monkeypatch.setattr("os.nice", lambda _: 0)
    monkeypatch.delenv("NUMBA_CACHE_DIR")
    warming.main()
    warming.main()
    assert len(runs) == 1
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "absent"))
    warming.main()
    assert (len(runs), warming.is_done()) == (2, False)
