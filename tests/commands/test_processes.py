"""Children that come and go, and the Celery pool that is made of them."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from types import SimpleNamespace

import psutil
import pytest

from credence import worker
from credence.processes import pool
from credence.processes.child import Ended
from tests.server import children, eventually, has_ended


@pytest.fixture(autouse=True)
def _childs_settings(monkeypatch, tmp_path):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "credence.settings")
    monkeypatch.setenv("CREDENCE_DATA", str(tmp_path))
    monkeypatch.setenv("CREDENCE_EQUAL_PRIORITY", "1")
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


def test_a_child_is_used_again_until_it_has_grown_and_one_stays_ready(monkeypatch):
    monkeypatch.setattr(pool, "_SPAWNED", pool._Limits(idle_seconds=0, grown=20 * 2**20))
    spare = pool.Pool("spare", stays_ready=True)
    (first,) = children(os.getpid(), "spare")
    assert [spare.call(os.getpid) for _ in range(3)] == [first.pid] * 3

    spare.call(exec, "import sys; sys.held = b'x' * 2**25")
    eventually(lambda: has_ended(first))
    (second,) = eventually(lambda: children(os.getpid(), "spare"))
    with pytest.raises(Ended, match="The spare process ended"):
        spare.call(os._exit, 1)
    assert has_ended(second)


def test_an_idle_child_ends(monkeypatch):
    monkeypatch.setattr(pool, "_SPAWNED", pool._Limits(idle_seconds=0, grown=20 * 2**20))
    pid = pool.Pool("helper").call(os.getpid)
    assert eventually(lambda: not psutil.pid_exists(pid))


def test_a_queue_runs_two_tasks_at_once_and_takes_no_third_until_one_ends(monkeypatch):
    started, answers, gates = SimpleQueue(), SimpleQueue(), {n: threading.Event() for n in "ab"}

    def call(_perform, _trace, task):
        started.put(task[0])
        gates[task[0]].wait(120)
        if task[0] == "b":
            raise Ended
        return "done"

    monkeypatch.setattr(worker, "Pool", lambda *_, **__: SimpleNamespace(call=call))
    long = worker._OnDemand(2, app=SimpleNamespace(main="long"))
    long.start()
    hooks = {
        "accept_callback": lambda *_: None,
        "callback": answers.put,
        "error_callback": lambda failure: answers.put(failure.type),
    }
    with ThreadPoolExecutor(1) as consumer:
        handed = [consumer.submit(long.apply_async, None, [name], **hooks) for name in "ab"]
        assert {started.get(timeout=120) for _ in "ab"} == {"a", "b"}
        assert [each.done() for each in handed] == [True, False]
        gates["b"].set()
        assert answers.get(timeout=120) is Ended
        handed[1].result(120)
        gates["a"].set()
        assert answers.get(timeout=120) == "done"
