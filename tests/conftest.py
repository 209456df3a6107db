"""How the tests are spread over processes."""

import gc
import os
import signal

import pytest

from tests import emptying

LONG = [
    ("tests/browser/",),
    ("tests/commands/", "tests/elections/test_worker_recovery.py"),
]
"""Tests that start servers. A process of its own begins with each group."""


def pytest_configure():
    # A shell's background job ignores these. Servers would inherit that, and never stop.
    signal.signal(signal.SIGQUIT, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Nearly every object here lives on, so frequent collections find nothing.
    gc.set_threshold(50_000)
    emptying.install()


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since a test of a server spends much of its time waiting."""
    return None if "PYTEST_XDIST_AUTO_NUM_WORKERS" in os.environ else (os.cpu_count() or 1) + 1


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Start the long tests first, so that short ones fill the end.

    xdist deals each process an equal stretch of the list, and an idle process takes tests from the
    end of another's stretch.
    """
    processes, total = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 1)), len(items)
    groups = [[item for item in items if item.nodeid.startswith(paths)] for paths in LONG]
    items[:] = [item for item in items if not item.nodeid.startswith(sum(LONG, ()))]
    for process, group in enumerate(groups):
        start = -(-total * process // processes)
        items[start:start] = group


def pytest_collection_finish():
    gc.freeze()
