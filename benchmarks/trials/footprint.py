"""A server's memory from its very first start, and what long counts do to short work."""

import os
import random
import statistics
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import psutil

from benchmarks.measuring import heading, row
from benchmarks.trials.client import PATIENCE, until
from benchmarks.trials.installation import Installation, installed
from benchmarks.trials.polls import NAMES, Poll
from tests.server import eventually

_AFTER_SECONDS, _IDLE_SECONDS = 3, 30


def memory(set_up: str) -> None:
    """Memory is PSS, which divides a shared page among its processes, summed over all of them."""
    heading("Work", "Seconds", "Most memory, MiB", "Afterwards, MiB", "Processes")
    with (
        tempfile.TemporaryDirectory(prefix="credence-cache-") as empty,
        installed(set_up, mail_a_minute=6_000, environment={"NUMBA_CACHE_DIR": empty}) as site,
    ):
        step = partial(_step, site)
        with step("A first election, straight after a first start"):
            first = _small_election(site)
        with step("The rest of the compiling"):
            eventually(lambda: not site.children("warmer"), 1_800)
        with step("Five more elections, and their analyses"):
            later = statistics.median(_small_election(site, analysed=True) for _ in range(5))
        with step("A jury's fit"):
            _jury(site)
        with step("Two uploads of 500 kB at once, and their analyses"), ThreadPoolExecutor() as two:
            list(two.map(lambda _: _analysis(site, _upload(site, 10, 17_000)), range(2)))
        with step("An exact count of 25 candidates"):
            site.client.insist("GET", f"{_upload(site, 25, 9)}/results/").expect(200)
        with step("Two long counts, with short work beside them"), _long_counts(site):
            beside, mail = _small_election(site), _invitation(site)
        with step("Nothing for half a minute"):
            time.sleep(_IDLE_SECONDS)
    print()
    heading("Wait", "Seconds", "To a later election")
    row("From the close to the result, in the first election", first, first / later)
    row("In a later one", later, 1)
    row("In one beside two long counts", beside, beside / later)
    row("From an opening to its mail, beside them", mail, "")
    print(f"\nLoad average: {os.getloadavg()[1]:.1f}")


@contextmanager
def _step(site: Installation, name: str) -> Iterator[None]:
    """Print a row for a block."""
    over, start = threading.Event(), time.perf_counter()

    def most() -> int:
        seen = sum(_sizes(site))
        while not over.wait(0.5):
            seen = max(seen, sum(_sizes(site)))
        return seen

    with ThreadPoolExecutor(1) as thread:
        peak = thread.submit(most)
        try:
            yield
            seconds = time.perf_counter() - start
            time.sleep(_AFTER_SECONDS)
            after = _sizes(site)
        finally:
            over.set()
    row(name, seconds, max(peak.result(), sum(after)) >> 20, sum(after) >> 20, len(after))


def _sizes(site: Installation) -> list[int]:
    sizes = []
    for command in (psutil.Process(each.pid) for each in site.processes.values()):
        for process in (command, *command.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                sizes.append(process.memory_full_info().pss)
    return sizes


def _seconds_until(act: Callable[[], object], is_done: Callable[[], object]) -> float:
    """It looks far more often than `eventually`, whose steps would be much of the time."""
    start = time.perf_counter()
    act()
    until(is_done)
    return time.perf_counter() - start


def _small_election(site: Installation, analysed: bool = False) -> float:
    """The seconds from its close to its result."""
    poll = Poll(site.client, 0, NAMES[:3]).open(9)
    for voter in poll.voters:
        poll.vote(voter, site.client.api)
    results = partial(site.client.api, "GET", f"{poll.id}/results/")
    seconds = _seconds_until(partial(poll.do, "close"), lambda: results().status == 200)
    if analysed:
        _analysis(site, poll.id)
    return seconds


def _analysis(site: Installation, election_id: str) -> Any:
    results = partial(site.client.insist, "GET", f"{election_id}/results/")
    return eventually(lambda: results().expect(200).json["contests"][0]["analysis"], PATIENCE)


def _jury(site: Installation) -> None:
    entries = [f"Entry {number}" for number in range(30)]
    contest = {"title": "Prize", "kind": "jury", "seats": 3, "candidates": entries}
    jury = Poll(site.client, 0, contests=[contest]).open(5)
    for key in ({"code": judge.code} for judge in jury.voters):
        seen = []
        for _ in range(10):
            seen.append(site.client.api("POST", f"{jury.id}/next/", key).expect(200).json["entry"])
            ranking = key | {"ranking": sorted(seen)}
            site.client.api("PUT", f"{jury.id}/judgement/", ranking).expect(200)
    eventually(lambda: jury.get("standings/")["fresh"], PATIENCE)


def _upload(site: Installation, candidates: int, ballots: int) -> str:
    """Import random rankings, which are the hardest to count, and give the election's id."""
    names, draw = [f"C{number}" for number in range(candidates)], random.Random(0)
    text = "\n".join(">".join(draw.sample(names, candidates)) for _ in range(ballots))
    return site.client.upload(text).expect(201).json["id"]


@contextmanager
def _long_counts(site: Installation) -> Iterator[None]:
    """Both are under way throughout the block."""
    elections = [_upload(site, 150, 9) for _ in range(2)]

    def progress() -> list[float]:
        answers = (site.client.api("GET", f"{each}/results/") for each in elections)
        return [answer.expect(202).json["progress"] for answer in answers]

    eventually(lambda: all(progress()), PATIENCE)
    yield
    progress()
    for each in elections:
        site.client.api("POST", f"{each}/cancel-count/", {}).expect(200)


def _invitation(site: Installation) -> float:
    poll = Poll(site.client, 0)
    poll.enrol([{"email": "voter@example.org"}])
    return _seconds_until(partial(poll.do, "open"), partial(site.mail.latest_to, "voter"))
