"""How an election's cost grows with its size."""

import os
import time
from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.measuring import heading, row
from benchmarks.trials.browser import Browser
from benchmarks.trials.installation import Installation, installed
from benchmarks.trials.polls import Poll
from tests.server import eventually

SIZES = (10_000, 100_000)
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
