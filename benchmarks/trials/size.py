"""Large elections: how their cost grows, and how long they keep other elections' voters waiting."""

import os
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from benchmarks.measuring import heading, row, timed
from benchmarks.trials.browser import Browser
from benchmarks.trials.installation import Installation, installed
from benchmarks.trials.load import Rate
from benchmarks.trials.polls import Poll
from tests.server import eventually

SIZES = (10_000, 100_000)
LARGEST_ROLL = 200_000
_CANDIDATES = [f"Candidate {number}" for number in range(10)]


class Cost(NamedTuple):
    queries: int
    seconds: float


def growth(set_up: str) -> None:
    """Queries and seconds at each size, each in an installation of its own."""
    small, large = (dict(_costs(set_up, size)) for size in SIZES)
    heading("", *(f"{what} at {n:,}" for what in ("Queries", "Seconds") for n in SIZES), "Ratio")
    for name, (queries, seconds) in small.items():
        more, longer = large[name]
        row(name, queries, more, seconds, longer, longer / seconds)
    print(f"\nLoad average: {os.getloadavg()[1]:.1f}")


def neighbours(set_up: str) -> None:
    """A voter casts every 20 ms in a small election, through each step of the largest."""
    heading("While the large one is", "Seconds", "Casts", "Longest wait, s")
    with installed(set_up, mail_a_minute=60) as site:
        site.settle()
        browser, poll = Browser.of_organiser(site), Poll(site.client, 0, results_for="held")
        small = Poll(site.client, 1, access="open")
        small.do("open")

        def step(name: str, work: Callable[[], object]) -> None:
            with _voting(small) as rate:
                seconds, _ = timed(work)
            row(name, seconds, len(rate.waits), max(rate.waits))

        step("Left alone", partial(time.sleep, 5))
        step("Given its roll", partial(browser.add_voters, poll.id, LARGEST_ROLL))
        step("Opened, with mail", partial(poll.do, "open"))
        site.run("benchmarks.trials.stuffing", "codes", poll.id)
        site.run("benchmarks.trials.stuffing", "ballots", poll.id)
        step("Closed and counted", lambda: (poll.do("close"), poll.get("results/")))
        step("Published, with mail", partial(poll.do, "release"))
        step("Deleted", lambda: site.client.api("DELETE", f"{poll.id}/").expect(204))
    print(f"\nLoad average: {os.getloadavg()[1]:.1f}")


def _costs(set_up: str, size: int) -> Iterator[tuple[str, Cost]]:
    with installed(set_up, "queries") as site:
        site.settle()
        browser, poll = Browser.of_organiser(site), Poll(site.client, 0, _CANDIDATES)
        own, public = f"/elections/{poll.id}/", f"/v/{poll.id}/"

        def page(path: str) -> Cost:
            for _ in range(5):
                browser.get(path).expect(200)
            return min(_noted(site, path.partition("?")[0])[-5:], key=lambda cost: cost.seconds)

        preview, adding = _noted(site, browser.add_voters(poll.id, size))
        yield "Previewing the roll", preview
        yield "Adding it", adding
        poll.do("open")
        site.run("benchmarks.trials.stuffing", "ballots", poll.id)
        yield "Dashboard", page("/")
        yield "The election's page", page(own)
        yield "Roll, first page", page(f"{own}voters/")
        yield "Roll, last page", page(f"{own}voters/?page={size}")
        poll.do("close")
        eventually(lambda: poll.get("results/")["contests"][0]["analysis"], 600)
        yield "Closing", _noted(site, "elections.tasks.seal")[0]
        yield "Counting", _noted(site, "elections.tasks.count")[0]
        yield "Results", page(f"{public}results/")
        yield "Record", page(f"{public}record/")


def _noted(site: Installation, name: str) -> list[Cost]:
    """Of each request for a path, or each run of a task."""
    time.sleep(0.5)  # A request is noted just after its answer.
    lines = map(str.split, (site.folder / "queries").read_text().splitlines())
    return [Cost(int(queries), float(seconds)) for what, queries, seconds in lines if what == name]


@contextmanager
def _voting(poll: Poll) -> Iterator[Rate]:
    rate, over = Rate(), threading.Event()
    send = rate.timing(poll.client.api)

    def vote() -> None:
        while not over.wait(0.02):
            ballot = {"rankings": [[[poll.names[0]]]], "secret": secrets.token_hex(16)}
            send("POST", f"{poll.id}/ballots/", ballot).expect(201)

    with ThreadPoolExecutor(1) as pool:
        voter = pool.submit(vote)
        try:
            yield rate
        finally:
            over.set()
        voter.result()
