"""How long other work keeps a voter waiting."""

import multiprocessing
import os
import random
import secrets
import statistics
import string
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

import psutil

from benchmarks.measuring import heading, row, timed
from benchmarks.trials import viewers
from benchmarks.trials.browser import Browser
from benchmarks.trials.client import Client, require
from benchmarks.trials.installation import Installation, installed
from benchmarks.trials.load import Rate
from benchmarks.trials.polls import NAMES, Poll

LARGEST_ROLL = 200_000
VIEWERS = 1_000
_BALLOTS_IN_5_MB = 250_000
_WATCHING_SECONDS = 20


class _Steps:
    """Prints a row for each piece of work. The voter has a process of their own."""

    def __init__(self, site: Installation) -> None:
        self._site, self._idle = site, 0.0
        self.plain = Poll(site.client, 1, access="open")
        self.plain.do("open")

    def __call__(self, name: str, work: Callable[[], object], poll: Poll | None = None) -> None:
        ours, theirs = multiprocessing.Pipe()
        arguments = self._site.port, (poll or self.plain).id, theirs
        voter = multiprocessing.get_context("fork").Process(target=_vote, args=arguments)
        voter.start()
        theirs.close()
        try:
            seconds, _ = timed(work)
        finally:
            ours.send("Stop")
        waits = sorted(ours.recv())
        voter.join()
        self._idle = self._idle or statistics.median(waits)
        most = waits[len(waits) * 9 // 10]
        figures = (round(1000 * wait, 1) for wait in (statistics.median(waits), most, waits[-1]))
        row(name, seconds, len(waits), *figures, most / self._idle)


def each(set_up: str) -> None:
    """A voter casts every 20 ms, beside each kind of heavy work in turn."""
    waits = "Median, ms", "Nine in ten, ms", "Longest, ms", "Nine in ten, to the idle median"
    heading("Meanwhile", "Seconds", "Casts", *waits)
    with installed(set_up, mail_a_minute=60) as site:
        site.settle()
        step = _Steps(site)
        step("Nothing", partial(time.sleep, 5))
        _large_election(site, step)
        _files(site, step)
        _watching(site, step)
    print(f"\nLoad average: {os.getloadavg()[1]:.1f}")


def _large_election(site: Installation, step: _Steps) -> None:
    browser, large = Browser.of_organiser(site), Poll(site.client, 0, results_for="held")

    def count(poll: Poll) -> None:
        poll.do("close")
        poll.get("results/")

    def delete(poll: Poll) -> None:
        site.client.api("DELETE", f"{poll.id}/").expect(204)

    def small_ones(name: str) -> None:
        polls = [Poll(site.client, seed).open(3) for seed in range(5)]
        for poll in polls:
            for voter in poll.voters:
                poll.vote(voter, site.client.api)
        step(f"Five elections of 3 ballots closed and counted{name}", lambda: [*map(count, polls)])
        site.settle()
        step(f"Those five deleted{name}", lambda: [*map(delete, polls)])

    small_ones("")
    step("A roll of 200,000 added", partial(browser.add_voters, large.id, LARGEST_ROLL))
    step("It is opened, with mail", partial(large.do, "open"))
    site.run("benchmarks.trials.stuffing", "codes", large.id)
    site.run("benchmarks.trials.stuffing", "ballots", large.id)
    small_ones(", beside its 200,000")
    step("It is closed and counted", partial(count, large))
    step("It is published, with mail", partial(large.do, "release"))
    step("It is deleted", partial(delete, large))


def _files(site: Installation, step: _Steps) -> None:
    browser, files = Browser.of_organiser(site), [_ballots(seed) for seed in range(4)]
    made: list[str] = []

    def at_once(act: Callable[[Any], object], items: list[Any]) -> None:
        with ThreadPoolExecutor(len(items)) as pool:
            list(pool.map(act, items))

    def by_api(text: str) -> None:
        made.append(site.client.upload(text).expect(201).json["id"])

    def counted() -> None:
        for election in made:
            site.client.insist("GET", f"{election}/results/").expect(200)

    step(
        "Four imports of 5 MB at once, and their counts",
        lambda: (at_once(by_api, files), counted()),
    )
    step("Four uploads of 5 MB on the pages", partial(at_once, browser.upload, files))
    by_api("\n".join(files))
    counted()
    public = f"/v/{made[-1]}/"
    downloads = f"{public}results/1/downloads/"

    def fetch(path: str) -> None:
        site.client.send("GET", path).expect(200)

    step("40 visits to the downloads of a million ballots", lambda: [*map(fetch, [downloads] * 40)])
    paths = [f"{public}record/", *(f"{downloads}ballots.{kind}" for kind in ("csv", "blt", "abif"))]
    step("Their record and three exports at once", partial(at_once, fetch, paths))


def _watching(site: Installation, step: _Steps) -> None:
    live = Poll(site.client, 2, access="open", live_results=True)
    live.do("open")
    site.settle()
    asked = []

    def watch() -> None:
        before = _web_seconds(site)
        statuses = viewers.watch(site.port, f"/v/{live.id}/results/", VIEWERS, _WATCHING_SECONDS)
        require(set(statuses) <= {200, 304}, f"The viewers got {statuses}.")
        asked.append((statuses.total(), _web_seconds(site) - before))

    step("Nothing, with the voter in a live poll", partial(time.sleep, 5), live)
    step(f"{VIEWERS:,} watch that poll, and the voter is elsewhere", watch)
    step(f"{VIEWERS:,} watch it, and the voter is in it", watch, live)
    watch()
    requests, seconds = asked[-1]
    print(
        f"\nWith no voter, {requests:,} views took {1000 * seconds / requests:.2f} ms "
        f"each, which is {seconds / _WATCHING_SECONDS:.0%} of a core."
    )


def _web_seconds(site: Installation) -> float:
    web = psutil.Process((site.processes.get("web") or site.processes["serve"]).pid)
    forks = web.children() if "web" in site.processes else []
    return sum(sum(process.cpu_times()[:2]) for process in (web, *forks))


def _ballots(seed: int) -> str:
    draw, names = random.Random(seed), string.ascii_uppercase[:10]
    return "\n".join(">".join(draw.sample(names, 10)) for _ in range(_BALLOTS_IN_5_MB))


def _vote(port: int, election_id: str, line: Connection) -> None:
    rate = Rate()
    send = rate.timing(Client(port, "").api)
    while not (line.poll(0.02) and rate.waits):
        ballot = {"rankings": [[[random.choice(NAMES)]]], "secret": secrets.token_hex(16)}
        send("POST", f"{election_id}/ballots/", ballot).expect(201)
    line.send(rate.waits)
