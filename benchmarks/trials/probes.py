"""What a trial adds to each of Credence's processes, which have no hooks of their own.

`Installation` has Python import this module as it starts. `TRIAL_PROBES` names the ones to install.
"""

import os
import secrets
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

import django

_WRITES = ("INSERT", "UPDATE", "DELETE", "VACUUM", "PRAGMA wal_checkpoint")
_UPKEEP = ("elections_lease", "elections_allowance")


def bare_view() -> None:
    """Serve /bare/, which does one insert. It comes first, so it costs no search of the URLs."""
    from django.http import HttpRequest, HttpResponse
    from django.urls import path
    from django.utils import timezone
    from django.views.decorators.csrf import csrf_exempt

    from credence.urls import urlpatterns
    from elections.models import Allowance

    @csrf_exempt
    def bare(request: HttpRequest) -> HttpResponse:
        expires = timezone.now() + timedelta(days=1)
        Allowance.objects.create(key=secrets.token_hex(32), expires=expires)
        return HttpResponse(status=201)

    urlpatterns.insert(0, path("bare/", bare))


def hurry() -> None:
    """Make a restart cheap: one queue, no compiling, and shorter waits for what has stalled."""

    from credence.processes import nursery
    from elections import queue
    from elections.jobs import sweep
    from elections.mail import pauses, sending, turns
    from rules import warming

    publish = queue.publish
    queue.publish = lambda task, *ids, **_: publish(task, *ids)
    warming.is_done, nursery.preload = lambda: True, lambda load: None
    queue.NAMES = (queue.QUICK,)  # type: ignore[assignment]
    sweep.INTERVAL, sweep.STALE = timedelta(seconds=0.5), timedelta(seconds=3)
    sending.FIRST_WAIT = pauses.FIRST_WAIT = timedelta(seconds=1)
    turns.HOLD = timedelta(seconds=3)


def no_analyses() -> None:
    """Leave out the explanation that follows a count, which takes far longer than the count."""
    from elections.counts import queueing

    queueing.analyse = lambda official: None


def queries() -> None:
    """Write a line with the queries and the seconds of each request and each task."""
    from celery.signals import task_postrun, task_prerun
    from django.core.signals import request_finished, request_started
    from django.db.backends.utils import CursorWrapper

    from credence.aside.pool import Helpers

    own = threading.local()

    def count(*_: Any) -> Any:
        own.queries = getattr(own, "queries", 0) + 1
        return nullcontext()

    def start(environ: Any = None, task: Any = None, **_: Any) -> None:
        own.queries, own.name = 0, task.name if task else environ["PATH_INFO"]
        own.began = time.perf_counter()

    def end(**_: Any) -> None:
        with (_folder() / "queries").open("a") as lines:
            print(own.name, own.queries, time.perf_counter() - own.began, file=lines)

    def hand_over(*_: Any) -> Any:
        own.name = "waiting"  # The helper notes the request itself.
        return nullcontext()

    _wrap(Helpers, "run", hand_over)
    _wrap(CursorWrapper, "_execute_with_wrappers", count)
    for began, ended in ((request_started, request_finished), (task_prerun, task_postrun)):
        began.connect(start, weak=False)
        ended.connect(end, weak=False)


def points() -> None:
    """Die just before, and just after, each commit and each task's publishing: once at each."""
    from celery import Task
    from django.db.backends.base.base import BaseDatabaseWrapper
    from django.db.backends.utils import CursorWrapper

    def statement(cursor: Any, sql: str, *_: Any) -> Any:
        commits = sql.startswith(_WRITES) and not cursor.db.in_atomic_block
        if commits and not any(table in sql for table in _UPKEEP):
            return _point(sql.split()[0])
        return nullcontext()

    def publishing(task: Any, *_: Any) -> Any:
        name = task.name.rpartition(".")[2]
        return nullcontext() if name == "pulse" else _point(f"publishing {name}")

    _wrap(BaseDatabaseWrapper, "commit", lambda _: _point("COMMIT"))
    _wrap(CursorWrapper, "_execute", statement)
    _wrap(Task, "apply_async", publishing)


@contextmanager
def _point(what: str) -> Iterator[None]:
    callers = list(_callers())[:2]
    upkeep = not callers or callers[0].startswith(("upkeep.", "health.", "throttles."))
    if not upkeep:
        _die_once(f"before {what} in {' from '.join(callers)}")
    yield
    if not upkeep:
        _die_once(f"after {what} in {' from '.join(callers)}")


def _callers() -> Iterator[str]:
    """The application's functions on the stack, innermost first."""
    frame: Any = sys._getframe()
    while frame := frame.f_back:
        # A function under @transaction.atomic has returned by the time that it commits.
        decorated = frame.f_locals.get("func") if frame.f_code.co_name == "inner" else None
        code = getattr(decorated, "__code__", frame.f_code)
        file = Path(code.co_filename)
        if "elections" in file.parts and file.stem not in (
            "queue",
            "locks",
            "bulk",
            "right_of_way",
        ):
            yield f"{file.stem}.{code.co_name}"


def _die_once(point: str) -> None:
    """A kill uses up one of the files that the trial has put in armed/, and names the point."""
    mark = _folder() / "points" / point
    if not mark.exists():
        for charge in (_folder() / "armed").iterdir():
            with suppress(FileNotFoundError):
                charge.rename(mark)
                os.kill(os.getpid(), signal.SIGKILL)


def _wrap(owner: type, name: str, context: Callable[..., Any]) -> None:
    method = getattr(owner, name)

    def wrapped(*arguments: Any, **options: Any) -> Any:
        with context(*arguments):
            return method(*arguments, **options)

    setattr(owner, name, wrapped)


def _folder() -> Path:
    return Path(os.environ["TRIAL_FOLDER"])


def _set_up(set_up: Callable[..., None], **options: Any) -> None:
    set_up(**options)
    for name in os.environ["TRIAL_PROBES"].split():
        globals()[name]()
    django.setup = set_up


django.setup = partial(_set_up, django.setup)
